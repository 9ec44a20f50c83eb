"""The balance measures. docs/balance.md defines each."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim.engine.game import Statistic
from sim.matches.match import Setup
from sim.stats.estimates import LargestGap, Measure, Quantile, fairness
from sim.stats.statistics import FINISHED, SUSPENSE, TURNS
from sim.stats.totals import Totals

DEFAULT_MARGIN = 1.0  # percentage points
_HEADLINES = ("seat_advantage", "turns", "finished", "skill", "start_advantage", "lead_changes", "runaway_50")


@dataclass(frozen=True)
class Named:
    label: str
    unit: str  # "points" (a gap between rates), "rate" or "number"; the first two are held as fractions
    measure: Measure


Measures = dict[str, Named]


def named_statistics(totals: Totals, *statistics: Statistic) -> Measures:
    return {
        statistic.name: Named(
            statistic.label,
            "rate" if statistic.is_rate else "number",
            totals.statistic(statistic.name, statistic.is_rate),
        )
        for statistic in statistics
    }


def _other_statistics(setup: Setup) -> tuple[Statistic, ...]:
    """Those beside the length. A time trial has no suspense."""
    return FINISHED, *SUSPENSE * (setup.players > 1), *setup.game.measures


def measures_of(setup: Setup, totals: Totals) -> Measures:
    """Those that a match's own rows give."""

    def advantage(grouping: str) -> Named:
        # Among finished games, or a game that often stalls would show every seat as below par.
        gap = LargestGap(totals.win_rates(grouping, among_finished=True), 1 / setup.players)
        return Named(f"{grouping.capitalize()} advantage", "points", gap)

    turns = totals.statistic(TURNS.name, is_rate=False)
    seats_are_strategies = setup.fixed_seats and len(setup.names) > 1
    return {
        **({} if seats_are_strategies else {"seat_advantage": advantage("seat")}),
        "start_advantage": advantage("start"),
        **named_statistics(totals, TURNS),
        "turns_median": Named("Median length in turns", "number", Quantile(totals.lengths, 0.5, turns)),
        "turns_p90": Named("Long game (90th percentile) in turns", "number", Quantile(totals.lengths, 0.9, turns)),
        **named_statistics(totals, *_other_statistics(setup)),
    }


def skill(totals: Totals, players: int) -> Named:
    """From a match whose first strategy is the lone expert: 0 if it wins at par, 1 if it always wins."""
    wins = totals.win_rates("strategy", among_finished=True)[0]
    scaled = totals.ratio(wins.amounts * players - wins.trials, wins.trials * (players - 1), is_rate=False)
    return Named("Skill on a scale of 0 to 1", "number", scaled)


def units_of(setup: Setup) -> dict[str, str]:
    """The unit of every measure that `compare` and `balance` know for a line-up."""
    # The measures are worked out only when asked, so those of no games serve to list them.
    own = measures_of(setup, Totals(sums=defaultdict(lambda: np.zeros((0, 0)))))
    return {
        **{name: named.unit for name, named in own.items()},
        **({"skill": "number"} if setup.players > 1 else {}),
        **{f"win_rate:{name}": "rate" for name in setup.names if len(setup.names) > 1},
    }


def by_importance(rows: pd.DataFrame) -> pd.DataFrame:
    """Headline measures first; the other marks and quantiles tell much the same story."""
    rank = [
        _HEADLINES.index(n) if n in _HEADLINES else len(_HEADLINES) + n.endswith(("_25", "_75", "median", "p90"))
        for n in rows["name"]
    ]
    return rows.assign(rank=rank).sort_values("rank", kind="stable")


def measures_table(measures: Measures, margin: float = DEFAULT_MARGIN) -> pd.DataFrame:
    rows = []
    for name, named in measures.items():
        estimate = named.measure.estimate()
        verdict = fairness(estimate, margin / 100) if named.unit == "points" else ""
        rows.append({"name": name, "label": named.label, "unit": named.unit, **estimate._asdict(), "verdict": verdict})
    return pd.DataFrame(rows)
