"""From an interval to the word that a verdict may use."""

import math

from sim.stats.estimates import Estimate

DEFAULT_MARGIN = 1.0  # percentage points
FEWEST_BLOCKS = 10  # Fewer can agree by chance, which would pass for certainty.
SHARE_A_POINT = 0.05  # A length or a count has no points, so each point of margin allows this share of it.
CHANGED, TOO_SMALL, UNRESOLVED, NOT_COMPARABLE = "changed", "too small to matter", "unresolved", "not comparable"


def fairness(gap: Estimate, margin: float) -> str:
    """Fair needs the whole interval inside the margin, and unfair needs it wholly outside."""
    return "fair" if gap.high <= margin else "unfair" if gap.low > margin else UNRESOLVED


def margin_for(unit: str, baseline: float, margin: float) -> float:
    """The largest change that does not matter, in a measure's own unit. `margin` is in percentage points."""
    return margin * (max(0.01, SHARE_A_POINT * abs(baseline)) if unit == "number" else 0.01)


def outcome_of(change: Estimate, margin: float) -> str:
    if -margin <= change.low and change.high <= margin:
        return TOO_SMALL
    return CHANGED if change.excludes_zero else UNRESOLVED


def gain_or_loss(change: Estimate) -> str:
    return "gain" if change.low > 0 else "loss" if change.high < 0 else UNRESOLVED


def games_to_settle(games: int, reach: float, margin: float) -> int | None:
    """About how many games bring an interval that now reaches so far either way down to half the margin."""
    if not 0 < reach < math.inf:
        return None
    needed = games * max((2 * reach / margin) ** 2, 2)
    step = 10 ** math.floor(math.log10(needed))
    return math.ceil(needed / step) * step
