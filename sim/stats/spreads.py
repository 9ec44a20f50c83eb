"""How often each whole number came up, in bounded room, and the percentiles that follow."""

import functools
import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from scipy.special import betainc

from sim.stats.estimates import ALPHA, UNKNOWN, Estimate, unpaired

Tally = Counter[int]  # a number -> how often
_EXACT_BELOW = 10_000  # Larger numbers keep four figures, so that a tally cannot grow with the run.
_LONGER = _EXACT_BELOW * 10 ** np.arange(10, dtype=np.int64)
_MOST_BARS, _TAIL = 40, 0.001


def _rounded_up(values: np.ndarray) -> np.ndarray:
    step = 10 ** np.searchsorted(_LONGER, np.abs(values), side="right").astype(np.int64)
    return -(-values // step) * step


def tally_of(values: np.ndarray) -> Tally:
    values = values.ravel().astype(np.int64)
    if len(values) and np.abs(values).max() < _EXACT_BELOW:  # Counting is far quicker than sorting.
        times = np.bincount(values + _EXACT_BELOW)
        seen = np.flatnonzero(times)
        return Counter(dict(zip((seen - _EXACT_BELOW).tolist(), times[seen].tolist(), strict=True)))
    seen, times = np.unique(_rounded_up(values), return_counts=True)
    return Counter(dict(zip(seen.tolist(), times.tolist(), strict=True)))


def _in_order(tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    values, times = np.array(sorted(tally.items()), np.int64).T
    return values, times


def _at(values: np.ndarray, times: np.ndarray, share: float) -> int:
    running = np.cumsum(times)
    wanted = math.ceil(share * running[-1] * (1 - 1e-12))  # 0.07 * 100 is a little over 7.
    return int(values[np.searchsorted(running, wanted)])


@functools.lru_cache(maxsize=256)
def _ranks(tries: int, share: float, alpha: float) -> tuple[int, int]:
    """Of so many values in order, from 1, two that enclose the percentile. By the binomial, as its tail is skewed."""

    def at_most(count: int) -> float:
        return float(betainc(tries - count, count + 1, 1 - share))

    counts = range(tries)
    return bisect_left(counts, alpha / 2, key=at_most), bisect_left(counts, 1 - alpha / 2, key=at_most) + 1


@dataclass(frozen=True)
class Percentile:
    """The least number that a share of a tally does not exceed."""

    tally: Tally
    share: float
    tries: int  # that are independent. Counting a whole block as one errs on the wide side.
    risk_share: float = 1  # as of a Ratio

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        if not self.tally:
            return UNKNOWN
        at = functools.partial(_at, *_in_order(self.tally))
        first, last = _ranks(self.tries, self.share, alpha * self.risk_share)
        # The low end is the least that rounds up to it. With few games, the truth may lie beyond them all.
        low = 1 - int(_rounded_up(np.array(1 - at(first / self.tries)))) if first else -math.inf
        high = at(last / self.tries) if last <= self.tries else math.inf
        return Estimate(float(at(self.share)), float(low), float(high))

    def minus(self, baseline: "Percentile", alpha: float = ALPHA) -> Estimate:
        return unpaired(self.estimate(alpha / 2), baseline.estimate(alpha / 2))


class Bars(TypedDict):
    """A tally as a chart shows it, without the thousandth at either end."""

    first: int  # the least number in the first bar
    step: int  # from one bar to the next
    unit: int  # that the numbers go up in
    shares: list[float]
    least: int
    most: int


def bars_of(tally: Tally) -> Bars:
    values, times = _in_order(tally)
    first, last = _at(values, times, _TAIL), _at(values, times, 1 - _TAIL)
    shown = (first <= values) & (values <= last)
    # Scores that go in tens need bars that do, or some would hold more of them than others.
    unit = int(np.gcd.reduce(values[shown] - first)) or 1
    step = unit * -(-((last - first) // unit + 1) // _MOST_BARS)
    shares = np.bincount((values[shown] - first) // step, times[shown]) / times.sum()
    return Bars(first=first, step=step, unit=unit, shares=shares.tolist(), least=int(values[0]), most=int(values[-1]))
