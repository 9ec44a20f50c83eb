"""Whether findings hold on other boards and decks."""

from collections import defaultdict

import pandas as pd

from reports.charts.chart import chart
from reports.stories.agreement import by_name
from reports.stories.changes import UNIT_NAMES, change_panel
from reports.stories.shared import among
from reports.stories.story import Section
from reports.words import figure_and_range
from sim.common.words import listed
from sim.runs.result import Result
from sim.stats.judging import CHANGED

_MOST_NAMED, _MOST_PANELS = 3, 6


def _tally_of_boards(rows: pd.DataFrame) -> str:
    boards = {
        outcome: list(rows.loc[rows["outcome"] == outcome, "board"]) for outcome in ("holds", "unclear", "reverses")
    }
    parts = [f"holds on {len(boards['holds'])} of {len(rows)}"]
    parts += [f"unclear on {len(boards['unclear'])}"] if boards["unclear"] else []
    parts += (
        [f"reverses on board{'s' * (len(boards['reverses']) > 1)} {listed(boards['reverses'])}"]
        if boards["reverses"]
        else []
    )
    return ", ".join(parts)


def robust_sentences(result: Result) -> list[str]:
    if "robust" not in result.tables:
        return []
    findings = list(result.tables["robust"].groupby("finding", sort=False))
    findings.sort(key=lambda finding: "reverses" not in set(finding[1]["outcome"]))  # Those matter most.
    if not findings:
        return [f"There was no clear finding to test on other boards {among(result)}."]
    return [
        f'On other boards and decks, {among(result)}, "{finding}" {_tally_of_boards(rows)}.'
        for finding, rows in findings[:3]
    ]


def styled_robust_sentences(result: Result) -> list[str]:
    if "robust" not in result.tables:
        return []
    tables = {style: each.tables["robust"] for style, each in by_name(result).items()}
    tables[next(iter(tables))] = result.tables["robust"]
    sentences = []
    for finding in list(dict.fromkeys(finding for table in tables.values() for finding in table["finding"]))[
        :_MOST_NAMED
    ]:
        by_tally = defaultdict(list)
        for style, table in tables.items():
            if len(rows := table[table["finding"] == finding]):
                by_tally[_tally_of_boards(rows)].append(style)
        tallies = "; ".join(f"{tally} for {listed(styles)}" for tally, styles in by_tally.items())
        sentences.append(f'On other boards and decks, "{finding}" {tallies}.')
    return sentences or ["There was no clear finding to test on other boards for any style."]


def robust_sections(result: Result) -> list[Section]:
    if not len(result.tables.get("robust", ())):
        return []
    shown, panels = [], []
    for finding, rows in result.tables["robust"].groupby("finding", sort=False):
        unit = rows["unit"].iloc[0]
        least, most = (
            rows.loc[index] for index in (rows["difference"].fillna(0).idxmin(), rows["difference"].fillna(0).idxmax())
        )
        ends = (
            figure_and_range(row["difference"], row["low"], row["high"], unit, change=True)[0] for row in (least, most)
        )
        shown.append((finding, _tally_of_boards(rows), " to ".join(ends)))
        marked = rows.assign(
            joint_low=rows["low"], joint_high=rows["high"], outcome=rows["outcome"].replace("holds", CHANGED)
        )
        panels.append(
            change_panel(
                finding,
                f"Difference {UNIT_NAMES[unit] and 'in points'}",
                [f"board {n}" for n in rows["board"]],
                marked,
                unit,
            )
        )
    title = "The findings on other boards and decks"
    picture = chart(
        "robust",
        title,
        "changes.effects",
        panels=panels[:_MOST_PANELS],
        key=("holds", "unclear or reverses"),
        columns=2,
    )
    text = "Each board and deck was generated from the seed, and is saved as a rules file in the run's boards folder."
    return [
        Section(
            "Does it hold on other boards?",
            text,
            pd.DataFrame(shown, columns=["Finding", "On other boards", "Size"]),
            [picture],
        )
    ]
