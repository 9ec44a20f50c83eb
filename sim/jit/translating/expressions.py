"""Python's expressions."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from sim.jit.translating.blocks import Edge
from sim.jit.translating.calls import Calls
from sim.jit.translating.frames import Generator
from sim.jit.translating.operations import FALSE
from sim.jit.translating.values import (
    NONE,
    TUPLE,
    Group,
    Known,
    List,
    Mismatch,
    Value,
    common,
    item_shape,
    items_of,
    registers,
)
from sim.jit.translating.workspace import Slip

_NO_DICTS = "A dict in a game is a table of constants. For things that change use a list, as in [0] * 13."


def _constants(values: Sequence[Value]) -> list[Any] | None:
    known = [each.value for each in values if isinstance(each, Known)]
    return known if len(known) == len(values) else None


class Expressions(Calls):
    def value(self, node: ast.expr | None) -> Value:
        if node is None:
            return NONE
        self.at(node)
        if (write := getattr(self, f"_{type(node).__name__}", None)) is None:
            raise Slip(_NO_DICTS if isinstance(node, ast.DictComp) else "This kind of Python cannot be used in a game.")
        return write(node)

    def condition(self, node: ast.expr) -> Value:
        """Only its truth matters, so its parts may be of any kinds."""
        if isinstance(node, ast.BoolOp):
            return self._first_of(node, self.condition)
        return self.truth(self.value(node))

    def values(self, nodes: Sequence[ast.expr]) -> list[Value] | None:
        """None if one with a star has no fixed length."""
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value(node))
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
        return self.arithmetic(type(node.op), self.value(node.left), self.value(node.right))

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
                    ends.append((yes if is_or else no)._replace(value=value))
                    self.go_to(no if is_or else yes)
            return evaluate(node.values[-1])

        final = self.reached(self.edge(), last)
        try:
            item_shape([edge.value for edge in (*ends, *final)])
        except Mismatch:  # As in `pile and pile.top.cost > 2`, of which only the truth can be meant.
            ends = [edge._replace(value=Known(is_or)) for edge in ends]
            final = [end for edge in final for end in self.reached(edge, lambda: self.truth(edge.value))]  # noqa: B023
        return self.join([*ends, *final])

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        return self._first_of(node, self.value)

    def _Compare(self, node: ast.Compare) -> Value:
        def from_link(left: Value, link: int) -> Value:
            kind, right = type(node.ops[link]), node.comparators[link]
            value = self.looped_over(right) if kind in (ast.In, ast.NotIn) else self.value(right)
            flag = self.compare(kind, left, value)
            is_last = link + 1 == len(node.ops)
            return flag if is_last else self.either(flag, lambda: from_link(value, link + 1), lambda: FALSE)

        return from_link(self.value(node.left), 0)

    def _IfExp(self, node: ast.IfExp) -> Value:
        return self.either(self.condition(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

    def _tuple_of(self, values: list[Value]) -> Value:
        constants = _constants(values)
        is_plain = constants is not None and not any(isinstance(each, list) for each in constants)
        return Known(tuple(constants or ())) if is_plain else Group(TUPLE, tuple(values))

    def looped_over(self, node: ast.expr) -> Value:
        """A list that is written out only to be searched or looped over need not be made."""
        if isinstance(node, ast.List | ast.Set) and not any(isinstance(each, ast.Starred) for each in node.elts):
            return self._tuple_of([self.value(each) for each in node.elts])
        return self.value(node)

    def _list_of(self, node: ast.expr, items: Sequence[Value]) -> List:
        made_at = self.identity, node
        item, hint = item_shape(items), self.program.hints.get(made_at)
        shape = List(common(item, hint) if item and hint else item or hint, made_at)
        return List(shape.item, made_at, False, self.new_list(items, shape))

    def _List(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        if not any(isinstance(each, ast.Starred) for each in node.elts):
            return self._list_of(node, [self.value(each) for each in node.elts])
        made = self._list_of(node, [])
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
        return self.call(Known(set), [self.looped_over(node)])

    def _Dict(self, node: ast.Dict) -> Value:
        keys, values = (_constants([self.looped_over(each) for each in part]) for part in (node.keys, node.values))  # type: ignore[arg-type]
        if not keys or values is None:
            raise Slip(_NO_DICTS)
        return Known(dict(zip(keys, values, strict=True)))

    def _GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Value:
        return self.call(self.closure_of(self.scope.code.inner(node)), [self.looped_over(node.generators[0].iter)])

    def _ListComp(self, node: ast.ListComp) -> Value:
        return self.call(Known(list), [self._GeneratorExp(node)])

    def _SetComp(self, node: ast.SetComp) -> Value:
        return self.call(Known(set), [self._GeneratorExp(node)])

    def _Lambda(self, node: ast.Lambda) -> Value:
        return self.closure_of(self.scope.code.inner(node))

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return self.text_of(node)

    def _Call(self, node: ast.Call) -> Value:
        function = self.value(node.func)
        if function in (Known(print), Known(breakpoint)):  # They serve only when the game runs uncompiled.
            return NONE
        arguments = self.values(node.args)
        if arguments is None or not all(each.arg for each in node.keywords):
            raise Slip("A list cannot be spread over a call with *. Give the list itself.")
        keywords = {str(each.arg): self.value(each.value) for each in node.keywords}
        self.at(node)
        return self.call(function, arguments, keywords)

    def _Yield(self, node: ast.Yield) -> Value:
        assert self.scope.on_yield is not None
        self.scope.on_yield(self.value(node.value))
        return NONE

    def _YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.scope.on_yield is not None
        self.each(self.value(node.value), self.scope.on_yield)
        return NONE


def is_generator(value: Value) -> bool:
    return isinstance(value, Group) and isinstance(value.tag, Generator)
