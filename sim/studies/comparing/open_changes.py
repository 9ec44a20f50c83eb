"""Whether more games could change what a study says of one measure, under two sets of rules."""

from collections.abc import Callable
from typing import NamedTuple

from sim.stats.estimates import ALPHA, Estimate, Measure
from sim.stats.looks import Look, Test
from sim.studies.comparing.targets import MEETS, MISSES, Target


class Compared(NamedTuple):
    before: Measure
    after: Measure
    risk: float  # of the range that decides
    margin: float
    target: Target | None

    @property
    def change(self) -> Estimate:
        return self.after.minus(self.before, self.risk)


Rule = Callable[[Compared, Look], bool]


def is_change_open(compared: Compared, look: Look) -> bool:
    return look.is_open_change(compared.change, compared.risk, compared.margin)


def is_harm_open(compared: Compared, look: Look) -> bool:
    """Whether the new rules could yet prove further from the target."""
    if (aim := compared.target) is None:
        return False
    before, after = compared.before.estimate(), compared.after.estimate()
    if aim.is_further_off(after.low, after.high, before.value):
        return False
    nearest = min(max(aim.value, before.low), before.high)  # The figure before may still move too.
    return look.could_pass(after, ALPHA, lambda each: aim.is_further_off(each.low, each.high, nearest))


def is_effect_open(compared: Compared, look: Look) -> bool:
    """Of side effects too: to stop with the targets would miss half of those that are just past the margin."""
    return is_change_open(compared, look) or is_harm_open(compared, look)


def is_effect_or_target_open(compared: Compared, look: Look) -> bool:
    """For the style that led the search, of which the verdict also says whether it meets the target."""
    if aim := compared.target:

        def comes_out(outcome: str) -> Test:
            return lambda each: aim.outcome(each.low, each.high) == outcome

        if look.is_open(compared.after.estimate(), ALPHA, comes_out(MISSES), comes_out(MEETS)):
            return True
    return is_effect_open(compared, look)
