"""What each style shows, and whether the styles agree."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from sim.common.limits import PACE
from sim.stats.judging import CHANGED, NOT_COMPARABLE

# `subject` is the variant or card that it is about. `shows` is 1 or -1 for a finding and its direction, else 0.
COLUMNS = ["style", "subject", "name", "value", "low", "high", "shows"]
EVERY, DEPENDS, SOME, NONE = "every style", "depends on the style", "some styles", "no style"
LONG_MINUTES, FEWEST_FINISHED = 60, 0.99


class Finding(NamedTuple):
    subject: str | int
    name: str
    value: float
    low: float  # These are the ends of the joint interval.
    high: float
    shows: int


class StyleFinding(Protocol):
    """A row of a table of findings."""

    style: str
    subject: str
    name: str
    holds_for: str


def runaway_line(par: float) -> float:
    """Two thirds of the way from an equal share to certainty. In a race of pure luck it is about halfway."""
    return (2 + par) / 3


def findings_of_games(measures: pd.DataFrame, named: pd.DataFrame, par: float, pace: float = PACE) -> list[Finding]:
    """Of one line-up. `named` are the win rates of the strategies that the user chose, and so wants to hear of."""
    found = []
    even = par * measures.set_index("name")["value"]["finished"]  # Nobody wins the other games.
    for row in named.itertuples():
        shows = int(row.joint_low > even) - int(row.joint_high < even)
        found.append(Finding("", f"win_rate:{row.name}", row.win_rate, row.joint_low, row.joint_high, shows))
    for row in measures.itertuples():
        tests = {
            "seat_advantage": row.verdict == "unfair",
            "start_advantage": row.verdict == "unfair",
            "side_advantage": row.verdict == "unfair",
            "runaway_50": row.joint_low > runaway_line(par),
            "turns": row.joint_low * pace > 60 * LONG_MINUTES,
            "finished": -int(row.joint_high < FEWEST_FINISHED),
        }
        if row.name in tests:
            found.append(Finding("", row.name, row.value, row.joint_low, row.joint_high, int(tests[row.name])))
    return found


def findings_of_changes(changes: pd.DataFrame, subject: str) -> list[Finding]:
    """A change is a finding if it is beyond luck and may be large enough to matter. Skill belongs to no style."""
    found = []
    for row in changes[(changes["outcome"] != NOT_COMPARABLE) & (changes["name"] != "skill")].itertuples():
        shows = int(np.sign(row.difference)) if row.outcome == CHANGED else 0
        found.append(Finding(getattr(row, subject), row.name, row.difference, row.joint_low, row.joint_high, shows))
    return found


def falls_short_of(shown: Finding, other: Finding) -> bool:
    """Whether a style does not show a finding that another does, and clearly differs from it."""
    if not shown.shows or other.shows == shown.shows:
        return False
    upper, lower = (shown, other) if shown.shows > 0 else (other, shown)
    return bool(upper.value - lower.value > math.hypot(upper.value - upper.low, lower.high - lower.value))


def standing(rows: pd.DataFrame) -> str:
    """Of one subject and measure, with a row for each style."""
    if any(falls_short_of(shown, other) for shown, other in itertools.permutations(rows.itertuples(), 2)):
        return DEPENDS
    return NONE if not rows["shows"].any() else EVERY if rows["shows"].nunique() == 1 else SOME


def findings_table(by_style: Mapping[str, Iterable[Finding]]) -> pd.DataFrame:
    table = pd.DataFrame([(style, *each) for style, found in by_style.items() for each in found], columns=COLUMNS)
    standings = {key: standing(rows) for key, rows in table.groupby(["subject", "name"], sort=False)}
    return table.assign(holds_for=[standings[key] for key in zip(table["subject"], table["name"], strict=True)])


def depending_on_style(findings: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(findings.loc[findings["holds_for"] == DEPENDS, "name"]))
