"""Follow a rule's code as it would go at one moment, without running it.

Each branch is taken unless the moment or a parameter rules it out. What is not understood may be anything.
"""

import ast
from collections.abc import Collection, Mapping

from sim.engine.referee import NOBODY
from sim.house_rules.hooks.state import When
from sim.house_rules.source import values
from sim.house_rules.source.declaration import declared_in
from sim.house_rules.source.values import ANYTHING, BY_MOMENT, Kind, Missing, Text, Value, any_of, derived, just

Names = dict[str, Value]
# They take -1 for "none", so a rule may hand them a field that only some of its moments have.
_TAKE_NONE = ("count", "cards_in", "car_on", "is_blue", "is_pit", "find_symbol")
_MOST_STEPS = 20_000  # Loops within calls within loops could otherwise take minutes.


def _merged(*paths: Names | None) -> Names | None:
    """The variables where paths meet. None is a path that does not get there."""
    live = [names for names in paths if names is not None]
    keys = {key for names in live for key in names}
    return {key: any_of(names[key] for names in live if key in names) for key in keys} if live else None


def _assign(target: ast.expr, value: Value, names: Names) -> None:
    if isinstance(target, ast.Name):
        names[target.id] = value
    for index, part in enumerate(getattr(target, "elts", ())):
        _assign(part, values.item_at(value, index), names)


class Trace:
    def __init__(
        self, source: str, params: Mapping[str, float | str], verbs: Collection[str], when: When, missing: set[str]
    ) -> None:
        """`missing` are the fields of `now` that the moment lacks."""
        self.texts: set[tuple[str, Text, int, int]] = set()  # each with its verb, and the call's line and arguments
        self.reads: set[tuple[int, int, str]] = set()  # of `now`: the line, the column and the field
        self.misuses: set[Missing] = set()  # where the -1 of a missing field is taken for a value
        self.is_whole, self._steps = True, 0
        self._is_sure = True  # until a test that may be telling the moments apart in a way that is not understood
        self._params, self._verbs, self._when, self._missing = params, verbs, when, missing
        self._imported: dict[str, str] = {}
        self._returned: dict[ast.FunctionDef, Value] = {}  # by each function that is running, the innermost last
        self._loop_exits: list[Names] = []
        self._globals: Names = {"NOBODY": just(NOBODY)}
        self._globals = self._block(ast.parse(source).body, self._globals) or {}
        for rule in self._globals.get(declared_in(source).function, ()):
            if isinstance(rule, ast.FunctionDef):
                self._enter(rule, [ANYTHING, just(Kind.NOW), just(Kind.PARAMS)], {}, {})

    def _name_of(self, node: ast.expr) -> str:
        name = getattr(node, "id", "")
        return node.attr if isinstance(node, ast.Attribute) else self._imported.get(name, name)

    def _use(self, value: Value) -> None:
        if self._is_sure:
            self.misuses |= {each for each in value if isinstance(each, Missing)}

    def _test(self, value: Value) -> bool | None:
        if any(each is Kind.BY_MOMENT or isinstance(each, Missing) for each in value):
            self._is_sure = False
        return values.truth_of(value)

    def _attribute(self, node: ast.Attribute, owner: Value) -> Value:
        if owner == {Kind.NOW}:
            self.reads.add((node.lineno, node.col_offset, node.attr))
            if node.attr in self._missing:
                return just(False if node.attr == "acts" else Missing(node.attr, node.lineno))
            return just(int(self._when)) if node.attr == "when" else BY_MOMENT if node.attr[0] == "_" else ANYTHING
        if owner == {Kind.PARAMS} and node.attr in self._params:
            given = self._params[node.attr]
            return just(Text(given, node.lineno, node.attr) if isinstance(given, str) else given)
        if self._name_of(node.value) == "When" and node.attr in When.__members__:
            return just(int(When[node.attr]))
        return BY_MOMENT if node.attr == "decision" else derived(*owner)

    def _enter(self, function: ast.FunctionDef, arguments: list[Value], keywords: Names, outer: Names) -> Value:
        """What one of the file's own functions may return."""
        if function in self._returned:
            return BY_MOMENT
        keys = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
        names = {} if just(function) == self._globals.get(function.name) else dict(outer)
        defaults = [self._value(each, names) for each in reversed(function.args.defaults)]
        names |= dict.fromkeys(keys, ANYTHING) | dict(zip(reversed(keys), defaults, strict=False))
        self._returned[function] = Value()
        self._block(function.body, names | dict(zip(keys, arguments, strict=False)) | keywords)
        return self._returned.pop(function) or ANYTHING

    def _call(self, node: ast.Call, names: Names) -> Value:
        arguments = [self._value(each, names) for each in node.args]
        keywords = {str(each.arg): self._value(each.value, names) for each in node.keywords}
        given, name = any_of([*arguments, *keywords.values()]), self._name_of(node.func)
        if any(isinstance(each, ast.Starred) for each in node.args):
            arguments += [ANYTHING] * 3  # It may stand for any number of them.
        if own := [each for each in self._value(node.func, names) if isinstance(each, ast.FunctionDef)]:
            return any_of(self._enter(each, arguments, keywords, names) for each in own)
        count = len(arguments) + len(keywords)
        self.texts |= {(name, each, node.lineno, count) for each in given if isinstance(each, Text)}
        if name in _TAKE_NONE:
            return ANYTHING if derived(*given) == ANYTHING else BY_MOMENT
        if name in self._verbs:
            self._use(given)
        return derived(*given)

    def _either(self, node: ast.BoolOp, names: Names) -> Value:
        parts, deciding = [], isinstance(node.op, ast.Or)
        for each in node.values:
            parts.append(self._value(each, names))
            self._is_sure &= Kind.BY_MOMENT not in parts[-1]
            if values.truth_of(parts[-1]) is deciding:
                break
        return values.joined(parts, deciding)

    def _value(self, node: ast.AST, names: Names) -> Value:
        self._steps += 1
        match node:  # These are not made from all of their parts in turn.
            case ast.Constant(value=str() | int() | float() as given):
                return just(Text(given, node.lineno) if isinstance(given, str) else given)
            case ast.Name():
                return names.get(node.id, self._globals.get(node.id, ANYTHING))
            case ast.Call():
                return self._call(node, names)
            case ast.BoolOp():
                return self._either(node, names)
            case ast.IfExp():
                truth = self._test(self._value(node.test, names))
                ways = [way for way, unless in ((node.body, False), (node.orelse, True)) if truth is not unless]
                return any_of(self._value(way, names) for way in ways)
            case ast.ListComp() | ast.GeneratorExp():
                inner = dict(names)
                for loop in node.generators:
                    _assign(loop.target, values.items_of(self._value(loop.iter, inner)), inner)
                    if any(self._test(self._value(each, inner)) is False for each in loop.ifs):
                        return ANYTHING
                return just((self._value(node.elt, inner), ANYTHING))
        parts = [self._value(each, names) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        match node, [list(part) for part in parts]:
            case ast.UnaryOp(op=ast.USub()), [[int() | float() as number]]:
                return just(-number)
            case ast.UnaryOp(op=ast.Not()), _:
                return values.negated(parts[0])
            case ast.Tuple() | ast.List() | ast.Set(), _:
                return just(tuple(parts))
            case ast.Attribute() as attribute, _:
                return self._attribute(attribute, parts[0])
            case ast.Subscript(), [_, [int() as index]]:
                return values.item_at(parts[0], index)
            case ast.Subscript(), _:
                self._use(parts[1])
                return BY_MOMENT if Kind.BY_MOMENT in parts[1] else values.items_of(parts[0])
            case ast.Compare(ops=comparisons), _:
                return values.joined(list(map(values.compared, parts, comparisons, parts[1:])), False)
            case ast.NamedExpr(target=target), _:
                names[target.id] = parts[1]
                return parts[1]
            # Rules also join their tests with & and |, and may do sums with `now.when`.
            case ast.BinOp(op=ast.Mult() | ast.BitAnd()), _ if False in map(values.truth_of, parts):
                return just(0)
            case ast.BinOp(left=left, right=right), [one, other]:
                if bool in map(type, one + other) or "when" in map(self._name_of, (left, right)):
                    return BY_MOMENT
        return derived(*any_of(parts))

    def _loop(self, node: ast.For | ast.While, names: Names) -> Names | None:
        before, self._loop_exits = self._loop_exits, []
        for _ in range(2):  # The second round sees what the first has assigned.
            inner = dict(names)
            if isinstance(node, ast.For):
                items = values.items_of(self._value(node.iter, names))
                self._use(Value(each for each in items if isinstance(each, Missing) and not each.is_bare))
                self._test(items)
                _assign(node.target, items, inner)
            elif self._test(self._value(node.test, inner)) is False:
                break
            names = _merged(names, self._block(node.body, inner), *self._loop_exits) or {}
        self._loop_exits = before
        return _merged(names, self._block(node.orelse, dict(names)))

    def _statement(self, node: ast.stmt, names: Names) -> Names | None:
        match node:
            case ast.If():
                test = self._value(node.test, names)
                if not isinstance(node.body[0], ast.Return | ast.Continue):  # It may leave where the field is missing.
                    self._use(test)
                truth = self._test(test)
                ways = [way for way, unless in ((node.body, False), (node.orelse, True)) if truth is not unless]
                return _merged(*(self._block(way, dict(names)) for way in ways))
            case ast.For() | ast.While():
                return self._loop(node, names)
            case ast.Return() if self._returned:
                self._returned[next(reversed(self._returned))] |= self._value(node.value or node, names)
            case ast.Break() | ast.Continue():
                self._loop_exits.append(names)
            case ast.Assign(value=given) | ast.AnnAssign(value=ast.expr() as given):
                value = self._value(given, names)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    _assign(target, value, names)
            case ast.AugAssign():
                _assign(node.target, self._value(ast.BinOp(node.target, node.op, node.value), names), names)
            case ast.FunctionDef():
                names[node.name] = just(node)
            case ast.ImportFrom():
                self._imported |= {each.asname: each.name for each in node.names if each.asname}
            case ast.Expr() | ast.Assert():
                self._value(node, names)
            case ast.Match() | ast.Try() | ast.With():
                self._is_sure = False
                bodies = [*getattr(node, "cases", ()), *getattr(node, "handlers", ()), node]
                return _merged(names, *(self._block(getattr(each, "body", []), dict(names)) for each in bodies))
        return None if isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise) else names

    def _block(self, statements: list[ast.stmt], names: Names) -> Names | None:
        """The variables at its end, or None if that is never reached."""
        for statement in statements:
            if self._steps > _MOST_STEPS:
                self.is_whole = self._is_sure = False
            if not self.is_whole or (after := self._statement(statement, names)) is None:
                return None
            names = after
        return names
