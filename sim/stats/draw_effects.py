"""What drawing a card does to a player's result. docs/reference/statistics.md gives the reasons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.stats.estimates import Estimate, Ratio

_MOST_PAIRS, _NEGLIGIBLE = 8, 1e-9
_FEWEST_DRAWS = 10
_AT_ONCE = 500_000  # draws. There are millions, and the tables are tens of MB each, so few copies are made of either.
_FEWEST_TOGETHER = 100  # players who drew both cards of a pair


class Draws(NamedTuple):
    """One entry for each card that came to a seat by chance."""

    seats: np.ndarray  # game * players + seat
    sources: np.ndarray  # Draws from one source have the same chances.
    cards: np.ndarray

    def compact(self) -> "Draws":
        return Draws(*(each.astype(np.min_scalar_type(each.max(initial=0))) for each in self))


def _counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    counts = np.zeros(shape)
    for first in range(0, len(rows), _AT_ONCE):
        cells = rows[first : first + _AT_ONCE].astype(np.intp) * shape[1] + columns[first : first + _AT_ONCE]
        np.add.at(counts.reshape(-1), cells, 1.0)
    return counts


def _products(columns: np.ndarray) -> np.ndarray:
    return columns.T @ columns


class DrawEffects:
    """Each seat's result against its surplus of each card: the copies that it drew, less those due for so many draws.

    The surplus is luck alone. A plain count is not, as whoever lasts longer or has more turns draws more of everything.
    """

    def __init__(self, draws: Draws, results: np.ndarray, kinds: int) -> None:
        """`results` has a row for each game and a column for each seat."""
        self._games, self._players = results.shape
        seats, sources = results.size, int(draws.sources.max(initial=0)) + 1
        by_source = _counts(draws.sources, draws.cards, (sources, kinds))
        chances = by_source / np.maximum(by_source.sum(axis=1, keepdims=True), 1)
        self._surplus = _counts(draws.seats, draws.cards, (seats, kinds))
        self._is_held = self._surplus > 0
        self.times = self._surplus.mean(axis=0)  # that a player draws each card in a game
        self._surplus -= _counts(draws.seats, draws.sources, (seats, sources)) @ chances
        self._results = (results - results.mean(axis=0)).reshape(-1, 1)
        self.is_by_luck = np.square(self._surplus).sum(axis=0) > _FEWEST_DRAWS  # whether enough of it is, to judge it

    def _by_game(self, values: np.ndarray) -> np.ndarray:
        """The seats of a game are not independent, so they are summed first."""
        return values.reshape(self._games, self._players, *values.shape[1:]).sum(axis=1)

    def of(self, kinds: list[int]) -> list[tuple[float, float]]:
        """For each of these cards, what one copy is worth beside the middle half of them, and its standard error.

        All are fitted together, or beside one very strong card the commoner ones would seem the weaker.
        """
        weights = self._surplus @ np.linalg.pinv(self._surplus.T @ self._surplus, rcond=_NEGLIGIBLE, hermitian=True)
        slopes = weights.T @ self._results
        left, order = self._results - self._surplus @ slopes, np.argsort(slopes[kinds, 0], kind="stable")
        middle = np.array(kinds, int)[order[len(kinds) // 4 : len(kinds) - len(kinds) // 4]]
        weights -= weights[:, middle].mean(axis=1, keepdims=True)
        weights *= left
        errors = np.sqrt(np.square(self._by_game(weights)).sum(axis=0))[kinds]
        return list(zip(slopes[kinds, 0] - slopes[middle, 0].mean(), errors, strict=True))

    def pairs(self, alpha: float) -> Iterator[tuple[int, int, Estimate]]:
        """What two cards add together, beyond what they add apart. The clearest come first, while they are beyond luck.

        Each is allowed for before the next is looked for: to have two cards is to lack others, which links the pairs.
        """
        surplus = terms = self._surplus
        sizes = np.maximum(_products(np.square(surplus)), 1e-9)
        is_open = np.triu(_products(self._is_held.astype(float)) >= _FEWEST_TOGETHER, 1)
        risk = alpha / max(is_open.sum(), 1)
        for _ in range(min(is_open.sum(), _MOST_PAIRS)):
            left = (
                self._results - terms @ np.linalg.lstsq(terms.T @ terms, terms.T @ self._results, rcond=_NEGLIGIBLE)[0]
            )
            clearness = np.abs((left * surplus).T @ surplus) / np.sqrt(sizes)
            first, second = map(int, np.unravel_index(np.where(is_open, clearness, -1).argmax(), sizes.shape))
            both = surplus[:, first] * surplus[:, second]
            both -= both.mean()
            extra = Ratio(self._by_game(left[:, 0] * both), self._by_game(both**2), self._games).estimate(risk)
            if not extra.excludes_zero:
                return
            yield first, second, extra
            terms, is_open[first, second] = np.column_stack([terms, both]), False
