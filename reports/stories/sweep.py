"""How the win rate and the game move with one or two keys."""

from typing import Any

import pandas as pd

from reports.charts.chart import Chart, Panel, chart
from reports.stories.shared import RANGE, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import (
    counted,
    figure_and_range,
    listed,
    lower_first,
    percent,
    scale_of,
    settings_text,
    with_range,
)
from sim.common.errors import setting
from sim.runs.result import Result
from sim.stats.measures import by_importance

_AXES = {"points": "points", "rate": "per cent", "number": ""}
_IN_TABLE = ("turns", "seat_advantage", "lead_changes")


def _at(keys: list[str], row: Any) -> str:
    return settings_text({key: row[key] for key in keys})


def _best_sentences(result: Result) -> list[str]:
    if "best" not in result.facts:
        is_of_strategy = any(key.startswith("strategy.") for key in result.facts["keys"])
        return ["Every seat played the same strategy, so there is no win rate to show."] * is_of_strategy
    best, points, keys = result.facts["best"], result.tables["points"], result.facts["keys"]
    name, level = result.facts["strategy"], points[points["level_with_best"]]
    if len(level) == len(points) > 1:
        return [
            "These games cannot tell the values apart: "
            f"{name} wins from {percent(points['win_rate'].min())} to {percent(points['win_rate'].max())}."
        ]
    worst = points.loc[(points["win_rate"] - points["par"]).idxmin()]
    others = [text for _, row in level.iterrows() if (text := _at(keys, row)) != settings_text(best["values"])]
    rate = with_range(best["win_rate"], best["low"], best["high"])
    sentences = [
        f"{name} does best with {settings_text(best['values'])}: "
        f"on fresh seeds it wins {rate}, where par is {percent(best['par'])}."
    ]
    if others:
        sentences.append(
            "These games cannot tell that from "
            f"{listed(others, 'or') if len(others) < 4 else counted(len(others), 'other point')}."
        )
    return sentences + [f"It does worst with {_at(keys, worst)}: {percent(worst['win_rate'])}."] * (len(points) > 1)


def _range_sentences(result: Result) -> list[str]:
    sentences, keys = list[str](), result.facts["keys"]
    for _, rows in by_importance(result.tables["measures"].dropna(subset="value")).groupby("name", sort=False):
        least, most = rows.loc[rows["value"].idxmin()], rows.loc[rows["value"].idxmax()]
        if least["high"] < most["low"] and len(sentences) < 2:
            low, high = (figure_and_range(*row[["value", "low", "high", "unit"]])[0] for row in (least, most))
            sentences.append(
                f"Across the sweep, {lower_first(least['label'])} runs from "
                f"{low} ({_at(keys, least)}) to {high} ({_at(keys, most)})."
            )
    return sentences or ["No balance measure clearly moves across the sweep."]


def _picture(
    file: str, title: str, keys: list[str], groups: list[tuple[str, str, pd.DataFrame]], meaning: str = ""
) -> Chart:
    """Each group is a heading, a unit, and rows with the keys, value, low and high."""
    if len(keys) == 1:
        panels = [
            Panel(
                heading,
                _AXES[unit],
                rows[keys[0]].tolist(),
                *(scale_of(unit) * rows[c] for c in ("value", "low", "high")),
                par=100 * rows["par"] if "par" in rows else None,
            )  # type: ignore[misc]
            for heading, unit, rows in groups
        ]
        return chart(
            file,
            title,
            "many_runs.curves",
            title=title,
            key=f"{meaning} ({keys[0]})" if meaning else keys[0],
            panels=panels,
        )
    tables = {}
    for heading, unit, rows in groups:
        named = rows.assign(**{key: rows[key].map(setting) for key in keys})
        cells = named.pivot(index=keys[0], columns=keys[1], values="value").loc[
            named[keys[0]].unique(), named[keys[1]].unique()
        ]
        tables[", ".join(filter(None, (heading, _AXES[unit])))] = scale_of(unit) * cells
    noise = [scale_of(unit) * (rows["high"] - rows["low"]).median() for _, unit, rows in groups]
    pars = groups[0][2].get("par", pd.Series()).unique()
    return chart(
        file,
        title,
        "many_runs.heat_maps",
        title=title,
        tables=tables,
        noise=noise,
        par=100 * pars[0] if len(pars) == 1 else None,
    )


def tell(result: Result) -> Story:
    keys, points, measures = result.facts["keys"], result.tables["points"], result.tables["measures"]
    shown, charts = pd.DataFrame({key: points[key].map(setting) for key in keys}), []
    if "best" in result.facts:
        shown[["Win rate", RANGE]] = [
            figure_and_range(row.win_rate, row.low, row.high, "rate") for row in points.itertuples()
        ]
        title = f"Win rate of {result.facts['strategy']} against {listed(result.setup.names[1:] or result.setup.names)}"
        rates = [("", "rate", points.rename(columns={"win_rate": "value"}))]
        charts.append(_picture("win-rate", title, keys, rates, result.facts["meanings"].get(keys[0], "")))
    groups = {
        name: (rows["label"].iloc[0], rows["unit"].iloc[0], rows) for name, rows in measures.groupby("name", sort=False)
    }
    for label, unit, rows in (groups[name] for name in _IN_TABLE if len(groups.get(name, [()])[-1]) == len(points)):
        shown[label] = [figure_and_range(row.value, row.low, row.high, unit)[0] for row in rows.itertuples()]
    left_out = ("_25", "_75", "_median", *["finished"] * (not result.facts["unfinished"]))
    drawn = [group for name, group in groups.items() if not name.endswith(left_out)]
    sections = [
        Section("Every point", "All points played the same deals. Bands show the 95% range.", shown, charts),
        Section(
            "The balance measures",
            "With this line-up.",
            charts=[_picture("measures", "The balance measures", keys, drawn)],
        ),
    ]
    verdict = [*_best_sentences(result), *_range_sentences(result), *unfinished_sentences(result)]
    return Story(f"{result.setup.rules.name}: a sweep of {listed(keys)}", verdict, sections)
