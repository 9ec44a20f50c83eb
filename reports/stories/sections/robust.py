"""Whether findings hold on other boards and decks."""

from collections import defaultdict

import pandas as pd

from reports.charts.chart import chart
from reports.stories.sections.changes import change_panel
from reports.stories.sections.shared import among
from reports.stories.story import Section
from reports.words import figure_and_range
from sim.common.words import listed
from sim.results.result import Result
from sim.stats.judging import CHANGED

_MOST_NAMED, _MOST_PANELS = 3, 6


def _tally_of_boards(rows: pd.DataFrame) -> str:
    outcomes = list(rows["outcome"])
    parts = [f"holds on {outcomes.count('holds')} of {len(rows)}"]
    if "unclear" in outcomes:
        parts.append(f"unclear on {outcomes.count('unclear')}")
    if reversing := list(rows.loc[rows["outcome"] == "reverses", "board"]):
        parts.append(f"reverses on {'boards' if len(reversing) > 1 else 'board'} {listed(reversing)}")
    return ", ".join(parts)


def robust_sentences(result: Result) -> list[str]:
    if result.robust is None:
        return []
    findings = list(result.robust.groupby("finding", sort=False))
    findings.sort(key=lambda finding: "reverses" not in set(finding[1]["outcome"]))  # Those matter most.
    if not findings:
        return [f"There was no clear finding to test on other boards {among(result)}."]
    return [
        f'On other boards and decks, {among(result)}, "{finding}" {_tally_of_boards(rows)}.'
        for finding, rows in findings[:3]
    ]


def styled_robust_sentences(result: Result) -> list[str]:
    if result.robust is None:
        return []
    tables = {each.style: each.robust for each in result.styles if each.robust is not None}
    tables[result.styles[0].style] = result.robust
    findings, sentences = dict.fromkeys(finding for table in tables.values() for finding in table["finding"]), []
    for finding in list(findings)[:_MOST_NAMED]:
        by_tally = defaultdict(list)
        for style, table in tables.items():
            if len(rows := table[table["finding"] == finding]):
                by_tally[_tally_of_boards(rows)].append(style)
        tallies = "; ".join(f"{tally} for {listed(styles)}" for tally, styles in by_tally.items())
        sentences.append(f'On other boards and decks, "{finding}" {tallies}.')
    return sentences or ["There was no clear finding to test on other boards for any style."]


def robust_sections(result: Result) -> list[Section]:
    if result.robust is None or result.robust.empty:
        return []
    shown, panels = [], []
    for finding, rows in result.robust.groupby("finding", sort=False):
        unit = rows["unit"].iloc[0]
        sizes = rows["difference"].fillna(0)
        extremes = rows.loc[[sizes.idxmin(), sizes.idxmax()]].itertuples()
        ends = (figure_and_range(row.difference, row.low, row.high, unit, change=True)[0] for row in extremes)
        shown.append((finding, _tally_of_boards(rows), " to ".join(ends)))
        outcomes = rows["outcome"].replace("holds", CHANGED)
        marked = rows.assign(joint_low=rows["low"], joint_high=rows["high"], outcome=outcomes)
        axis = "Difference " if unit == "number" else "Difference in points"
        panels.append(change_panel(finding, axis, [f"board {n}" for n in rows["board"]], marked, unit))
    title, key = "The findings on other boards and decks", ("holds", "unclear or reverses")
    picture = chart("robust", title, "changes.effects", panels=panels[:_MOST_PANELS], key=key, columns=2)
    text = "Each board and deck was generated from the seed, and is saved as a rules file in the run's boards folder."
    table = pd.DataFrame(shown, columns=["Finding", "On other boards", "Size"])
    return [Section("Does it hold on other boards?", text, table, [picture])]
