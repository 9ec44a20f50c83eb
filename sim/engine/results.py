"""The outcome of a finished game, for Python."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.common.words import listed

WON, DREW, LOST = "won", "drew", "lost"


class Results(NamedTuple):
    """By seat."""

    results: tuple[str, ...]
    places: tuple[int, ...]  # from 1
    scores: tuple[int, ...] | None

    def seats_that(self, result: str) -> list[int]:
        return [seat for seat, own in enumerate(self.results) if own == result]

    @property
    def winner(self) -> int | None:
        """The seat that won alone."""
        return self.results.index(WON) if self.results.count(WON) == 1 else None

    def in_words(self, names: Sequence[str]) -> str:
        """Given what to call each seat."""
        if self.winner is not None:
            return f"{names[self.winner]} wins"
        for result, verb in ((WON, "share the win"), (DREW, "draw")):
            if seats := self.seats_that(result):
                return f"{listed(names[seat] for seat in seats)} {verb if seats[1:] else 'draws'}"
        return "nobody wins"
