"""Follow a rule's code as it would go at one moment, without running it.

Each branch is taken unless the moment or a parameter rules it out. What is not understood may be anything.
"""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.engine.referee import NOBODY
from sim.house_rules.hooks.state import When
from sim.house_rules.values import (
    ANYTHING,
    BY_MOMENT,
    Kind,
    Missing,
    Text,
    Value,
    any_of,
    compared,
    derived,
    items_of,
    joined,
    just,
    negated,
    truth_of,
)

Names = dict[str, Value]
# They take -1 for "none", so a rule may hand them a field that only some of its moments have.
_TAKE_NONE = ("count", "cards_in", "car_on", "is_blue", "is_pit", "find_symbol")
_MOST_STEPS = 20_000  # Loops within calls within loops could otherwise take minutes.


class Call(NamedTuple):
    name: str
    line: int
    arguments: list[Value]
    keywords: Names


@dataclass
class Trace:
    calls: list[Call] = field(default_factory=list)  # of all but the file's own functions
    reads: set[tuple[int, int, str]] = field(default_factory=set)  # of `now`: the line, the column and the field
    misuses: set[Missing] = field(default_factory=set)  # where the -1 of a missing field is taken for a value
    is_whole: bool = True


def _merged(*paths: Names | None) -> Names | None:
    """The variables where paths meet. None is a path that does not get there."""
    live = [names for names in paths if names is not None]
    keys = {key for names in live for key in names}
    return {key: any_of(names[key] for names in live if key in names) for key in keys} if live else None


class _Tracer:
    def __init__(
        self, when: When, missing: Collection[str], parameters: Mapping[str, Any], verbs: Collection[str]
    ) -> None:
        self.trace, self.globals = Trace(), {"NOBODY": just(NOBODY)}
        self._when, self._missing, self._parameters, self._verbs = when, missing, parameters, verbs
        self._imported: dict[str, str] = {}
        self._running: list[ast.FunctionDef] = []
        self._returned: list[Value] = []
        self._loop_exits: list[Names] = []
        self._steps = 0
        self._is_sure = True  # until a test that may be telling the moments apart in a way that is not understood

    def _name_of(self, node: ast.expr) -> str:
        return (
            node.attr if isinstance(node, ast.Attribute) else self._imported.get(name := getattr(node, "id", ""), name)
        )

    def _use(self, value: Value) -> None:
        if self._is_sure:
            self.trace.misuses |= {each for each in value if isinstance(each, Missing)}

    def _field(self, node: ast.Attribute) -> Value:
        self.trace.reads.add((node.lineno, node.col_offset, node.attr))
        if node.attr in self._missing:
            return just(False) if node.attr == "acts" else just(Missing(node.attr, node.lineno))
        if node.attr == "when":
            return just(int(self._when))
        return BY_MOMENT if node.attr.startswith("_") else ANYTHING

    def _attribute(self, node: ast.Attribute, names: Names) -> Value:
        owner = self.value(node.value, names)
        if owner == {Kind.NOW}:
            return self._field(node)
        if owner == {Kind.PARAMS} and node.attr in self._parameters:
            given = self._parameters[node.attr]
            return just(Text(given, node.lineno, node.attr) if isinstance(given, str) else given)
        if self._name_of(node.value) == "When" and node.attr in When.__members__:
            return just(int(When[node.attr]))
        return BY_MOMENT if node.attr == "decision" else derived([owner])

    def enter(self, function: ast.FunctionDef, arguments: list[Value], keywords: Names, outer: Names) -> Value:
        """What one of the file's own functions may return."""
        if function in self._running:
            return BY_MOMENT
        keys = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
        defaults = [self.value(each, outer) for each in reversed(function.args.defaults)]
        names = outer | dict.fromkeys(keys, ANYTHING) | dict(zip(reversed(keys), defaults, strict=False))
        before, self._returned = self._returned, []
        self._running.append(function)
        self.block(function.body, names | dict(zip(keys, arguments, strict=False)) | keywords)
        self._running.pop()
        returned, self._returned = any_of(self._returned), before
        return returned or ANYTHING

    def _call(self, node: ast.Call, names: Names) -> Value:
        arguments = [self.value(each, names) for each in node.args]
        keywords = {str(each.arg): self.value(each.value, names) for each in node.keywords}
        given, name = [*arguments, *keywords.values()], self._name_of(node.func)
        if any(isinstance(each, ast.Starred) for each in node.args):
            arguments += [ANYTHING] * 3  # It may stand for any number of them.
        if own := [each for each in self.value(node.func, names) if isinstance(each, ast.FunctionDef)]:
            is_inner = {each: just(each) != self.globals.get(each.name) for each in own}
            return any_of(self.enter(each, arguments, keywords, names if is_inner[each] else {}) for each in own)
        self.trace.calls.append(Call(name, node.lineno, arguments, keywords))
        result = derived(given)
        if name in _TAKE_NONE:
            return ANYTHING if result == ANYTHING else BY_MOMENT
        if name in self._verbs:
            self._use(result)
        return result

    def _item(self, node: ast.Subscript, names: Names) -> Value:
        whole, index = self.value(node.value, names), self.value(node.slice, names)
        self._use(index)
        if len(whole) == len(index) == 1:
            (items,), (number,) = whole, index
            if isinstance(items, tuple) and isinstance(number, int) and -len(items) <= number < len(items):
                return items[number]
        return BY_MOMENT if Kind.BY_MOMENT in index else items_of(whole)

    def _test(self, value: Value) -> bool | None:
        if any(each is Kind.BY_MOMENT or isinstance(each, Missing) for each in value):
            self._is_sure = False
        return truth_of(value)

    def _either(self, node: ast.BoolOp, names: Names) -> Value:
        values, deciding = [], isinstance(node.op, ast.Or)
        for each in node.values:
            values.append(self.value(each, names))
            if Kind.BY_MOMENT in values[-1]:
                self._is_sure = False
            if truth_of(values[-1]) is deciding:
                break
        return joined(values, deciding)

    def value(self, node: ast.AST, names: Names) -> Value:
        self._steps += 1
        match node:
            case ast.Constant(value=str(text)):
                return just(Text(text, node.lineno))
            case ast.Constant(value=int(number) | float(number)):
                return just(number)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number) | float(number))):
                return just(-number)
            case ast.UnaryOp(op=ast.Not()):
                return negated(self.value(node.operand, names))
            case ast.Name():
                return names.get(node.id, self.globals.get(node.id, ANYTHING))
            case ast.Tuple() | ast.List() | ast.Set():
                return just(tuple(self.value(each, names) for each in node.elts))
            case ast.Attribute():
                return self._attribute(node, names)
            case ast.Call():
                return self._call(node, names)
            case ast.Subscript():
                return self._item(node, names)
            case ast.BoolOp():
                return self._either(node, names)
            case ast.Compare():
                sides = [self.value(each, names) for each in (node.left, *node.comparators)]
                return joined([compared(*each) for each in zip(sides, node.ops, sides[1:], strict=False)], False)
            case ast.IfExp():
                truth = self._test(self.value(node.test, names))
                ways = [way for way, unless in ((node.body, False), (node.orelse, True)) if truth is not unless]
                return any_of(self.value(way, names) for way in ways)
            case ast.NamedExpr():
                self._assign(node.target, self.value(node.value, names), names)
                return names[node.target.id]
            case ast.ListComp() | ast.GeneratorExp():
                inner = dict(names)
                for loop in node.generators:
                    self._assign(loop.target, items_of(self.value(loop.iter, inner)), inner)
                    if any(self._test(self.value(each, inner)) is False for each in loop.ifs):
                        return ANYTHING
                return just((self.value(node.elt, inner), ANYTHING))
        parts = [self.value(each, names) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        if isinstance(node, ast.BinOp):
            return self._sum(node, parts)
        return derived(parts)

    def _sum(self, node: ast.BinOp, parts: list[Value]) -> Value:
        """Rules also join their tests with & and |, and may do sums with `now.when`."""
        if isinstance(node.op, ast.Mult | ast.BitAnd) and any(truth_of(part) is False for part in parts):
            return just(0)
        sides = (node.left, node.right)
        if any(isinstance(each, bool) for each in any_of(parts)) or "when" in map(self._name_of, sides):
            return BY_MOMENT
        return derived(parts)

    def _assign(self, target: ast.expr, value: Value, names: Names) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for index, part in enumerate(target.elts):
                parts = (
                    each[index] if isinstance(each, tuple) and len(each) == len(target.elts) else derived([just(each)])
                    for each in value
                )
                self._assign(part, any_of(parts), names)

    def _if(self, node: ast.If, names: Names) -> Names | None:
        test = self.value(node.test, names)
        if not isinstance(node.body[0], ast.Return | ast.Continue):  # Leaving at a moment without the field is sound.
            self._use(test)
        truth = self._test(test)
        return _merged(
            None if truth is False else self.block(node.body, dict(names)),
            None if truth is True else self.block(node.orelse, dict(names)),
        )

    def _loop(self, node: ast.For | ast.While, names: Names) -> Names | None:
        before, self._loop_exits = self._loop_exits, []
        for _ in range(2):  # The second round sees what the first has assigned.
            inner = dict(names)
            if isinstance(node, ast.For):
                items = items_of(self.value(node.iter, names))
                self._use(frozenset(each for each in items if isinstance(each, Missing) and not each.is_bare))
                self._test(items)
                self._assign(node.target, items, inner)
            elif self._test(self.value(node.test, inner)) is False:
                break
            names = _merged(names, self.block(node.body, inner), *self._loop_exits) or {}
        self._loop_exits = before
        return _merged(names, self.block(node.orelse, dict(names)))

    def _statement(self, node: ast.AST, names: Names) -> Names | None:
        match node:
            case ast.If():
                return self._if(node, names)
            case ast.For() | ast.While():
                return self._loop(node, names)
            case ast.Return():
                self._returned.append(self.value(node.value, names) if node.value else ANYTHING)
                return None
            case ast.Break() | ast.Continue():
                self._loop_exits.append(names)
                return None
            case ast.Raise():
                return None
            case ast.Assign():
                value = self.value(node.value, names)
                for target in node.targets:
                    self._assign(target, value, names)
            case ast.AnnAssign(value=ast.expr() as given):
                self._assign(node.target, self.value(given, names), names)
            case ast.AugAssign():
                self._assign(node.target, self.value(ast.BinOp(node.target, node.op, node.value), names), names)
            case ast.FunctionDef():
                names[node.name] = just(node)
            case ast.ImportFrom():
                self._imported |= {each.asname: each.name for each in node.names if each.asname}
            case ast.Expr() | ast.Assert():
                self.value(node, names)
            case ast.Match() | ast.Try() | ast.With():
                self._is_sure = False
                ways = [*getattr(node, "cases", ()), *getattr(node, "handlers", ()), node]
                return _merged(names, *(self.block(getattr(way, "body", []), dict(names)) for way in ways))
        return names

    def block(self, statements: list[ast.stmt], names: Names) -> Names | None:
        """The variables at its end, or None if that is never reached."""
        for statement in statements:
            if self._steps > _MOST_STEPS:
                self.trace.is_whole = self._is_sure = False
                return None
            if (after := self._statement(statement, names)) is None:
                return None
            names = after
        return names


def traced(
    tree: ast.Module,
    function: str,
    when: When,
    missing: Collection[str],
    parameters: Mapping[str, Any],
    verbs: Collection[str],
) -> Trace:
    """`missing` are the fields of `now` that the moment lacks."""
    tracer = _Tracer(when, missing, parameters, verbs)
    tracer.globals = tracer.block(tree.body, tracer.globals) or {}
    for each in tracer.globals.get(function, ()):
        if isinstance(each, ast.FunctionDef):
            tracer.enter(each, [ANYTHING, just(Kind.NOW), just(Kind.PARAMS)], {}, {})
    return tracer.trace
