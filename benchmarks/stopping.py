"""What stopping early costs and saves, on made-up games whose truth is known: python -m benchmarks.stopping [RUNS]

Each run is judged twice by the studies' own rule: on the usual number of games, and in stages.
"""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.stats.estimates import ALPHA, Estimate, LargestGap, Ratio
from sim.stats.looks import EARLY, LAST, ONLY, Look

_BATCHES, _MARGIN = 128, 0.01


class Check(NamedTuple):
    """Of a table of four, with the size and the risk that it has in a default study."""

    games: int
    alpha: float
    chances: Callable[[float], list[list[float]]]  # from the true figure: of each seat, at each table
    figure: Callable[[list[list[Ratio]], float], Estimate]  # at some risk
    is_open: Callable[[Look, Estimate, float], bool]
    is_found: Callable[[Estimate], bool]
    is_cleared: Callable[[Estimate], bool]


def _seats(lead: float) -> list[float]:
    return [0.25 + lead, *[0.25 - lead / 3] * 3]


SEATS = Check(
    100_000,
    ALPHA / 48,
    lambda gap: [_seats(gap)],
    lambda tables, alpha: LargestGap(tables[0], 0.25).estimate(alpha),
    lambda look, now, alpha: look.is_open_against(now, alpha / 4, _MARGIN),
    lambda each: each.low > _MARGIN,
    lambda each: each.high <= _MARGIN,
)
HABIT = Check(
    50_000,
    ALPHA / 30,
    lambda gain: [_seats(gain), _seats(0)],
    lambda tables, alpha: tables[0][0].minus(tables[1][0], alpha),
    lambda look, now, alpha: look.is_open_change(now, alpha),
    lambda each: each.excludes_zero,
    lambda each: False,
)


class Outcome(NamedTuple):
    is_covered: float  # whether the 95% range holds the truth
    is_found: float
    is_cleared: float
    games: float  # in usual sizes


def _run(check: Check, truth: float, luck: np.random.Generator) -> tuple[Outcome, Outcome]:
    """At the usual size, and in stages. The two share their games."""
    chances, wins, played = check.chances(truth), 0, 0
    outcomes: dict[Look, Outcome] = {}
    for look in (*EARLY, ONLY, LAST):
        each = look.blocks(check.games) // _BATCHES
        wins, played = wins + luck.multinomial(each - played, chances, (_BATCHES, len(chances))), each  # type: ignore[assignment]
        # Neither a checkup's table nor a habit stops at the first look.
        if look == EARLY[0] or (look != ONLY and set(outcomes) - {ONLY}):
            continue
        held = np.full(_BATCHES, played)
        tables = [
            [Ratio(seat, held, played * _BATCHES, True, look.risk_share) for seat in table]
            for table in np.transpose(wins, (1, 2, 0))
        ]
        deciding = check.figure(tables, check.alpha)
        if look not in EARLY or not check.is_open(look, deciding, check.alpha):
            _, low, high = check.figure(tables, ALPHA)
            outcomes[look] = Outcome(
                low <= truth <= high, check.is_found(deciding), check.is_cleared(deciding), look.size
            )
    return outcomes.pop(ONLY), *outcomes.values()  # type: ignore[return-value]


def fixed_and_in_stages(check: Check, truth: float, runs: int) -> Sequence[Outcome]:
    """The means over the runs."""
    luck = np.random.default_rng(1)
    return [Outcome(*means) for means in np.mean([_run(check, truth, luck) for _ in range(runs)], axis=0)]


def main(runs: int) -> None:
    print("| the truth | 95% ranges that hold it | found | cleared | games |\n| --- | --- | --- | --- | --- |")
    cases = [("a seat leads by", SEATS, (0, 0.5, 1, 1.3, 1.5, 1.8, 3)), ("a habit gains", HABIT, (0, 0.5, 0.9, 1.2, 3))]
    for name, check, truths in cases:
        for points in truths:
            *shares, (_, games) = zip(*fixed_and_in_stages(check, points / 100, runs), strict=True)
            cells = " | ".join(f"{100 * fixed:.1f} → {100 * in_stages:.1f}%" for fixed, in_stages in shares)
            print(f"| {name} {points} points | {cells} | {games:.0%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
