"""The symmetric equilibrium of a table of payoffs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from scipy.optimize import minimize

Opponents = tuple[int, ...]  # strategies by number, sorted
_NEGLIGIBLE_SHARE, _EXACT = 0.005, 1e-4


def opponent_sets(strategies: Sequence[int], players: int) -> list[Opponents]:
    return list(combinations_with_replacement(strategies, players - 1))


def chance_of(opponents: Opponents, mix: Sequence[float] | np.ndarray) -> float:
    """The chance of meeting these opponents when each picks from the mix on its own."""
    orders = factorial(len(opponents)) // prod(map(factorial, Counter(opponents).values()))
    return orders * prod(mix[strategy] for strategy in opponents)


def equilibrium(payoffs: Mapping[Opponents, Sequence[float]]) -> np.ndarray:
    """The mix that no strategy beats when all opponents play it. `payoffs[opponents][s]` is what s gets.

    There may be several. This is the one that play drifts towards from an even mix, if that can be found.
    """
    members, table = np.array(list(payoffs)), np.array(list(payoffs.values()))
    count = table.shape[1]
    orders = np.array([chance_of(opponents, np.ones(count)) for opponents in payoffs])
    table = table / (np.ptp(table) or 1)

    def gains(mix: np.ndarray) -> np.ndarray:
        earned = (orders * mix[members].prod(axis=1)) @ table
        return earned - earned @ mix

    def settle(start: np.ndarray) -> np.ndarray:
        found = minimize(
            lambda mix: 1e4 * np.square(np.maximum(gains(mix), 0)).sum(),
            start,
            method="SLSQP",
            bounds=[(0, 1)] * count,
            constraints={"type": "eq", "fun": lambda mix: mix.sum() - 1},
            options={"ftol": 1e-14, "maxiter": 300},
        ).x
        found[found < _NEGLIGIBLE_SHARE] = 0
        return found / found.sum()

    # Play that beats itself in a circle never settles, but its average does.
    mix, average, rounds = np.full(count, 1 / count), np.zeros(count), 4000
    for turn in range(rounds):
        mix = mix * np.exp(gains(mix))
        mix /= mix.sum()
        average += mix * (turn >= rounds // 2) / (rounds // 2)
    found = []
    for start in (average, *np.eye(count), *np.random.default_rng(0).dirichlet(np.ones(count), 20)):
        found.append(settle(start))
        if gains(found[-1]).max() < _EXACT:
            break
    return min(found, key=lambda mix: gains(mix).max())
