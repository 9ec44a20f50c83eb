"""What stopping early costs and saves, on made-up games whose truth is known: python -m benchmarks.stopping [RUNS]

Each run is judged twice by the studies' own rule: on the usual number of games, and in stages.
"""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.stats.estimates import ALPHA, Estimate, LargestGap, Ratio
from sim.stats.looks import EARLY, LAST, ONLY, Look
from sim.studies.comparing.open_changes import Compared, is_effect_open, is_harm_open
from sim.studies.comparing.targets import Target

_BATCHES, _MARGIN = 128, 0.01
Tables = list[list[Ratio]]  # the win rate of each seat, at each table


class Check(NamedTuple):
    """Of a table of four, with the size and the risk that it has in a default study."""

    games: int
    alpha: float
    chances: Callable[[float], list[list[float]]]  # from the true figure: of each seat, at each table
    figure: Callable[[Tables, float], Estimate]  # at some risk
    is_open: Callable[[Look, Tables, float], bool]
    is_found: Callable[[Tables, float], bool]
    is_cleared: Callable[[Tables, float], bool] = lambda *_: False
    first_look: Look = EARLY[1]  # Neither a checkup's table nor a habit stops sooner.


def _seats(lead: float) -> list[float]:
    return [0.25 + lead, *[0.25 - lead / 3] * 3]


def _gap(tables: Tables, alpha: float) -> Estimate:
    return LargestGap(tables[0], 0.25).estimate(alpha)


def _gain(tables: Tables, alpha: float) -> Estimate:
    return tables[0][0].minus(tables[1][0], alpha)


def _gaps(tables: Tables, alpha: float) -> Compared:
    return Compared(LargestGap(tables[1], 0.25), LargestGap(tables[0], 0.25), alpha, _MARGIN, _NO_GAP)


SEATS = Check(
    100_000,
    ALPHA / 48,
    lambda gap: [_seats(gap)],
    _gap,
    lambda look, tables, alpha: look.is_open_against(_gap(tables, alpha), alpha / 4, _MARGIN),
    lambda tables, alpha: _gap(tables, alpha).low > _MARGIN,
    lambda tables, alpha: _gap(tables, alpha).high <= _MARGIN,
)
HABIT = Check(
    50_000,
    ALPHA / 30,
    lambda gain: [_seats(gain), _seats(0)],
    _gain,
    lambda look, tables, alpha: look.is_open_change(_gain(tables, alpha), alpha),
    lambda tables, alpha: _gain(tables, alpha).excludes_zero,
)
_NO_GAP, _GAP_BEFORE = Target(0, _MARGIN), 0.02
HARM = Check(  # as `balance` tries a finalist on another style
    21_900,
    ALPHA / 16,
    lambda gap: [_seats(gap), _seats(_GAP_BEFORE)],
    _gap,
    lambda look, tables, alpha: is_harm_open(_gaps(tables, alpha), look),
    lambda tables, _: _NO_GAP.is_further_off(*_gap(tables, ALPHA)[1:], _gap(tables[1:], ALPHA).value),
    first_look=EARLY[0],
)
SIDE_EFFECT = HABIT._replace(
    alpha=ALPHA / 120,
    is_open=lambda look, tables, alpha: is_effect_open(
        Compared(tables[1][0], tables[0][0], alpha, _MARGIN, None), look
    ),
    first_look=EARLY[0],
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
        if look.size < check.first_look.size or (look != ONLY and set(outcomes) - {ONLY}):
            continue
        held = np.full(_BATCHES, played)
        tables = [
            [Ratio(seat, held, played * _BATCHES, True, look.risk_share) for seat in table]
            for table in np.transpose(wins, (1, 2, 0))
        ]
        if look not in EARLY or not check.is_open(look, tables, check.alpha):
            _, low, high = check.figure(tables, ALPHA)
            verdicts = check.is_found(tables, check.alpha), check.is_cleared(tables, check.alpha)
            outcomes[look] = Outcome(low <= truth <= high, *verdicts, look.size)
    return outcomes.pop(ONLY), *outcomes.values()  # type: ignore[return-value]


def fixed_and_in_stages(check: Check, truth: float, runs: int) -> Sequence[Outcome]:
    """The means over the runs."""
    luck = np.random.default_rng(1)
    return [Outcome(*means) for means in np.mean([_run(check, truth, luck) for _ in range(runs)], axis=0)]


def main(runs: int) -> None:
    print("| the truth | 95% ranges that hold it | found | cleared | games |\n| --- | --- | --- | --- | --- |")
    cases = [("a seat leads by", SEATS, (0, 0.5, 1, 1.3, 1.5, 1.8, 3)), ("a habit gains", HABIT, (0, 0.5, 0.9, 1.2, 3))]
    cases += [
        ("a gap of 2 points becomes", HARM, (1, 2, 2.5, 3, 4)),
        ("a side effect is", SIDE_EFFECT, (0, 1.1, 1.5, 2)),
    ]
    for name, check, truths in cases:
        for points in truths:
            *shares, (_, games) = zip(*fixed_and_in_stages(check, points / 100, runs), strict=True)
            cells = " | ".join(f"{100 * fixed:.1f} → {100 * in_stages:.1f}%" for fixed, in_stages in shares)
            print(f"| {name} {points} points | {cells} | {games:.0%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
