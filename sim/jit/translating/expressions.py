"""Python's expressions."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sim.jit.fingerprint import is_ours
from sim.jit.translating import containers, library
from sim.jit.translating.blocks import Edge
from sim.jit.translating.calls import NO_FIXED_ORDER, is_generator
from sim.jit.translating.frames import DEFAULT, ONLY_ONCE
from sim.jit.translating.operations import FALSE, is_set
from sim.jit.translating.sources import COMPREHENSION, Code, defaults_in
from sim.jit.translating.texts import Texts, is_a_text
from sim.jit.translating.values import (
    FLAG,
    MAYBE,
    NONE,
    TRUTH,
    TUPLE,
    Group,
    Known,
    Mismatch,
    Scalar,
    Table,
    Value,
    item_shape,
    items_of,
    lifted,
    registers,
)
from sim.jit.translating.workspace import Slip

_IN_ANY_ORDER = [Known(each) for each in (any, all, sum, min, max, sorted, set)]


def _constants(values: Sequence[Value]) -> list[Any] | None:
    known = [each.value for each in values if isinstance(each, Known)]
    return known if len(known) == len(values) else None


class Expressions(Texts):
    def translated(self, node: ast.expr) -> Value:
        self.at(node)
        if (write := getattr(self, f"_{type(node).__name__}", None)) is None:
            raise Slip("This kind of Python cannot be used in a game.")
        return write(node)

    def value(self, node: ast.expr | None, is_told: bool = False) -> Value:
        """A text that `is_told` at once, as by say(), need not keep what it shows."""
        if node is None:
            return NONE
        if self.scope.code.is_users and is_a_text(node):
            self.at(node)
            return self.word_or_text(node, is_kept=not is_told)
        return self.translated(node)

    def condition(self, node: ast.expr) -> Value:
        """Only its truth matters, so its parts may be of any kinds."""
        if isinstance(node, ast.BoolOp):
            return self._first_of(node, self.condition)
        return self.truth(self.value(node))

    def values(self, nodes: Sequence[ast.expr], are_told: bool = False) -> list[Value] | None:
        """None if one with a star has no fixed length."""
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value(node, are_told))
            elif (items := items_of(self.value(node.value))) is None:
                return None
            else:
                values += items
        return values

    def assign(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def _Constant(self, node: ast.Constant) -> Value:
        return Known(node.value)

    def _Name(self, node: ast.Name) -> Value:
        return self.named(node.id)

    def _Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.value(node.value), node.attr)

    def _Subscript(self, node: ast.Subscript) -> Value:
        owner = self.value(node.value)
        if isinstance(part := node.slice, ast.Slice):
            return self.slice(owner, self.value(part.lower), self.value(part.upper), self.value(part.step))
        return self.item(owner, self.value(part))

    def _BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        self.at(node)
        return self.arithmetic(type(node.op), left, right)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.negated(self.condition(node.operand))
        kind = ast.Add if isinstance(node.op, ast.UAdd) else ast.Sub
        return self.arithmetic(kind, Known(-1 if isinstance(node.op, ast.Invert) else 0), self.value(node.operand))

    def _first_of(self, node: ast.BoolOp, evaluate: Callable[[ast.expr], Value]) -> Value:
        is_or, ends = isinstance(node.op, ast.Or), list[Edge]()

        def last() -> Value:
            for operand in node.values[:-1]:
                flag = self.truth(value := evaluate(operand))
                if flag == Known(is_or):
                    return value
                if not isinstance(flag, Known):
                    yes, no = self.fork(registers(flag)[0])
                    if is_or and isinstance(value, Group) and value.tag == MAYBE:
                        value = value.parts[1]
                    ends.append((yes if is_or else no)._replace(value=value))
                    self.go_to(no if is_or else yes)
            return evaluate(node.values[-1])

        final = self.reached(self.edge(), last)
        try:
            item_shape([edge.value for edge in (*ends, *final)])
        except Mismatch:  # As in `pile and pile.top.cost > 2`, of which only the truth can be meant.
            ends = [edge._replace(value=Known(is_or)) for edge in ends]
            final = [end for edge in final for end in self.reached(edge, partial(self.truth, edge.value))]
            return Scalar(FLAG, registers(lifted(self.join([*ends, *final])))[0], TRUTH)
        return self.join([*ends, *final])

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        return self._first_of(node, self.value)

    def _Compare(self, node: ast.Compare) -> Value:
        def from_link(left: Value, link: int) -> Value:
            kind, right = type(node.ops[link]), node.comparators[link]
            value = self._searched(right) if kind in (ast.In, ast.NotIn) else self.value(right)
            flag = self.compare(kind, left, value)
            is_last = link + 1 == len(node.ops)
            return flag if is_last else self.either(flag, lambda: from_link(value, link + 1), lambda: FALSE)

        return from_link(self.value(node.left), 0)

    def _IfExp(self, node: ast.IfExp) -> Value:
        return self.either(self.condition(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        code = self.scope.code
        if code.name == COMPREHENSION and code.parent and code.parent.owner_of(node.target.id):
            raise Slip(f"{node.target.id!r} cannot be set with := from within a comprehension. Write a `for` loop.")
        self.assign(node.target, value := self.value(node.value))
        return value

    def _tuple_of(self, values: list[Value]) -> Value:
        if self.scope.code.is_users and any(map(is_generator, values)):
            raise Slip(ONLY_ONCE)
        constants = _constants(values)
        is_plain = constants is not None and not any(isinstance(each, list) for each in constants)
        return Known(tuple(constants or ())) if is_plain else Group(TUPLE, tuple(values))

    def _searched(self, node: ast.expr) -> Value:
        """A list that is written out only to be searched or looped over need not be made."""
        if isinstance(node, ast.List | ast.Set) and not any(isinstance(each, ast.Starred) for each in node.elts):
            return self._tuple_of([self.value(each) for each in node.elts])
        return self.value(node)

    def looped_over(self, node: ast.expr) -> Value:
        return self.value(node) if isinstance(node, ast.Set) else self._searched(node)

    def _List(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        if not any(isinstance(each, ast.Starred) for each in node.elts):
            return self.list_of(node, [self.value(each) for each in node.elts])
        made = self.list_of(node, [])
        for each in node.elts:
            name, source = ("extend", each.value) if isinstance(each, ast.Starred) else ("append", each)
            self.call(self.attribute(made, name), [self.value(source)])
        return made

    def _Tuple(self, node: ast.Tuple) -> Value:
        mark = self.mark()
        if (values := self.values(node.elts)) is not None:
            return self._tuple_of(values)
        self.go_back(mark)
        return self.call(Known(tuple), [self._List(node)])

    def _Set(self, node: ast.Set) -> Value:
        has_a_star = any(isinstance(each, ast.Starred) for each in node.elts)
        return self.new_container(set, [self._List(node) if has_a_star else self._searched(node)], node)

    def _Dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            raise Slip("A dict cannot be spread with **. Copy it with dict(...), and then set its items.")
        pairs = [(self.value(key), self.value(value)) for key, value in zip(node.keys, node.values, strict=True)]
        keys, values = (_constants([pair[side] for pair in pairs]) for side in (0, 1))
        if keys and values and (self.identity, node) not in self.program.hints:
            table = Table(zip(keys, values, strict=True))
            table.made_at = self.identity, node
            return Known(table)
        try:
            return self.new_container(dict, [Group(TUPLE, tuple(Group(TUPLE, pair) for pair in pairs))], node)
        except Mismatch:
            raise Slip("This dict holds different kinds of thing. Keep them in a tuple, or in variables.") from None

    def _DictComp(self, node: ast.DictComp) -> Value:
        return self.new_container(dict, [self._GeneratorExp(node)], node)

    def _GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
        return self.call(self.closure_of(self.scope.code.inner(node)), [self.looped_over(node.generators[0].iter)])

    def _ListComp(self, node: ast.ListComp) -> Value:
        return self.call(Known(list), [self._GeneratorExp(node)])

    def _SetComp(self, node: ast.SetComp) -> Value:
        return self._summed_up(Known(set), node)

    def _summed_up(self, function: Value, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Value:
        """By a function such as `sum`. It may go over a set, as the order makes no difference."""
        loops, items = self.closure_of(self.scope.code.inner(node)), self.looped_over(node.generators[0].iter)
        changes, given = self.changes, self.call(Known(containers.in_any_order), [items]) if is_set(items) else items
        each = self.call(loops, [given])
        result = self.call(function, [self.call(Known(list), [each]) if isinstance(node, ast.ListComp) else each])
        if is_set(items) and self.changes != changes:
            raise Slip(NO_FIXED_ORDER)
        return result

    def defined(self, node: ast.FunctionDef | ast.Lambda) -> Code:
        """Its defaults are worked out here, once."""
        code = self.scope.code.inner(node)
        for name, default in defaults_in(node).items():
            self.variables[self.scope.number, code, DEFAULT + name] = self.value(default)
        return code

    def _Lambda(self, node: ast.Lambda) -> Value:
        return self.closure_of(self.defined(node))

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return self.text_of(node)

    def _Call(self, node: ast.Call) -> Value:
        function = self.value(node.func)
        if function in (Known(print), Known(breakpoint)):  # They serve only when the game runs uncompiled.
            for each in (*node.args, *(keyword.value for keyword in node.keywords)):
                self.settle(each.value if isinstance(each, ast.Starred) else each)
            return NONE
        if function in _IN_ANY_ORDER and len(node.args) == 1 and not node.keywords:
            if isinstance(node.args[0], ast.GeneratorExp | ast.ListComp):
                return self._summed_up(function, node.args[0])
        mark = self.mark()
        is_a_verb = isinstance(function, Known) and is_ours(getattr(function.value, "__module__", None))
        arguments = self.values(node.args, are_told=is_a_verb)
        if (
            arguments is None
            and function == Known(zip)
            and len(node.args) == 1
            and isinstance(node.args[0], ast.Starred)
        ):
            self.go_back(mark)
            function, arguments = Known(library.transposed), [self.value(node.args[0].value)]
        if arguments is None or not all(each.arg for each in node.keywords):
            raise Slip("A list cannot be spread over a call with *. Give the list itself.")
        keywords = {str(each.arg): self.value(each.value) for each in node.keywords}
        self.at(node)
        if function == Known(list) and not (arguments or keywords):
            return self.list_of(node, [])
        if isinstance(function, Known) and function in map(Known, (set, dict, Counter, defaultdict)) and not keywords:
            return self.new_container(function.value, arguments, node)
        return self.call(function, arguments, keywords)

    def _Yield(self, node: ast.Yield) -> Value:
        assert self.scope.on_yield is not None
        self.scope.on_yield(self.value(node.value))
        return NONE

    def _YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.scope.on_yield is not None
        self.each(self.value(node.value), self.scope.on_yield)
        return NONE
