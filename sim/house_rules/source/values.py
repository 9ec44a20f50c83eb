"""What can be known of a value in a rule's code without running it. A `Value` is the set of things that it may be."""

import ast
import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product

from sim.jit.bits import name_code

# BY_MOMENT is as unknown as ANYTHING, but may be the rule's way of telling its moments apart.
Kind = Enum("Kind", ["ANYTHING", "BY_MOMENT", "NOW", "PARAMS"])
_EQUALITIES = {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


@dataclass(frozen=True)
class Text:
    text: str
    line: int
    parameter: str = ""  # that it is the value of


@dataclass(frozen=True)
class Missing:
    """The -1 of a field that the moment lacks or, if it is not bare, something that was worked out from it."""

    field: str
    line: int
    is_bare: bool = True


Item = Kind | float | Text | Missing | ast.FunctionDef | tuple["Value", ...]
Value = frozenset[Item]
ANYTHING, BY_MOMENT = Value({Kind.ANYTHING}), Value({Kind.BY_MOMENT})


def just(item: Item) -> Value:
    return frozenset({item})


def any_of(values: Iterable[Value]) -> Value:
    return frozenset().union(*values)


def derived(*items: Item) -> Value:
    """The result of a sum or a call that is not followed."""
    missing = Value(replace(each, is_bare=False) for each in items if isinstance(each, Missing))
    return missing or (BY_MOMENT if Kind.BY_MOMENT in items or Kind.NOW in items else ANYTHING)


def items_of(value: Value) -> Value:
    """What a loop over it may give."""
    return any_of(any_of(each) if isinstance(each, tuple) else derived(each) for each in value)


def item_at(value: Value, index: int) -> Value:
    return any_of(
        each[index] if isinstance(each, tuple) and -len(each) <= index < len(each) else items_of(just(each))
        for each in value
    )


def truth_of(value: Value) -> bool | None:
    """None if it may go either way."""
    truths = {bool(each) if isinstance(each, int | float) else None for each in value}
    return truths.pop() if len(truths) == 1 else None


def negated(value: Value) -> Value:
    return any_of(just(not each) if isinstance(each, int | float) else derived(each) for each in value)


def joined(values: list[Value], deciding: bool) -> Value:
    """Of `or`, which one true value decides, or of `and`, which one false value decides."""
    truths = [truth_of(value) for value in values]
    if deciding in truths or None not in truths:
        return just(deciding if deciding in truths else not deciding)
    return BY_MOMENT if Kind.BY_MOMENT in any_of(values) else derived(*any_of(values))


def _as_compiled(item: Item) -> Item:
    if isinstance(item, Text):
        return name_code(item.text)
    return -1 if isinstance(item, Missing) and item.is_bare else item


def _compared(left: Item, comparison: type[ast.cmpop], right: Item) -> Value:
    compare, one, other = (_EQUALITIES | _ORDERS).get(comparison), _as_compiled(left), _as_compiled(right)
    has_missing = isinstance(left, Missing) or isinstance(right, Missing)
    if not (compare and isinstance(one, int | float) and isinstance(other, int | float)):
        return BY_MOMENT if has_missing or Kind.BY_MOMENT in (left, right) else ANYTHING
    # `now.number < 0` asks whether there is a number, but `now.number < 3` takes the -1 for one.
    is_misread = has_missing and comparison in _ORDERS and compare(one, other) and max(one, other) > 0
    return derived(left, right) if is_misread else just(compare(one, other))


def compared(left: Value, comparison: ast.cmpop, right: Value) -> Value:
    if not isinstance(comparison, ast.In | ast.NotIn):
        return any_of(_compared(one, type(comparison), other) for one, other in product(left, right))
    groups = (each if isinstance(each, tuple) else (derived(each),) for each in right)
    among = any_of(joined([compared(left, ast.Eq(), item) for item in group], True) for group in groups)
    return among if isinstance(comparison, ast.In) else negated(among)
