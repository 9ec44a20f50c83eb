"""A game's settings: the numbers, flags and words that a study may change."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from sim.games.own.cells import MOST_NUMBER, GameCells
from sim.jit.translating.workspace import Slip, address, load_fraction, word_of

Values = Mapping[str, Any]


def _operator(apply: Callable[[Any, Any], Any], is_reversed: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: "Amount", other: Any) -> "Amount":
        first, second = (other, self) if is_reversed else (self, other)
        return Amount(lambda values: apply(value_of(first, values), value_of(second, values)))

    return method


class Amount:
    """A sum of settings in the class itself, as in Number(high=goal + 6). It follows them."""

    at = 0  # its cell

    def __init__(self, work_out: Callable[[Values], Any]) -> None:
        self.work_out = work_out

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, True)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _operator(operator.floordiv, True)

    def __get__(self, s: Any, owner: type) -> Any:
        return self if s is None else s._m[self.at]

    def __neg__(self) -> "Amount":
        return 0 - self

    def __index__(self) -> int:
        raise Slip(
            "A setting can change, so here it can only be added, subtracted, multiplied or divided with //. "
            "Put the rest in a function, as in lambda s: range(s.goal)."
        )

    __bool__ = __index__


def value_of(amount: Any, values: Values) -> Any:
    return amount.work_out(values) if isinstance(amount, Amount) else amount


def amount_in(m: GameCells, amount: Any) -> int:
    return m[amount.at] if isinstance(amount, Amount) else amount


class Setting(Amount):
    """Setting(100), Setting(4, low=2, high=6), Setting(False), or Setting("easy", "hard") for one of some words."""

    name = ""

    def __init__(self, default: Any, *others: Any, low: Any = None, high: Any = None, about: str = "") -> None:
        super().__init__(lambda values: values[self.name])
        self.default, self.about, self.choices = default, about, (default, *others) if isinstance(default, str) else ()
        if not self.choices and len(others) == 2:
            (low, high), others = others, ()
        if not isinstance(default, int | float | str) or not all(isinstance(e, str) for e in self.choices or others):
            raise Slip('Write Setting(4, low=2, high=6), Setting(False) or, for some words, Setting("easy", "hard").')
        self.is_flag, self.is_fraction = isinstance(default, bool), isinstance(default, float)
        self.low = (0 if self.choices or default >= 0 else -MOST_NUMBER) if low is None else low  # type: ignore[operator]
        self.high = MOST_NUMBER if high is None else high
        if not isinstance(default, str) and not -MOST_NUMBER <= self.low <= default <= self.high <= MOST_NUMBER:
            raise Slip(f"A setting must lie from its low to its high, and within {MOST_NUMBER:,} of 0.")

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.word_kind = name, f"rules.{name}"
        self.why_fixed = f"{name} is a setting, and no move can change it. If it is to change, write {name} = Number()."

    def __get__(self, s: Any, owner: type) -> Any:
        if s is None:
            return self
        if self.choices:
            return word_of(s._m[self.at], self.word_kind)
        if self.is_fraction:
            return load_fraction(address(s._m, self.at))
        return s._m[self.at] != 0 if self.is_flag else s._m[self.at]

    def __set__(self, s: Any, value: Any) -> None:
        raise Slip(self.why_fixed)
