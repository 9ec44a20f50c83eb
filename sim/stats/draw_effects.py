"""What drawing a card does to a player's result. docs/statistics.md gives the reasons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.stats.estimates import Estimate, Ratio, around

_FEWEST_TOGETHER = 100  # players who drew both cards of a pair


class Draws(NamedTuple):
    """One entry for each card that came to a seat by chance."""

    seats: np.ndarray  # game * players + seat
    sources: np.ndarray  # Draws from one source have the same chances.
    cards: np.ndarray


def _counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)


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
        self._drawn = _counts(draws.seats, draws.cards, (seats, kinds))
        self._surplus = self._drawn - _counts(draws.seats, draws.sources, (seats, sources)) @ chances
        self._results = (results - results.mean(axis=0)).reshape(-1, 1)
        self.times = self._drawn.mean(axis=0, dtype=float)  # that a player draws each card in a game

    def _slope(self, results: np.ndarray, surplus: np.ndarray) -> Ratio:
        """The seats of a game are not independent, so they are summed first."""
        shape = self._games, self._players
        products, squares = (results * surplus).reshape(shape), np.square(surplus, dtype=float).reshape(shape)
        return Ratio(products.sum(axis=1), squares.sum(axis=1), self._games)

    def of(self, card: int) -> Ratio:
        """Of one copy, in place of the cards that might have come instead."""
        return self._slope(self._results[:, 0], self._surplus[:, card])

    def pairs(self, alpha: float) -> Iterator[tuple[int, int, Estimate]]:
        """What each two cards add together, beyond what they add apart. All the ranges hold at once."""
        surplus = self._surplus.astype(float)
        squares = surplus.T @ surplus
        left = self._results - surplus @ np.linalg.lstsq(squares, surplus.T @ self._results, rcond=1e-6)[0]
        held = (self._drawn > 0).astype(np.float32)
        sizes = np.square(surplus).T @ np.square(surplus)
        effects = (left * surplus).T @ surplus / np.maximum(sizes, 1e-9)
        errors = np.sqrt(np.square(left * surplus).T @ np.square(surplus)) / np.maximum(sizes, 1e-9)
        tried = np.argwhere(np.triu(held.T @ held >= _FEWEST_TOGETHER, 1))
        for first, second in tried:
            # That error takes the seats as independent, so it only picks those worth working out properly.
            if effects[first, second] > 2 * errors[first, second]:
                slope = self._slope(left[:, 0], surplus[:, first] * surplus[:, second])
                yield first, second, around(slope.value, slope.error, alpha / len(tried), self._games)
