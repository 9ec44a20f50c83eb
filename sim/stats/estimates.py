"""Figures with intervals, from sums over independent batches of blocks. docs/reference/statistics.md says why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.special import stdtrit

ALPHA = 0.05
# What was not seen in n tries may still happen 3 times in n. That is about 2 standard errors of this size.
UNSEEN = 1.5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def reach(self) -> float:
        """The longer way from the value to an end."""
        return max(self.value - self.low, self.high - self.value)


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def critical(alpha: float, batches: float) -> float:
    """How many standard errors a two-sided interval reaches: Student's t, since small runs have few batches."""
    if batches <= 1:
        return math.inf
    return float(stdtrit(batches - 1, 1 - alpha / 2))


def around(value: float, error: float, alpha: float, batches: float) -> Estimate:
    reach = critical(alpha, batches) * error if batches > 1 else math.inf
    return Estimate(value, value - reach, value + reach)


def wilson(rate: float, trials: float, z: float) -> Estimate:
    if math.isinf(z):
        return Estimate(rate, 0.0, 1.0)
    pull = z * z / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    return Estimate(rate, min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate))


def _standard_error(residuals: np.ndarray) -> float:
    count = len(residuals)
    return math.sqrt(float(np.square(residuals).sum()) * count / (count - 1)) if count > 1 else math.inf


class Measure(Protocol):
    def estimate(self, alpha: float = ALPHA) -> Estimate: ...

    def minus(self, baseline: Self, alpha: float = ALPHA) -> Estimate:
        """The difference from the same measure in another trial, whose luck may be shared."""


def unpaired(after: Estimate, before: Estimate) -> Estimate:
    return Estimate(after.value - before.value, after.low - before.high, after.high - before.low)


@dataclass(frozen=True)
class Ratio:
    """Total amount over total trials: a win rate, or a mean over some of the games."""

    amounts: np.ndarray  # one a batch
    trials: np.ndarray
    blocks: int
    is_rate: bool = False
    risk_share: float = 1  # of any risk that is asked for, where a study might have stopped elsewhere; see looks.py

    @cached_property
    def value(self) -> float:
        total = self.trials.sum()
        return float(self.amounts.sum() / total) if total else math.nan

    @property
    def residuals(self) -> np.ndarray:
        return (self.amounts - self.value * self.trials) / max(self.trials.sum(), 1)

    @cached_property
    def error(self) -> float:
        return _standard_error(self.residuals)

    @cached_property
    def batches(self) -> int:
        return int(np.count_nonzero(self.trials))

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        rate, total, alpha = self.value, float(self.trials.sum()), alpha * self.risk_share
        if not total:
            return UNKNOWN
        if not self.is_rate:
            mean = around(rate, self._or_unseen(self.error), alpha, self.batches)
            return mean if self.amounts.any() else mean._replace(low=0.0)
        if 0 < rate < 1:
            # Blocks that all came out alike show no spread; allow for one win having gone otherwise.
            effective = rate * (1 - rate) / max(self.error, 1 / total) ** 2
        else:
            effective = min(self.blocks, total)
        return wilson(rate, effective, critical(alpha, self.batches))

    def _or_unseen(self, error: float) -> float:
        """Blocks that all came out alike show no spread, which is not to say that there is none."""
        if error > 1e-12 * max(abs(self.value), 1):
            return error
        blocks = max(min(self.blocks, self.trials.sum()), 1)
        return UNSEEN * max(self.error * math.sqrt(blocks), 1) / blocks

    def minus(self, baseline: "Ratio", alpha: float = ALPHA) -> Estimate:
        if self.blocks == baseline.blocks:
            error = self._or_unseen(_standard_error(self.residuals - baseline.residuals))
        else:
            error = math.hypot(self._or_unseen(self.error), baseline._or_unseen(baseline.error))
        alpha *= min(self.risk_share, baseline.risk_share)
        return around(self.value - baseline.value, error, alpha, min(self.batches, baseline.batches))


def rate_columns(rate: Ratio) -> dict[str, float]:
    value, low, high = rate.estimate()
    wins, held = int(rate.amounts.sum()), int(rate.trials.sum())
    return {"wins": wins, "held": held, "win_rate": value, "low": low, "high": high}


@dataclass(frozen=True)
class LargestGap:
    """The largest distance of any of several win rates from par."""

    rates: Sequence[Ratio]
    par: float
    unit: float = 1.0  # par, for a gap in equal shares

    def _sides(self, alpha: float) -> np.ndarray:
        """(value, low, high) of rate - par for each rate, then of par - rate. All hold at once."""
        above = np.array([rate.estimate(alpha / len(self.rates)) for rate in self.rates]) - self.par
        return np.vstack([above, -above[:, [0, 2, 1]]]) / self.unit

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        sides = self._sides(alpha)
        if np.isnan(sides).all():
            return UNKNOWN
        value, low, high = np.nanmax(sides, axis=0)
        return Estimate(float(value), max(0.0, float(low)), float(high))

    def _contenders(self, alpha: float) -> np.ndarray:
        sides = self._sides(alpha)
        return sides[:, 2] >= sides[:, 1].max()

    def minus(self, baseline: "LargestGap", alpha: float = ALPHA) -> Estimate:
        """Two bounds, each given half of the risk: one is tight for small changes, the other for large."""
        apart = unpaired(self.estimate(alpha / 4), baseline.estimate(alpha / 4))
        comparable = len(self.rates) == len(baseline.rates) and self.par == baseline.par
        if not comparable or any(math.isnan(rate.value) for rate in (*self.rates, *baseline.rates)):
            return apart
        # The largest gap changes by at least as much as the gap that was largest before, and by at most as
        # much as the one that is largest after. Noise hides which those are, so every contender counts.
        pairs = zip(self.rates, baseline.rates, strict=True)
        shifts = np.array([new.minus(old, alpha / 2 / len(self.rates)) for new, old in pairs])
        shifts = np.vstack([shifts, -shifts[:, [0, 2, 1]]]) / self.unit
        low = float(shifts[baseline._contenders(alpha / 4), 1].min())
        high = float(shifts[self._contenders(alpha / 4), 2].max())
        return Estimate(apart.value, max(low, apart.low) + 0.0, min(high, apart.high) + 0.0)


@dataclass(frozen=True)
class Quantile:
    """The length that a share of the finished games do not exceed."""

    lengths: np.ndarray  # turns -> games
    share: float
    mean: Ratio

    def _at(self, share: float) -> float:
        running = np.cumsum(self.lengths)
        return float(np.searchsorted(running, min(max(share * running[-1], 1), running[-1])))

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        games = int(self.lengths.sum())
        if not games:
            return UNKNOWN
        # Counting a whole block as one game errs on the wide side.
        error = math.sqrt(self.share * (1 - self.share) / min(self.mean.blocks, games))
        share, low, high = around(self.share, error, alpha * self.mean.risk_share, self.mean.batches)
        # With few games, the truth may lie beyond the shortest or the longest of them.
        return Estimate(self._at(share), self._at(low) if low > 0 else 0.0, self._at(high) if high < 1 else math.inf)

    def minus(self, baseline: "Quantile", alpha: float = ALPHA) -> Estimate:
        return unpaired(self.estimate(alpha / 2), baseline.estimate(alpha / 2))
