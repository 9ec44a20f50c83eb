"""Snakes and Ladders as a Markov chain. The players never meet, so one token's chain settles any number."""

import numpy as np

_FROM = 1, 4, 9, 21, 28, 36, 51, 71, 80, 16, 47, 49, 56, 62, 64, 87, 93, 95, 98
_TO = 38, 14, 31, 42, 84, 44, 67, 91, 100, 6, 26, 11, 53, 19, 60, 24, 73, 75, 78
_ROUNDS = 2000  # A token is still going after these with a chance below 1e-30.


def _still_going() -> np.ndarray:
    """The chance that a token is not home after 0, 1, 2, … throws."""
    jumps, step = dict(zip(_FROM, _TO, strict=True)), np.zeros((101, 101))
    for square in range(100):
        for end in range(square + 1, square + 7):
            step[square, square if end > 100 else jumps.get(end, end)] += 1 / 6
    where, going = np.eye(101)[0], []
    for _ in range(_ROUNDS):
        going.append(where[:100].sum())
        where = where @ step
    return np.array(going)


def solve(players: int) -> tuple[list[float], float]:
    """Each seat's chance of winning, and the mean number of turns."""
    going = _still_going()
    before, after = going[:-1], going[1:]
    ends = np.array([after**seat * (before - after) * before ** (players - 1 - seat) for seat in range(players)])
    in_order = ends.T.ravel()
    return ends.sum(axis=1).tolist(), float(in_order @ np.arange(1, len(in_order) + 1))
