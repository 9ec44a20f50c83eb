"""Paired differences and their robustness, as sentences, tables and charts."""

from typing import Any

import pandas as pd

from reports.charts.chart import Chart, Panel, chart
from reports.stories.shared import RANGE
from reports.stories.story import Section
from reports.words import counted, decimals, figure_and_range, listed, lower_first, number, scale_of
from sim.runs.result import Result
from sim.stats.measures import by_importance

CHANGED_KEY = "a real change", "could be luck (ranges allow for the number of measures)"
_LENGTHS = ("turns", "turns_median", "turns_p90")
_MOST_NAMED, _MOST_PANELS = 5, 6
UNIT_NAMES = {"points": "percentage points", "rate": "percentage points", "number": ""}


def before_and_after(row: Any) -> tuple[str, str]:
    """With as many decimals as the change is known to."""
    scale, suffix = scale_of(row.unit), {"points": " points", "rate": "%", "number": ""}[row.unit]
    places = 0 if row.name in _LENGTHS[1:] else decimals(scale * row.low, scale * row.high)
    return number(scale * row.baseline, places, suffix=suffix), number(scale * row.variant, places, suffix=suffix)


def change_phrase(row: Any) -> str:
    before, after = before_and_after(row)
    verdict = f" ({row.verdict})" if row.verdict in ("fair", "unfair") else ""
    return f"{lower_first(row.label)} {'rises' if row.difference > 0 else 'falls'} from {before} to {after}{verdict}"


def change_sentences(name: str, rows: pd.DataFrame) -> list[str]:
    rows = by_importance(rows)
    changed, steady = (list(rows[rows["changed"]].itertuples()), rows[~rows["changed"] & rows["difference"].notna()])
    if not changed:
        if (steady[["difference", "low", "high"]] == 0).all().all():
            return [f"{name} changes nothing: every measure came out exactly the same."]
        return [f"{name} makes no difference that these games can tell from luck, in any of {len(steady)} measures."]
    sentences = [f"With {name}, {listed(map(change_phrase, changed[:2]))}."]
    if rest := changed[2:]:
        more = [f"{counted(len(rest) - _MOST_NAMED + 2, 'other measure')} moved"] * (len(changed) > _MOST_NAMED)
        sentences.append(f"Also, {'; '.join([*map(change_phrase, rest[: _MOST_NAMED - 2]), *more])}.")
    if len(steady):
        others = [counted(len(steady) - 4, "other")] * (len(steady) > 4)
        sentences.append(f"No clear change in {listed([*map(lower_first, steady['label'][:4]), *others], 'or')}.")
    return sentences


def changes_shown(rows: pd.DataFrame) -> pd.DataFrame:
    shown = [
        (
            row.label,
            *before_and_after(row),
            *figure_and_range(row.difference, row.low, row.high, row.unit, change=True),
            "yes" if row.changed else "no",
        )
        for row in rows.itertuples()
    ]
    return pd.DataFrame(shown, columns=["Measure", "Before", "After", "Change", RANGE, "Beyond luck?"])


def change_panel(title: str, axis: str, labels: Any, rows: pd.DataFrame, unit: str) -> Panel:
    values = (scale_of(unit) * rows[column].to_numpy(float) for column in ("difference", "joint_low", "joint_high"))
    return Panel(title, axis, list(labels), *values, marked=list(rows["changed"]))  # type: ignore[misc]


def changes_chart(file: str, name: str, rows: pd.DataFrame) -> Chart:
    is_rate, is_length = rows["unit"] != "number", rows["name"].isin(_LENGTHS)
    groups = (
        ("Chances", "Change in percentage points", rows[is_rate], "rate"),
        ("Length", "Change in turns", rows[is_length], "number"),
        ("Other measures", "Change, each in its own unit", rows[~is_rate & ~is_length], "number"),
    )
    panels = [change_panel(title, axis, group["label"], group, unit) for title, axis, group, unit in groups]
    title = f"What changes with {name}"
    return chart(file, title, "many_runs.effects", title=title, panels=panels, key=CHANGED_KEY)


def _tally_of_boards(rows: pd.DataFrame) -> str:
    boards = {
        outcome: list(rows.loc[rows["outcome"] == outcome, "board"]) for outcome in ("holds", "unclear", "reverses")
    }
    parts = [f"holds on {len(boards['holds'])} of {len(rows)}"]
    parts += [f"unclear on {len(boards['unclear'])}"] * bool(boards["unclear"])
    parts += [f"reverses on board{'s' * (len(boards['reverses']) > 1)} {listed(boards['reverses'])}"] * bool(
        boards["reverses"]
    )
    return ", ".join(parts)


def robust_sentences(result: Result) -> list[str]:
    if "robust" not in result.tables:
        return []
    findings = list(result.tables["robust"].groupby("finding", sort=False))
    findings.sort(key=lambda finding: "reverses" not in set(finding[1]["outcome"]))  # Those matter most.
    if not findings:
        return ["There was no clear finding to test on other boards."]
    return [f'On other boards and decks, "{finding}" {_tally_of_boards(rows)}.' for finding, rows in findings[:3]]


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
        marked = rows.assign(joint_low=rows["low"], joint_high=rows["high"], changed=rows["outcome"] == "holds")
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
        "many_runs.effects",
        title=title,
        panels=panels[:_MOST_PANELS],
        key=("holds", "unclear or reverses"),
        columns=3,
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
