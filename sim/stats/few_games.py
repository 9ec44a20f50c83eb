"""An exact test of a few real games against many simulated ones.

Each game earns whole marks: 1 if a seat won, say, or its rank among the simulated games. The test is of their sum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RANKS = 200


class Group(NamedTuple):
    """Real games that are held against the same simulated ones."""

    counts: np.ndarray  # mark -> simulated games
    games: int


class Spread:
    """Of a whole number, such as the rounds, in the simulated games."""

    def __init__(self, values: np.ndarray, counts: np.ndarray | None = None) -> None:
        self.values, where = np.unique(values, return_inverse=True)
        self.counts = np.bincount(where, counts)
        self._below = np.concatenate([[0], np.cumsum(self.counts)]) / self.counts.sum()

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    def marks(self, values: Sequence[float] | np.ndarray) -> np.ndarray:
        """Equal values share the middle of their ranks."""
        low, high = (self._below[np.searchsorted(self.values, values, side)] for side in ("left", "right"))
        return np.rint(_RANKS * (low + high) / 2).astype(int)

    def mean_mark(self, stretch: float) -> float:
        """If every value were so many times as large. It stays whole, or a hair's stretch would break every tie."""
        whole, part = np.divmod(self.values * stretch, 1)
        return float(np.average((1 - part) * self.marks(whole) + part * self.marks(whole + 1), weights=self.counts))

    def group(self, games: int) -> Group:
        return Group(np.bincount(self.marks(self.values), self.counts, _RANKS + 1), games)

    def quantiles(self, shares: Sequence[float]) -> list[float]:
        return self.values[np.searchsorted(self._below[1:], shares)].tolist()


def yes_or_no(yes: float, of: float, games: int) -> Group:
    """Half a game is added to each side, since what never came up in the simulation may still be possible."""
    return Group(np.array([of - yes, yes]) + 0.5, games)


class SumOfMarks:
    """How it would fall out, if the real games were like the simulated ones."""

    def __init__(self, groups: Sequence[Group]) -> None:
        size = 1 + sum((len(group.counts) - 1) * group.games for group in groups)
        padded = 1 << size.bit_length()
        waves = [np.fft.rfft(group.counts / group.counts.sum(), padded) ** group.games for group in groups]
        self.chances = np.fft.irfft(np.prod(waves, axis=0), padded)[:size].clip(0)
        self.mean = float(self.chances @ np.arange(size))
        self._deviation = float(self.chances @ (np.arange(size) - self.mean) ** 2) ** 0.5
        # The simulated games are a sample too, which matters when they are not many more than the real ones.
        self._widening = (1 + max(group.games / group.counts.sum() for group in groups)) ** 0.5

    def chance(self, marks: float) -> float:
        """Twice that of a sum so far out on its side."""
        at = round(self.mean + (marks - self.mean) / self._widening)
        return float(min(2 * self.chances[: at + 1].sum(), 2 * self.chances[at:].sum(), 1))

    def distance(self, marks: float) -> float:
        """In standard deviations. One mark is the least of those, as a game of fixed length has none."""
        return (marks - self.mean) / max(self._deviation, 1)
