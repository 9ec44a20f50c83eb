"""Paired differences as sentences, tables and charts."""

from typing import Any

import pandas as pd

from reports.charts.chart import Chart, Panel, chart, panel_of
from reports.stories.shared import JOINT_RANGE, among, more_games
from reports.words import decimals, figure_and_range, lower_first, points, scale_of, some_of
from sim.common.words import listed, number
from sim.runs.result import Result
from sim.stats.judging import CHANGED, NOT_COMPARABLE, SHARE_A_POINT, TOO_SMALL, UNRESOLVED, games_to_settle
from sim.stats.measures import by_importance

CHANGED_KEY = "changed", "too small to matter, or unresolved (ranges allow for the number of measures)"
_MOST_NAMED = 3
_LENGTHS = ("turns", "turns_median", "turns_p90")
UNIT_NAMES = {"points": "percentage points", "rate": "percentage points", "number": ""}


def before_and_after(row: Any) -> tuple[str, str]:
    """With as many decimals as the change is known to."""
    scale, suffix = scale_of(row.unit), {"points": " points", "rate": "%", "number": ""}[row.unit]
    places = 0 if row.name in _LENGTHS[1:] else decimals(scale * row.joint_low, scale * row.joint_high)
    return number(scale * row.baseline, places, suffix=suffix), number(scale * row.variant, places, suffix=suffix)


def change_phrase(row: Any) -> str:
    before, after = before_and_after(row)
    verdict = f" ({row.verdict})" if row.verdict in ("fair", "unfair") else ""
    return f"{lower_first(row.label)} {'rises' if row.difference > 0 else 'falls'} from {before} to {after}{verdict}"


def comparable(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that a verdict may speak of, the most telling first."""
    return by_importance(rows[(rows["outcome"] != NOT_COMPARABLE) & rows["difference"].notna()])


def margin_text(result: Result) -> str:
    margin = result.facts["margin"]
    return f"{points(margin)}, or {100 * SHARE_A_POINT * margin:g}% of a length or count"


def games_for(rows: pd.DataFrame, games: int) -> list[int | None]:
    return [games_to_settle(games, (row.joint_high - row.joint_low) / 2, row.margin) for row in rows.itertuples()]


def steady_sentences(result: Result, rows: pd.DataFrame) -> list[str]:
    """Of the measures that did not change, those that are known to be harmless and those that are not."""
    small, open_ = (rows[rows["outcome"] == outcome] for outcome in (TOO_SMALL, UNRESOLVED))
    small_ones, open_ones = (some_of([*map(lower_first, each["label"])], _MOST_NAMED) for each in (small, open_))
    return [
        *[f"Any change {among(result)} is too small to matter (within {margin_text(result)}) in {small_ones}."]
        * bool(small_ones),
        *[f"Unresolved {among(result)}, for want of games: {open_ones}."] * bool(open_ones),
        *more_games(games_for(open_[:1], result.facts["games_each"]), "the first" if len(open_) > 1 else "it"),
    ]


def moved_sentences(result: Result, name: str, rows: pd.DataFrame) -> list[str]:
    phrases = [change_phrase(row) for row in rows[rows["outcome"] == CHANGED].itertuples()]
    also = some_of(phrases[2:], _MOST_NAMED, "other measure") + " change" * (len(phrases) > _MOST_NAMED + 3)
    return [
        *[f"With {name}, {among(result)}, {listed(phrases[:2])}."] * bool(phrases),
        *[f"Also {among(result)}, {also}."] * bool(also),
    ]


def change_sentences(result: Result, name: str, rows: pd.DataFrame) -> list[str]:
    rows = comparable(rows)
    if (rows[["joint_low", "joint_high"]] == 0).all().all():
        return [f"{name} changes nothing: every measure came out exactly the same."]
    if (rows["outcome"] == TOO_SMALL).all():
        return [
            f"{name} changes nothing that matters {among(result)}: "
            f"all {len(rows)} measures stay within {margin_text(result)}."
        ]
    if (rows["difference"] == 0).all():
        return [f"{name} never made a difference in these games {among(result)}: every measure came out the same."]
    quiet = f"{name} makes no difference {among(result)} that is both clear and large enough to matter."
    return [*(moved_sentences(result, name, rows) or [quiet]), *steady_sentences(result, rows)]


def lineups_text(result: Result) -> str:
    """The rows of a table of changes do not all come from the same players."""
    names, (expert, greedy) = result.setup.names, result.facts.get("skill_from") or ("expert", "greedy")
    sources = [f"skill is from one {expert} among {greedy} players"] * (result.setup.players > 1)
    sources += [f"seat and start advantage are from {result.setup.labels[-1]} in every seat"] * (len(names) > 1)
    lineups = f"The rows come from different line-ups: {'; '.join(sources)}; the rest are {among(result)}. " * bool(
        sources
    )
    return (
        f"{lineups}A change is too small to matter if its whole range is within {margin_text(result)}. "
        "The ranges allow for the number of measures."
    )


def changes_shown(rows: pd.DataFrame) -> pd.DataFrame:
    shown = [
        (
            row.label,
            *before_and_after(row),
            *figure_and_range(row.difference, row.joint_low, row.joint_high, row.unit, change=True),
            row.outcome,
        )
        for row in rows.itertuples()
    ]
    return pd.DataFrame(shown, columns=["Measure", "Before", "After", "Change", JOINT_RANGE, "Outcome"])


def change_panel(title: str, axis: str, labels: Any, rows: pd.DataFrame, unit: str) -> Panel:
    values = (scale_of(unit) * rows[column].to_numpy(float) for column in ("difference", "joint_low", "joint_high"))
    return panel_of(title, axis, list(labels), *values, marked=list(rows["outcome"] == CHANGED))


def changes_chart(file: str, name: str, rows: pd.DataFrame) -> Chart:
    rows = rows[rows["outcome"] != NOT_COMPARABLE]
    is_rate, is_length = rows["unit"] != "number", rows["name"].isin(_LENGTHS)
    groups = (
        ("Chances", "Change in percentage points", rows[is_rate], "rate"),
        ("Length", "Change in turns", rows[is_length], "number"),
        ("Other measures", "Change, each in its own unit", rows[~is_rate & ~is_length], "number"),
    )
    panels = [
        change_panel(title, axis, group["label"], group, unit) for title, axis, group, unit in groups if len(group)
    ]
    title = f"What changes with {name}"
    return chart(file, title, "many_runs.effects", title=title, panels=panels, key=CHANGED_KEY)
