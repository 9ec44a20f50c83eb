"""Who sits where in the games of a block."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import factorial, prod

MAX_SEATINGS = 24


def _distinct_orders(lineup: Sequence[Hashable], places: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    if not places:
        yield ()
    firsts = {lineup[place]: place for place in reversed(places)}
    for first in sorted(firsts.values()):
        for rest in _distinct_orders(lineup, tuple(place for place in places if place != first)):
            yield (first, *rest)


def seatings(lineup: Sequence[Hashable], fixed: bool) -> tuple[list[tuple[int, ...]], bool]:
    """Each seating as seat -> place in the line-up, and whether every block first shuffles the places."""
    places = tuple(range(len(lineup)))
    if fixed:
        return [places], False
    if factorial(len(lineup)) // prod(map(factorial, Counter(lineup).values())) <= MAX_SEATINGS:
        return list(_distinct_orders(lineup, places)), False
    return [places[turn:] + places[:turn] for turn in places], True
