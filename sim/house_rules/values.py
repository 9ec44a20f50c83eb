"""What can be known of a value in a rule's code without running it. A `Value` is the set of things that it may be."""

import ast
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product
from typing import Any

Value = frozenset[Any]  # of numbers, tuples of values, functions' definitions and the classes below


class Kind(Enum):
    ANYTHING = auto()
    BY_MOMENT = auto()  # unknown too, but it may be the rule's way of telling its moments apart
    NOW = auto()
    PARAMS = auto()


ANYTHING, BY_MOMENT = frozenset({Kind.ANYTHING}), frozenset({Kind.BY_MOMENT})


@dataclass(frozen=True)
class Text:
    text: str
    line: int
    parameter: str = ""  # that it is the value of

    @property
    def key(self) -> str:
        """Texts are the same in any letter case, as for `name_code`."""
        return self.text.strip().casefold()


@dataclass(frozen=True)
class Missing:
    """The -1 of a field that the moment lacks, or something that was worked out from it."""

    field: str
    line: int
    is_bare: bool = True


_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def just(item: Any) -> Value:
    return frozenset({item})


def any_of(values: Iterable[Value]) -> Value:
    return frozenset().union(*values)


def items_of(value: Value) -> Value:
    """What a loop over it may give."""
    return any_of(any_of(each) if isinstance(each, tuple) else derived([just(each)]) for each in value)


def derived(values: Iterable[Value]) -> Value:
    """The result of a sum or a call that is not followed."""
    items = any_of(values)
    if missing := {Missing(each.field, each.line, False) for each in items if isinstance(each, Missing)}:
        return frozenset(missing)
    return BY_MOMENT if items & {Kind.BY_MOMENT, Kind.NOW} else ANYTHING


def truth_of(value: Value) -> bool | None:
    """None if it may go either way."""
    truths = {bool(each) if isinstance(each, int | float) else None for each in value}
    return truths.pop() if len(truths) == 1 else None


def _compared(left: Any, comparison: ast.cmpop, right: Any) -> Any:
    compare = _COMPARISONS.get(type(comparison))
    missing = [each for each in (left, right) if isinstance(each, Missing)]
    if compare and isinstance(left, Text) and isinstance(right, Text):
        return compare(left.key, right.key)
    numbers = [-1 if isinstance(each, Missing) and each.is_bare else each for each in (left, right)]
    if compare and all(isinstance(each, int | float) for each in numbers):
        is_true = compare(*numbers)
        # `now.number < 0` asks whether there is a number, but `now.number < 3` takes the -1 for one.
        if missing and is_true and compare not in (operator.eq, operator.ne) and max(numbers) > 0:
            return Missing(missing[0].field, missing[0].line, False)
        return is_true
    return Kind.BY_MOMENT if missing or Kind.BY_MOMENT in (left, right) else Kind.ANYTHING


def compared(left: Value, comparison: ast.cmpop, right: Value) -> Value:
    if not isinstance(comparison, ast.In | ast.NotIn):
        return frozenset(_compared(one, comparison, other) for one, other in product(left, right))
    among = any_of(
        joined([compared(left, ast.Eq(), item) for item in each], True)
        if isinstance(each, tuple)
        else compared(left, ast.Eq(), derived([just(each)]))
        for each in right
    )
    return among if isinstance(comparison, ast.In) else negated(among)


def negated(value: Value) -> Value:
    return any_of(just(not each) if isinstance(each, int | float) else derived([just(each)]) for each in value)


def joined(values: list[Value], deciding: bool) -> Value:
    """Of `or`, which one true value decides, or of `and`, which one false value decides."""
    truths = [truth_of(value) for value in values]
    if deciding in truths:
        return just(deciding)
    if None not in truths:
        return just(not deciding)
    return BY_MOMENT if Kind.BY_MOMENT in any_of(values) else derived(values)
