"""Make a rule's source ready for the compiler.

Compiled code has no traceback and is slow with text. So each statement notes its line, a `while` counts its rounds,
and each text becomes its code.
"""

import ast
from typing import Any

from sim.house_rules.source.declaration import FaultyRule, declared_in, without_docstrings
from sim.jit.bits import name_code

AT_LINE = "_insidelane_at_line"
_MOST_ROUNDS = 1_000_000


def _statements(code: str, beside: ast.stmt) -> list[ast.stmt]:
    made = ast.parse(code)
    for node in ast.walk(made):
        ast.copy_location(node, beside)
    return made.body


def _is_position(node: ast.Attribute) -> bool:
    """As against a parameter, which may well be a text called `card`."""
    return getattr(node.value, "id", "") in ("now", "race")


class _Texts(ast.NodeTransformer):
    def visit_Module(self, node: ast.Module) -> ast.AST:
        """Other code at the top of the file runs as plain Python."""
        for each in node.body:
            is_named_text = isinstance(each, ast.Assign) and isinstance(each.value, ast.Constant | ast.Tuple)
            if is_named_text or isinstance(each, ast.FunctionDef):
                self.visit(each)
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.copy_location(ast.Constant(name_code(node.value)), node) if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        raise FaultyRule(node.lineno, 'A rule cannot build a text. Write, say: say(race, "{car} spins", now.car)')

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides = [each for side in (node.left, *node.comparators) for each in getattr(side, "elts", [side])]
        texts = [side.value for side in sides if isinstance(side, ast.Constant) and isinstance(side.value, str)]
        if texts and any(
            isinstance(side, ast.Attribute) and side.attr in ("card", "other_card") and _is_position(side)
            for side in sides
        ):
            raise FaultyRule(node.lineno, f'A card is a number. Compare it with card_named(race, "{texts[0]}").')
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.stmt) -> ast.AST:
        return node

    visit_Assert = visit_Raise


class _Lines(ast.NodeTransformer):
    def __init__(self, race: str) -> None:
        self._race, self._has_race = race, False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list = []
        before, self._has_race = self._has_race, any(each.arg == self._race for each in node.args.args)
        self.generic_visit(node)
        self._has_race = before
        return node

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef) or not isinstance(node, ast.stmt):
            return super().visit(node)
        self.generic_visit(node)
        before = f"{AT_LINE}({self._race}, {node.lineno})\n" if self._has_race else ""
        if isinstance(node, ast.While):
            rounds, message = f"_rounds_{node.lineno}", "it has a loop that does not end"
            node.body[:0] = _statements(
                f"{before}{rounds} += 1\nif {rounds} > {_MOST_ROUNDS}: raise RuntimeError({message!r})", node
            )
            before += f"{rounds} = 0"
        return [*_statements(before, node), node]


def _scale_hints(tree: ast.Module, scale: float) -> None:
    """Here and not in the verb, so that ordinary play has no multiplication to pay for."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "worth_to":
            node.args[2:3] = [ast.BinOp(each, ast.Mult(), ast.Constant(scale)) for each in node.args[2:3]]
            for keyword in (each for each in node.keywords if each.arg == "worth"):
                keyword.value = ast.BinOp(keyword.value, ast.Mult(), ast.Constant(scale))


def rewritten(source: str, worth_scale: float = 1) -> ast.Module:
    tree, name = without_docstrings(source), declared_in(source).function
    function = next(node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == name)
    inner = {id(each) for node in function.body if isinstance(node, ast.FunctionDef) for each in ast.walk(node)}
    for node in ast.walk(function):
        if isinstance(node, ast.Return) and id(node) not in inner and not isinstance(node.value, ast.Call | None):
            raise FaultyRule(
                node.lineno, "What a rule returns is not used. Write change_to(race, ...) or cancel(race)."
            )
    if worth_scale != 1:
        _scale_hints(tree, worth_scale)
    race = function.args.args[0].arg
    return ast.fix_missing_locations(_Texts().visit(_Lines(race).visit(tree)))
