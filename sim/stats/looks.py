"""When a study may stop early: the looks that it takes at its games, and whether a question is still open at one.

Each look has a share of the risk, and the shares add up to 1. So the ranges of all the looks hold at once, and those
of the last one taken are honest whatever made it the last. docs/reference/statistics.md has the method.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from sim.stats.estimates import Estimate, critical
from sim.stats.judging import TOO_SMALL, outcome_of

Test = Callable[[Estimate], bool]  # of a range
FEWEST_TO_STOP = 300  # blocks. So far out in the tails, fewer would not be bell-shaped enough.
_LUCK = 2  # A question is given up only if luck of this many standard errors in the games left could not decide it.


class Look(NamedTuple):
    size: float  # in usual sizes
    risk_share: float

    def blocks(self, usual: int) -> int:
        return math.ceil(round(usual * self.size, 6))

    def _at_the_end(self, now: Estimate, alpha: float, luck: float) -> Estimate:
        """How near the present value the ends could come by the last look. They may pass it, and each other."""
        done, last = self.size / LAST.size, critical(alpha * LAST.risk_share, math.inf)
        scale = (last * math.sqrt(done) - luck * math.sqrt(1 - done)) / critical(alpha * self.risk_share, math.inf)
        return Estimate(now.value, *(now.value + scale * (end - now.value) for end in (now.low, now.high)))

    def could_pass(self, now: Estimate, alpha: float, test: Test) -> bool:
        """Whether the games left could bring the range to pass the test."""
        return not all(map(math.isfinite, now)) or test(self._at_the_end(now, alpha, _LUCK))

    def is_open(self, now: Estimate, alpha: float, is_found: Test, is_cleared: Test = lambda _: False) -> bool:
        """Whether the games left could change the outcome. `now` is the range that decides, at the risk `alpha`."""
        if not all(map(math.isfinite, now)):  # It rests on games of a kind that has hardly been seen.
            return True
        if is_cleared(now):
            return False
        lucky = self._at_the_end(now, alpha, _LUCK)
        return is_cleared(lucky) or (is_found(lucky) and not is_found(now))

    def is_open_against(self, now: Estimate, alpha: float, line: float, seeks_all_clear: bool = True) -> bool:
        """Of a figure that is a problem above a line."""
        return self.is_open(
            now, alpha, lambda each: each.low > line, lambda each: seeks_all_clear and each.high <= line
        )

    def is_open_change(self, now: Estimate, alpha: float, margin: float = -math.inf) -> bool:
        """Of a change, which is too small to matter within the `margin`."""
        _, low, high = self._at_the_end(now, alpha, luck=0)
        could_fit = high - low <= 2 * margin  # Luck can move a range, but not narrow it.
        return self.is_open(
            now,
            alpha,
            lambda each: each.excludes_zero,
            lambda each: could_fit and outcome_of(each, margin) == TOO_SMALL,
        )


EARLY = Look(1 / 8, 0.005), Look(1 / 4, 0.015), Look(1 / 2, 0.03), Look(3 / 4, 0.05)
LAST = Look(1.05, 0.9)  # The further games make up for the risk that the early looks took.
ONLY = Look(1, 1)


def early_looks(blocks: int, fewest: int = FEWEST_TO_STOP) -> list[Look]:
    """Those that have enough of so many blocks."""
    return [look for look in EARLY if look.blocks(blocks) >= fewest]
