"""What a house rule's file declares. It is read from the text, so that no code runs until a game is played."""

import ast
import functools
import hashlib
import keyword
from typing import Any

from sim.common.errors import quoted
from sim.common.limits import MAX_NAME, MAX_PARAMETERS
from sim.common.parameter import Parameter
from sim.engine.schema import Declaration

OWN_KEYS = ("on", "file", "source")  # of a rule's section in a rules file, beside its parameters
_SHAPES = {
    "cards": (dict, dict, 'cards={"swap": {"count": 2}}'),
    "symbols": (dict, str, 'symbols={"O": "oil"}'),
    "counters": (list, str, 'counters=["fuel"]'),
    "worth": (dict, int | float, 'worth={"oil": -2}'),
}


class FaultyRule(Exception):
    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line, self.message = line, message


def _literal(node: ast.expr, name: str) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        raise FaultyRule(node.lineno, f"{name} must be written out: it is read without running the file.") from None


def _parameter(name: str, node: ast.expr) -> Parameter:
    if name in (*OWN_KEYS, "layout") or name.startswith("_") or name != name.lower() or keyword.iskeyword(name):
        raise FaultyRule(node.lineno, f"A parameter cannot be called {name!r}. Use another word, in small letters.")
    try:
        if isinstance(node, ast.Call) and _name_of(node.func) == "Parameter":
            named = {str(each.arg): _literal(each.value, name) for each in node.keywords}
            parameter = Parameter(*(_literal(each, name) for each in node.args), **named)
        else:
            parameter = Parameter(_literal(node, name))
        if isinstance(parameter.default, str) or parameter.low <= parameter.default <= parameter.high:
            return parameter
        raise FaultyRule(
            node.lineno,
            f"The parameter {name} has the default {parameter.default}, "
            f"and its range is {parameter.low} to {parameter.high}. Put the default in range.",
        )
    except TypeError:
        pass
    wanted = 'a number, True, False or a text, or Parameter(default, low, high, "what it is") with the default in range'
    raise FaultyRule(node.lineno, f"The parameter {name} must be {wanted}.")


def _name_of(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _called_at(node: ast.expr | None, line: int) -> list[tuple[str, str]]:
    """Each as in ("When", "SET_UP")."""
    items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    named = [(_name_of(item.value), item.attr) if isinstance(item, ast.Attribute) else ("", "") for item in items]
    if not named or any(kind not in ("When", "Decision") for kind, _ in named):
        example = "on=When.MOVE_ENDS or on=[When.SET_UP, Decision.PLACE]"
        raise FaultyRule(line, f"on= must name its moments, as in {example}.")
    return named


def _brought(key: str, node: ast.expr | None) -> Any:
    container, item, example = _SHAPES[key]
    if node is None:
        return container()
    value = _literal(node, key)
    value = list(value) if container is list and isinstance(value, tuple) else value
    if not isinstance(value, container) or not all(
        isinstance(name, str)
        and 0 < len(name) <= MAX_NAME
        and isinstance(value[name] if container is dict else name, item)
        for name in value
    ):
        raise FaultyRule(node.lineno, f"{key} cannot be {quoted(value)}. Write it as in {example}.")
    return value


def _the_rule(tree: ast.Module) -> tuple[ast.FunctionDef, ast.Call]:
    found = [
        (node, mark)
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        for mark in node.decorator_list
        if _name_of(getattr(mark, "func", mark)) == "house_rule"
    ]
    if not found:
        raise FaultyRule(None, "It defines no house rule. `insidelane new house-rule GAME FILE` writes an example.")
    if len(found) > 1:
        raise FaultyRule(
            found[1][0].lineno, "This is a second house rule. Keep one to a file; it may have many moments."
        )
    function, mark = found[0]
    if not isinstance(mark, ast.Call) or len(mark.args) != 1:
        raise FaultyRule(mark.lineno, 'Give the game and the moments, as in @house_rule("fast111", on=When.MOVE_ENDS).')
    if len(function.args.args) != 3:
        raise FaultyRule(function.lineno, f"{function.name} must take (race, now, params).")
    return function, mark


def without_docstrings(source: str) -> ast.Module:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise FaultyRule(getattr(error, "lineno", None), f"{getattr(error, 'msg', error)}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body[:1] = [ast.copy_location(ast.Pass(), node.body[0])] if len(node.body) == 1 else []
    return tree


@functools.lru_cache(maxsize=256)
def declared_in(source: str) -> Declaration:
    tree = without_docstrings(source)
    function, mark = _the_rule(tree)
    given = {str(each.arg): each.value for each in mark.keywords}
    called_at = _called_at(given.pop("on", None), mark.lineno)
    brought = {key: _brought(key, given.pop(key, None)) for key in _SHAPES}
    if unknown := set(brought["worth"]) - {*brought["cards"], *brought["symbols"].values()}:
        raise FaultyRule(mark.lineno, f"worth names {quoted(min(unknown))}, which is none of its cards or symbols.")
    if len(given) > MAX_PARAMETERS:
        raise FaultyRule(mark.lineno, f"A house rule may have {MAX_PARAMETERS} parameters at most.")
    nodes, docstring = list(ast.walk(tree)), ast.get_docstring(_the_rule(ast.parse(source))[0]) or ""
    return Declaration(
        game=str(_literal(mark.args[0], "The game")),
        function=function.name,
        line=mark.lineno,
        about=" ".join(docstring.split("\n\n")[0].split()),
        moments=tuple(name for kind, name in called_at if kind == "When"),
        decisions=tuple(name for kind, name in called_at if kind == "Decision"),
        parameters={name: _parameter(name, node) for name, node in given.items()},
        texts=frozenset(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)),
        calls=frozenset(_name_of(node.func) for node in nodes if isinstance(node, ast.Call)),
        digest=hashlib.sha256(ast.unparse(tree).encode()).hexdigest()[:16],
        **brought,
    )
