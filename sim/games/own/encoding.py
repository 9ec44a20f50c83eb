"""A designer's game as numbers, for PettingZoo."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from sim.engine.encoding import Encoding
from sim.engine.words import Data
from sim.games.own.cards import Card, all_cards
from sim.games.own.cells import MOST_OPTIONS
from sim.games.own.choosing import QUESTION, SECRET_QUESTION
from sim.games.own.fields import Number
from sim.games.own.piles import Pile
from sim.games.own.words import UNKNOWN, OwnViews, as_data, is_seat
from sim.jit.translating.values import FLAG, MAYBE, Group, Scalar, Value


def _leaves_of(data: Any, depth: int) -> Iterator[Any]:
    if not depth:
        yield data
    for each in (data.values() if isinstance(data, dict) else data) if depth else ():
        yield from _leaves_of(each, depth - 1)


class OwnEncoding(Encoding):
    """An action is always the same move with the same choices, if all that those can be is known beforehand.

    Other options, such as a number from a function, take the numbers after those, in the order of the offer.
    """

    views: OwnViews

    def __init__(self, views: OwnViews) -> None:
        super().__init__(views)
        self._numbers: dict[str, int] = {}
        self._has_others = False
        moves = {move.name: move for move in views.layout.moves}
        for key, shape in views.layout.shapes.items():
            pairs = zip(moves[key].domains, shape.parts, strict=True) if key in moves else [(None, shape)]
            domains = [domain(views.m) if domain else self._all_of(part) for domain, part in pairs]
            if None in domains or math.prod(len(each or ()) for each in domains) > MOST_OPTIONS:
                self._has_others = True
                continue
            for values in product(*domains):  # type: ignore[arg-type]
                self._numbers.setdefault(repr((key, as_data(values))), len(self._numbers))

    def _all_of(self, shape: Value) -> list[Any] | None:
        if isinstance(shape, Group) and shape.tag == MAYBE:
            inner = self._all_of(shape.parts[1])
            return inner and [*inner, None]
        if isinstance(shape, Group) and isinstance(shape.tag, type) and issubclass(shape.tag, Card):
            return all_cards(self.views.m)
        if isinstance(shape, Scalar) and shape.kind == FLAG:
            return [True, False]
        return list(range(self.rules.players)) if is_seat(shape) else None

    def action_count(self) -> int:
        return len(self._numbers) + (MOST_OPTIONS if self._has_others else 0)

    def actions(self) -> list[int]:
        options = self.views.words.options()
        keys = (
            repr(
                (
                    (SECRET_QUESTION if each.is_secret else QUESTION if each.is_answer else "") + each.name,
                    as_data(each.values),
                )
            )
            for each in options
        )
        return [self._numbers.get(key, len(self._numbers) + index) for index, key in enumerate(keys)]

    def _of_a_leaf(self, field: Any, value: Any) -> list[float]:
        if isinstance(field, Pile):
            names = [*self.rules.cards, UNKNOWN]
            return [*map(value.count, names), *(value[-1:] == [name] for name in names)]
        if isinstance(field, Number):
            return [0, 1] if value == UNKNOWN else [value, 0]
        low, high = field.bounds(self.views.m)
        return [as_data(field.decoded(self.views.m, number)) == value for number in range(low, high + 1)]

    def observation(self, view: Data) -> list[float]:
        """A pile is its count of each card and its top card. All but numbers are a flag for each thing they can be."""
        numbers: list[float] = []
        for name, field in self.views.fields().items():
            depth, level = 0, field
            while level is not field.innermost:
                depth, level = depth + 1 + hasattr(level, "width"), level.item
            numbers += [number for value in _leaves_of(view[name], depth) for number in self._of_a_leaf(level, value)]
        order = self.views.order()
        seats = range(self.rules.players)
        return [
            *numbers,
            *(seat == order["active"] for seat in seats),
            order["direction"],
            *order["skips"],
            *(seat in order["out"] for seat in seats),
        ]

    def lines(self, view: Data) -> list[str]:
        return self.views.lines(view)
