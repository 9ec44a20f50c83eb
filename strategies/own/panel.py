"""Measure a learned player against others that never change, and say how far it can be trusted."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from sim.games.own.cells import Event
from sim.games.own.schema import OwnRules
from sim.jit.translating.workspace import word_code
from sim.matches.match import Match
from sim.matches.own_events import OwnEvents
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from strategies.own.training import Seating

_FEWEST_GAMES, _MOST_GAMES = 16, 40_000
_WATCHED_GAMES, _SELDOM = 500, 0.01  # the second in uses a game


class Mean(NamedTuple):
    value: float
    error: float
    par: float = 0.0  # the mean result of all the seats in those games

    @property
    def edge(self) -> "Mean":
        return Mean(self.value - self.par, self.error)

    def minus(self, other: "Mean") -> "Mean":
        return Mean(self.value - other.value, math.hypot(self.error, other.error))

    def as_range(self) -> dict[str, float]:
        """Of 95%."""
        return {
            "value": self.value,
            "low": self.value - 1.96 * self.error,
            "high": self.value + 1.96 * self.error,
            "par": self.par,
        }


def games_within(work: float, work_a_game: float, players: int) -> int:
    """A whole number of rounds of the seats."""
    return -(-int(min(max(work / work_a_game, _FEWEST_GAMES), _MOST_GAMES)) // players) * players


def mean_result(rules: OwnRules, player: Strategy, rival: Strategy | None, games: int, threads: int) -> Mean:
    """Of the player's team among the rival's, in each seat in turn. The deals are always the same."""
    halves = [Seating(rules, player, None if rules.is_cooperative else rival, seed) for seed in (1, 2)]
    with ThreadPoolExecutor(min(threads, 2)) as pool:
        list(pool.map(lambda seating: seating.play(games), halves))
    means, deviations = zip(*(seating.results for seating in halves), strict=True)
    spread = math.sqrt(sum(each**2 for each in deviations) / 2 + (means[0] - means[1]) ** 2 / 4)
    par = sum(seating.table.all_results for seating in halves) / (2 * games * rules.players)
    # A few games that all end alike show no spread, but prove little.
    return Mean(sum(means) / 2, max(spread / math.sqrt(2 * games), 0.5 / games), par)


def is_clearly_worse(changes: Sequence[Mean]) -> bool:
    """Of one player's results less another's, against each member of a panel. The better measured count for more."""
    weights = [each.error**-2 for each in changes]
    pooled = sum(weight * each.value for weight, each in zip(weights, changes, strict=True)) / sum(weights)
    return pooled < -2 / math.sqrt(sum(weights)) or any(each.value < -4 * each.error - 0.05 for each in changes)


def _uses(rules: OwnRules, player: Strategy, games: int) -> dict[str, float]:
    log: Any = OwnEvents(Simulator(Match(rules, [player], 1)))
    codes = np.concatenate([chunk.events["numbers"][:, 0].copy() for chunk in log.logged(range(games), [Event.MOVED])])
    return {move.name: (codes == word_code(move.name)).sum() / games for move in log.state.built.layout.moves}


def unused_moves(rules: OwnRules, player: Strategy, random: Strategy, games: int) -> list[str]:
    """Those that it hardly ever makes, though they come up."""
    own, chance = (_uses(rules, each, min(games, _WATCHED_GAMES)) for each in (player, random))
    return [name for name in own if own[name] < _SELDOM and chance[name] > 10 * _SELDOM]
