"""Texts and what is printed. Machine code passes over both, but must still do whatever they would change."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from sim.jit.translating.blocks import Unreachable
from sim.jit.translating.calls import Calls
from sim.jit.translating.frames import Name
from sim.jit.translating.sources import Code, free_in
from sim.jit.translating.values import TEXT, WORD, Group, Known, Value, in_words, is_put_together
from sim.jit.translating.workspace import Slip

_OF_WORDS = {"join", "format", "upper", "lower", "title", "capitalize"}


@dataclass(frozen=True)
class Text:
    """The tag of an expression that only Python works out, and only if somebody reads it."""

    code: Code
    names: tuple[Name, ...]
    node: ast.expr
    settled: tuple[ast.expr, ...]  # the parts of it that have been worked out already
    noun = TEXT

    def __call__(self, *values: object) -> object:
        stand_ins = {id(part): ast.Name(f".{index}", ast.Load()) for index, part in enumerate(self.settled)}
        names = [*(name for _, name in self.names), *(each.id for each in stand_ins.values())]
        tree = ast.fix_missing_locations(ast.Expression(copy.deepcopy(self.node, stand_ins)))
        variables = self.code.globals | self.code.constants | dict(zip(names, values, strict=True))
        return eval(compile(tree, self.code.file, "eval"), variables)


def is_a_text(node: ast.expr) -> bool:
    """By the look of it."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add | ast.Mod | ast.Mult) and (is_a_text(node.left) or is_a_text(node.right))
    if isinstance(node, ast.IfExp):
        return any(is_a_text(each) and not isinstance(each, ast.Constant) for each in (node.body, node.orelse))
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", "") in _OF_WORDS or getattr(node.func, "id", "") in ("str", "repr", "format")
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _parts_of(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FormattedValue | ast.Starred | ast.keyword):
            yield from _parts_of(child)
        elif isinstance(child, ast.expr) and not isinstance(child, ast.Constant):
            yield child


class Texts(Calls):
    def translated(self, node: ast.expr) -> Value:
        """As an expression that is no text."""
        raise NotImplementedError

    def _is_within(self, node: ast.expr) -> bool:
        """Whether the translation stopped in it, and not in a function of the user's that it calls."""
        place, lines = self.program.place, range(node.lineno, (node.end_lineno or node.lineno) + 1)
        return place is not None and place.file == self.scope.code.file and place.line in lines

    def settle(self, node: ast.expr, everything: bool = False) -> dict[ast.expr, Value]:
        """Write those parts of it that change something, or all that can be written, and give their values."""
        if not (everything or any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node))):
            return {}
        mark, changes = self.mark(), self.changes
        if not isinstance(node, ast.JoinedStr):
            try:
                is_lazy = isinstance(node, ast.GeneratorExp)
                value = self.call(Known(list), [self.translated(node)]) if is_lazy else self.translated(node)
                if everything or self.changes != changes or self.variables != mark[0].variables:
                    return {node: value}
                self.go_back(mark)
                return {}
            except Unreachable:
                self.go_back(mark)
            except Slip:
                if not self._is_within(node):  # There is no telling what that function would change.
                    raise
                self.go_back(mark)
        if not isinstance(node, ast.IfExp | ast.BoolOp | ast.GeneratorExp | ast.ListComp | ast.Lambda):
            return {key: value for part in _parts_of(node) for key, value in self.settle(part, everything).items()}
        # Only Python can tell which of these parts are run, and how often.
        calls = (each for each in ast.walk(node) if isinstance(each, ast.Call | ast.NamedExpr))
        if self.changes != changes or any(self.settle(each) for each in calls):
            raise Slip("This changes something while a text is put together. Do that first, on a line of its own.")
        return {}

    def text_of(self, node: ast.expr, is_kept: bool = False) -> Value:
        """One that `is_kept` for later must show things as they are now."""
        settled = self.settle(node, is_kept) if self.scope.code.is_users else {}
        for name in free_in(node) if self.scope.code.is_users else ():
            if self.scope.code.owner_of(name) is None:
                self.named(name)  # So that a name that is not defined is refused, whether or not anybody watches.
        captured = self.captured_by(node, self.scope.code)
        tag = Text(self.scope.code, tuple(captured), node, tuple(settled))
        return Group(tag, (*captured.values(), *settled.values()))

    def word_or_text(self, node: ast.expr, is_kept: bool = False) -> Value:
        if isinstance(node, ast.JoinedStr):
            return self.text_of(node, is_kept)
        mark = self.mark()
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not is_a_text(node.func.value):
            is_of_a_word = in_words(owner := self.translated(node.func.value)) == WORD or is_put_together(owner)
            self.go_back(mark)
            if not is_of_a_word:  # A helper may be called `join` too.
                return self.translated(node)
        try:
            return self.translated(node)
        except Slip:
            self.go_back(mark)
        return self.text_of(node, is_kept)
