"""Strategies' win rates over many line-ups: all of them, or a sample."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random

import numpy as np
import pandas as pd

from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, UNSEEN, Estimate, Ratio, around
from sim.studies.comparing.equilibrium import chance_of, opponent_sets

Lineup = tuple[int, ...]  # strategies by number, sorted
Weights = Mapping[Lineup, Mapping[int, float]]  # how much each strategy's rate in a line-up counts


def joined(strategy: int, opponents: Sequence[int]) -> Lineup:
    return tuple(sorted((strategy, *opponents)))


def against_mix(mix: Sequence[float] | np.ndarray, players: int) -> Weights:
    """Weights that give each strategy's win rate when every opponent picks from the mix."""
    weights: dict[Lineup, dict[int, float]] = {}
    for opponents in opponent_sets(np.flatnonzero(mix).tolist(), players):
        for strategy in range(len(mix)):
            weights.setdefault(joined(strategy, opponents), {})[strategy] = chance_of(opponents, mix)
    return weights


def rates_in(lineup: Lineup, trial: Trial) -> dict[int, Ratio]:
    return dict(zip(dict.fromkeys(lineup), trial.totals.win_rates("strategy"), strict=True))


def balanced_sample(count: int, players: int, draws: int, seed: int) -> list[list[Lineup]]:
    """Random line-ups, each repeated with the strategies shifted round, so that all hold as many seats."""
    rng = Random(seed)
    drawn = [rng.choices(range(count), k=players) for _ in range(draws)]
    return [[tuple(sorted((each + shift) % count for each in lineup)) for shift in range(count)] for lineup in drawn]


def weights_of(sample: Sequence[Sequence[Lineup]]) -> Weights:
    weights: dict[Lineup, dict[int, float]] = {}
    for lineup in itertools.chain(*sample):
        shares = weights.setdefault(lineup, dict.fromkeys(lineup, 0.0))
        for strategy in lineup:
            shares[strategy] += 1 / (len(sample) * len(lineup))
    return weights


class FieldRates:
    """Weighted win rates over independent line-ups, with their covariance."""

    def __init__(self, weights: Weights, trials: Mapping[Lineup, Trial], count: int) -> None:
        self.rates, self._covariance = np.zeros(count), np.zeros((count, count))
        self._batches = sum(trials[lineup].totals.blocks for lineup in weights)
        for lineup, shares in weights.items():
            rates = rates_in(lineup, trials[lineup])
            members = list(shares)
            self.rates[members] += [shares[member] * rates[member].value for member in members]
            residuals = np.array([shares[member] * rates[member].residuals for member in members])
            self._covariance[np.ix_(members, members)] += residuals @ residuals.T / (1 - 1 / residuals.shape[1])
            for member in members if len(rates) > 1 else ():  # Alone at a table, it is sure to win at par.
                if rates[member].error < 1e-12:
                    self._covariance[member, member] += (shares[member] * UNSEEN / rates[member].trials.sum()) ** 2

    def _variance(self, contrast: np.ndarray) -> float:
        return max(contrast @ self._covariance @ contrast, 0)

    def estimate(self, contrast: np.ndarray, alpha: float = ALPHA) -> Estimate:
        return around(float(contrast @ self.rates), math.sqrt(self._variance(contrast)), alpha, self._batches)


def _strengths(seats: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """Fit wins[line-up, strategy] as shares in proportion to a strength for each seat held (Luce's model)."""
    strengths = np.ones(seats.shape[1])
    for _ in range(200):
        strengths = (wins.sum(axis=0) + 1e-6) / ((wins.sum(axis=1) + 1e-6) / (seats @ strengths) @ seats)
        strengths /= strengths.mean()
    return strengths


def _rates_by_strength(strengths: np.ndarray, players: int) -> np.ndarray:
    """The mean of own / (own + opponents) over all opponents, as an integral: 1 / x is that of exp(-t x)."""
    logs, step = np.linspace(-20, 40, 1201, retstep=True)
    decay = np.exp(-np.outer(np.exp(logs), strengths))
    return strengths * ((step * np.exp(logs) * decay.mean(axis=1) ** (players - 1)) @ decay)


class SampledFieldRates(FieldRates):
    """Whom a strategy happened to meet matters more than the luck of its games.

    So a simple model accounts for that over all line-ups, and the sample measures only how far the model is off.
    The intervals come from the spread between the draws, and hold whether or not the model fits.
    """

    def __init__(self, sample: Sequence[Sequence[Lineup]], trials: Mapping[Lineup, Trial], count: int) -> None:
        super().__init__(weights_of(sample), trials, count)
        lineups, players = list(itertools.chain(*sample)), len(sample[0][0])
        seats = np.array([np.bincount(lineup, minlength=count) for lineup in lineups])
        wins = np.zeros(seats.shape)
        for row, lineup in zip(wins, lineups, strict=True):
            for strategy, rate in rates_in(lineup, trials[lineup]).items():
                row[strategy] = rate.value * lineup.count(strategy)
        strengths, finished = _strengths(seats, wins), wins.sum(axis=1).mean()
        misses = wins - finished * seats * strengths / (seats @ strengths)[:, None]
        self._by_draw = misses.reshape(len(sample), count, count).sum(axis=1) / players
        self.rates = np.clip(finished * _rates_by_strength(strengths, players) + self._by_draw.mean(axis=0), 0, 1)
        self._batches = len(sample)

    def _variance(self, contrast: np.ndarray) -> float:
        return max(super()._variance(contrast), np.var(self._by_draw @ contrast, ddof=1) / self._batches)


def ranking(names: Sequence[str], rates: Sequence[Estimate], lead: Callable[[int, int], Estimate]) -> pd.DataFrame:
    """`lead` gives one strategy's win rate less another's, by their numbers."""
    order, rows = sorted(range(len(names)), key=lambda each: -rates[each].value), []
    for place, own in enumerate(order, 1):
        rate, low, high = rates[own]
        level = [names[other] for other in order if other != own and not lead(own, other).excludes_zero]
        rows.append((place, names[own], rate, max(low, 0.0), min(high, 1.0), level))
    return pd.DataFrame(rows, columns=["place", "name", "win_rate", "low", "high", "not_separated_from"])
