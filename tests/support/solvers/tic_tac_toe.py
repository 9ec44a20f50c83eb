"""Tic-tac-toe, on squares numbered from 0 to 8 in reading order."""

from fractions import Fraction
from functools import cache

_LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]


@cache
def at_random(mine: frozenset[int] = frozenset(), theirs: frozenset[int] = frozenset()) -> tuple[Fraction, Fraction]:
    """The chances that the mover wins, and that it loses."""
    if any(line <= theirs for line in _LINES):
        return Fraction(0), Fraction(1)
    after = [at_random(theirs, mine | {square}) for square in set(range(9)) - mine - theirs]
    if not after:
        return Fraction(0), Fraction(0)
    losses, wins = zip(*after, strict=True)
    return sum(wins) / len(after), sum(losses) / len(after)
