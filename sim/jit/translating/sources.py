"""A function's syntax tree, and the names that it binds and reads."""

import ast
import functools
import linecache
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from sim.jit.translating.workspace import USERS_LINES, Slip

COMPREHENSION = "this comprehension"  # the name of the function that stands for one
_COMPREHENSIONS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without the insides of the functions and comprehensions that it holds."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS)):
            yield from own_nodes(child)


@functools.cache
def bound_in(node: ast.AST) -> tuple[str, ...]:
    names = []
    for each in own_nodes(node):
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            names.append(each.id)
        elif isinstance(each, ast.arg | ast.FunctionDef):
            names.append(each.arg if isinstance(each, ast.arg) else each.name)
        elif isinstance(each, ast.MatchAs) and each.name:
            names.append(each.name)
    return tuple(dict.fromkeys(names))


@functools.cache
def is_repeated(node: ast.AST, name: str, use: type[ast.expr_context]) -> bool:
    """Whether a function may read its variable more than once, or assign to it more than once."""

    def uses(within: ast.AST) -> int:
        if isinstance(within, ast.Name):
            return within.id == name and isinstance(within.ctx, use)
        is_inner = within is not node and isinstance(within, (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS))
        if is_inner and use is ast.Store:
            return 0
        own = sum(map(uses, ast.iter_child_nodes(within))) + (
            use is ast.Store and isinstance(within, ast.arg) and within.arg == name
        )
        if not (is_inner or isinstance(within, ast.For | ast.While)):
            return own
        first = getattr(getattr(within, "generators", [within])[0], "iter", None)  # It is worked out only once.
        return 2 * own - (uses(first) if first else 0)

    return uses(node) > 1


def defaults_in(node: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    takes = node.args
    last = [*takes.posonlyargs, *takes.args][::-1][: len(takes.defaults)][::-1]
    pairs = zip([*last, *takes.kwonlyargs], [*takes.defaults, *takes.kw_defaults], strict=True)
    return {each.arg: default for each, default in pairs if default}


@functools.cache
def free_in(node: ast.AST) -> tuple[str, ...]:
    """The names that it takes from the function around it."""
    if isinstance(node, ast.Name):
        return (node.id,)
    names = [name for child in ast.iter_child_nodes(node) for name in free_in(child)]
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        of_defaults = [name for default in defaults_in(node).values() for name in free_in(default)]
        names = [*of_defaults, *(name for name in names if name not in bound_in(node))]
    elif isinstance(node, _COMPREHENSIONS):
        names = [*free_in(node.generators[0].iter), *(name for name in names if name not in bound_in(node))]
    return tuple(dict.fromkeys(names))


@dataclass(eq=False)
class Code:
    node: ast.FunctionDef | ast.Lambda
    file: str
    globals: dict[str, Any]
    constants: dict[str, Any] = field(default_factory=dict)  # of a closure that Python made
    parent: "Code | None" = None  # the function that it stands in
    _inner: dict[ast.AST, "Code"] = field(default_factory=dict)

    @property
    def is_users(self) -> bool:
        return USERS_LINES in self.globals

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "this lambda")

    @cached_property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.FunctionDef):
            return self.node.body
        return [ast.copy_location(ast.Return(self.node.body), self.node.body)]

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(self.node))

    @cached_property
    def outer_names(self) -> tuple[str, ...]:
        """Those that its body reads. Its defaults have been worked out already."""
        return tuple(name for each in self.body for name in free_in(each) if name not in bound_in(self.node))

    def owner_of(self, name: str) -> "Code | None":
        """The function whose variable that is."""
        return self if name in bound_in(self.node) else self.parent and self.parent.owner_of(name)

    def inner(self, node: ast.AST) -> "Code":
        if node not in self._inner:
            function = node if isinstance(node, ast.FunctionDef | ast.Lambda) else _as_generator(node)
            self._inner[node] = Code(function, self.file, self.globals, self.constants, self)
        return self._inner[node]


def _as_generator(node: Any) -> ast.FunctionDef:
    """The loops of a comprehension. Its first list is an argument, as it belongs to the function around it."""
    body: ast.stmt = ast.Expr(
        ast.Yield(ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt)
    )
    for loop in reversed(node.generators):
        for condition in reversed(loop.ifs):
            body = ast.If(condition, [body], [])
        items = ast.Name(".items", ast.Load()) if loop is node.generators[0] else loop.iter
        body = ast.For(loop.target, items, [body], [])
    arguments = ast.arguments([], [ast.arg(".items")], None, [], [], None, [])
    function = ast.FunctionDef(COMPREHENSION, arguments, [body], [])  # type: ignore[call-overload, unused-ignore]
    return ast.fix_missing_locations(ast.copy_location(function, node))


@functools.cache
def _functions_in(text: str) -> dict[int, list[ast.FunctionDef | ast.Lambda]]:
    by_line: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            by_line.setdefault(first, []).append(node)
    return by_line


def _holds(node: ast.Lambda, code: CodeType) -> bool:
    body: Any = node.body
    return any(
        (body.lineno, body.col_offset) <= (line, column) and (last, end) <= (body.end_lineno, body.end_col_offset)
        for line, last, column, end in code.co_positions()
        if end
    )


@functools.cache
def code_of(function: FunctionType) -> Code:
    code = function.__code__
    text = "".join(function.__globals__.get(USERS_LINES) or linecache.getlines(code.co_filename))
    found = _functions_in(text).get(code.co_firstlineno, [])
    found = [node for node in found if getattr(node, "name", "<lambda>") == code.co_name]
    if len(found) > 1:
        found = [node for node in found if isinstance(node, ast.Lambda) and _holds(node, code)]
    if not found:
        raise Slip(f"The text of {function.__name__} cannot be found. Write it out with def, in the game's file.")
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return Code(found[0], code.co_filename, function.__globals__, dict(zip(code.co_freevars, cells, strict=True)))
