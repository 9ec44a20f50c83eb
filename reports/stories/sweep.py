"""How the win rate and the game move with one or two keys."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reports.charts.chart import Chart, chart, panel_of
from reports.stories.agreement import Wording, by_name, in_order, seats_shown, told
from reports.stories.changes import steady_sentences
from reports.stories.measure_words import LENGTHS, UNITS, movement, noun_of
from reports.stories.shared import RANGE, among, search_sentences, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import (
    equal_share,
    figure_and_range,
    rounds_and_minutes,
    scale_of,
    settings_text,
    some_of,
    with_range,
)
from sim.common.errors import setting
from sim.common.words import listed, number, percent
from sim.runs.result import Result
from sim.stats.findings import DEPENDS, SOME
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance, is_comparable

_AXES = {"points": "points", "rate": "per cent", "number": ""}
_BY_STYLE = ("seat_advantage", "seat_edge", "turns", "lead_changes", "runaway_50", "comeback_50", "drama")
_IN_TABLE = ("turns", "seat_advantage", "seat_edge", "lead_changes")


def _at(keys: list[str], row: Any) -> str:
    return settings_text({key: row[key] for key in keys})


def _rate_text(rate: str, row: Any, across_counts: bool) -> str:
    times = f", so {number(row['win_rate'] / row['par'], 2)} equal shares" * across_counts
    return f"{rate}, beside {equal_share(row['par'])}{times}"


def _best_sentences(result: Result) -> list[str]:
    if "best" not in result.facts:
        is_of_strategy = any(key.startswith("strategy.") for key in result.facts["keys"])
        return ["Every seat played the same strategy, so there is no win rate to show."] if is_of_strategy else []
    best, table, keys = result.facts["best"], result.tables["points"], result.facts["keys"]
    name, level, shares = result.facts["strategy"], table[table["level_with_best"]], table["win_rate"] / table["par"]
    field, across_counts = listed(result.setup.names[1:] or result.setup.names), table["par"].nunique() > 1
    if len(level) == len(table) > 1:
        ends = f"{percent(table['win_rate'].min())} to {percent(table['win_rate'].max())}"
        ends = f"{number(shares.min(), 2)} to {number(shares.max(), 2)} equal shares" if across_counts else ends
        return [f"These games cannot tell the values apart: against {field}, {name} wins from {ends}."]
    rate = _rate_text(with_range(best["win_rate"], best["low"], best["high"]), best, across_counts)
    sentences = [
        f"Against {field}, {name} does best with {settings_text(best['values'])}: on fresh seeds it wins {rate}."
    ]
    if others := [
        text for _, row in level.astype(object).iterrows() if (text := _at(keys, row)) != settings_text(best["values"])
    ]:
        sentences.append(f"These games cannot tell that from {some_of(others, 2, 'other point', 'or')}.")
    if len(level) < len(table):
        worst = table.astype(object).loc[shares.drop(level.index).idxmin()]
        rate = _rate_text(percent(worst["win_rate"]), worst, across_counts)
        sentences.append(f"It does clearly worse with {_at(keys, worst)}: {rate}.")
    return sentences


def _value_at(result: Result, name: str, point: int) -> str:
    keys, measures = result.facts["keys"], result.tables["measures"]
    at = result.tables["points"].astype(object).loc[point]
    if name == "win_rate":
        return percent(at["win_rate"]) + (
            f" beside {equal_share(at['par'])}" if result.tables["points"]["par"].nunique() > 1 else ""
        )
    rows = measures[(measures["name"] == name) & (measures[keys] == at[keys]).all(axis=1)]
    if name in LENGTHS:
        return rounds_and_minutes(rows["value"].iloc[0], round(1 / at["par"]))
    return figure_and_range(*rows.iloc[0][["value", "low", "high", "unit"]])[0] + UNITS.get(name, "")


def _point_text(result: Result, point: int) -> str:
    return _at(result.facts["keys"], result.tables["points"].astype(object).loc[point])


def span_text(result: Result, span: Any) -> str:
    """From where a measure is least to where it is most."""
    least, most = (
        f"{_value_at(result, span.name, point)} ({_point_text(result, point)})" for point in (span.least, span.most)
    )
    return f"runs from {least} to {most}"


def _range_sentences(result: Result) -> list[str]:
    spans = by_importance(result.tables["spans"])
    moved = list(spans[spans["outcome"] == CHANGED].itertuples())
    sentences = [
        f"Across the sweep, {among(result)}, {noun_of(span.name, span.label)} {span_text(result, span)}."
        for span in moved[:2]
    ]
    if moved[2:]:
        sentences.append(
            f"Also moving {among(result)}: {some_of([noun_of(span.name, span.label) for span in moved[2:]], 3)}."
        )
    return sentences or [
        f"No balance measure clearly moves across the sweep {among(result)}.",
        *steady_sentences(result, spans),
    ]


def _picture(
    file: str, title: str, keys: list[str], groups: list[tuple[str, str, pd.DataFrame]], meaning: str = ""
) -> Chart:
    """Each group is a heading, a unit, and rows with the keys, value, low and high."""
    if len(keys) == 1:
        panels = [
            panel_of(
                heading,
                _AXES[unit],
                rows[keys[0]].tolist(),
                *(scale_of(unit) * rows[c] for c in ("value", "low", "high")),
                par=100 * rows["par"] if "par" in rows else None,
            )
            for heading, unit, rows in groups
        ]
        return chart(
            file,
            title,
            "many_runs.curves",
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
        "grids.heat_maps",
        tables=tables,
        noise=noise,
        par=100 * pars[0] if len(pars) == 1 else None,
    )


def _seats_section(results: Sequence[Result]) -> list[Section]:
    if "seats" not in results[0].tables:  # from version 0.1.0
        return []
    keys, rows = results[0].facts["keys"], {}
    for result in results:
        for _, seats in result.tables["seats"].astype(dict.fromkeys(keys, object)).groupby(keys, sort=False):
            style = f"{result.facts['name']}, " if len(results) > 1 else ""
            rows[style + _at(keys, seats.iloc[0])] = seats
    is_of_rules = not any(key.startswith("strategy.") for key in keys)
    text = "Shares of the finished games, so that an overcorrection shows."
    return [
        Section(
            "Each seat at each point",
            text,
            seats_shown("Win rate by seat", rows),
            in_terminal=is_of_rules and len(rows) <= 32,
        )
    ]


def tell(result: Result) -> Story:
    keys, points, measures = result.facts["keys"], result.tables["points"], result.tables["measures"]
    shown, charts = pd.DataFrame({key: points[key].map(setting) for key in keys}), []
    if across_counts := points["par"].nunique() > 1:
        shown["An equal share"] = points["par"].map(percent)
    measures = measures[[is_comparable(name, across_counts) for name in measures["name"]]]
    if "best" in result.facts:
        shown[["Win rate", RANGE]] = [
            figure_and_range(row.win_rate, row.low, row.high, "rate") for row in points.itertuples()
        ]
        if across_counts:
            shown["Equal shares"] = [number(share, 2) for share in points["win_rate"] / points["par"]]
        title = f"Win rate of {result.facts['strategy']} against {listed(result.setup.names[1:] or result.setup.names)}"
        rates = [("", "rate", points.rename(columns={"win_rate": "value"}))]
        if across_counts and len(keys) > 1:  # A heat map has no line for par.
            shares = rates[0][2][["value", "low", "high"]].div(points["par"], axis=0)
            rates = [("In equal shares", "number", points[keys].join(shares))]
        charts.append(_picture("win-rate", title, keys, rates, result.facts["meanings"].get(keys[0], "")))
    groups = {
        name: (rows["label"].iloc[0], rows["unit"].iloc[0], rows) for name, rows in measures.groupby("name", sort=False)
    }
    for label, unit, rows in (groups[name] for name in _IN_TABLE if len(groups.get(name, [()])[-1]) == len(points)):
        shown[label] = [figure_and_range(row.value, row.low, row.high, unit)[0] for row in rows.itertuples()]
    left_out = ("_25", "_75", "_median", *(["finished"] if not result.facts["unfinished"] else []))
    drawn = [group for name, group in groups.items() if not name.endswith(left_out)]
    size = 4 if len(keys) == 1 else 2  # panels to a chart, which must fit a page
    pictures = [
        _picture(
            f"measures{f'-{first // size + 1}' * bool(first)}",
            "The balance measures",
            keys,
            drawn[first : first + size],
        )
        for first in range(0, len(drawn), size)
    ]
    sections = [
        Section(
            "Every point",
            "All points played on the same seed. Bands show the 95% range.",
            shown,
            charts,
            leads=bool(charts),
        ),
        Section("The balance measures", "With this line-up.", charts=pictures, leads=not charts),
    ]
    sections[1:1] = _seats_section([result])
    has_best = "best" in result.facts and not points["level_with_best"].all()
    wary = search_sentences(result if has_best else replace(result, facts=result.facts | {"at_edge": ()}))
    verdict = [*_best_sentences(result), *_range_sentences(result), *wary, *unfinished_sentences(result)]
    return Story(f"{result.setup.rules.name}: a sweep of {listed(keys)}", verdict, sections)


def _label(result: Result, head: Any) -> str:
    measures = result.tables["measures"]
    if head.name == "win_rate":
        return f"the share won by {result.facts['strategy']}"
    return noun_of(head.name, measures.loc[measures["name"] == head.name, "label"].iloc[0])


def _wording(result: Result, head: Any) -> Wording:
    ends, label = sorted(map(int, head.subject.split())), _label(result, head)
    is_forwards, way = head.subject == f"{ends[0]} {ends[1]}", " to ".join(_point_text(result, end) for end in ends)
    opening = f"from {way}, " if head.holds_for != DEPENDS else ""
    return Wording(
        f"From {way}, what happens to {label}",
        lambda sign: opening + movement(head.name, sign if is_forwards else -sign, label),
        lambda style: "from " + " to ".join(_value_at(by_name(result)[style], head.name, end) for end in ends),
    )


def _styles_section(result: Result) -> Section:
    keys, panels, cells = result.facts["keys"], defaultdict(list), defaultdict[str, dict[str, str]](dict)
    across_counts = result.tables["points"]["par"].nunique() > 1
    for style, each in by_name(result).items():
        rows = each.tables["measures"]
        if "best" in each.facts:
            own = each.tables["points"].rename(columns={"win_rate": "value"})
            rows = pd.concat(
                [own.assign(name="win_rate", label=f"Win rate of {each.facts['strategy']}", unit="rate"), rows]
            )
        for name, at in rows.groupby("name", sort=False):
            if name in ("win_rate", *_BY_STYLE) and (name == "win_rate" or is_comparable(name, across_counts)):
                label, unit = at["label"].iloc[0], at["unit"].iloc[0]
                xs = (
                    at[keys[0]].tolist()
                    if len(keys) == 1
                    else [", ".join(map(setting, point)) for point in at[keys].astype(object).values]
                )
                panels[label].append(
                    panel_of(style, _AXES[unit], xs, *(scale_of(unit) * at[c] for c in ("value", "low", "high")))
                )
                if label == next(iter(panels)) or name == "turns":
                    for x, row in zip(xs, at.itertuples(), strict=True):
                        cells[f"{label}, {setting(x)}"][style] = figure_and_range(row.value, row.low, row.high, unit)[0]
    table = pd.DataFrame([{f"By {', '.join(keys)}": name, **row} for name, row in cells.items()])
    title = f"The sweep of {listed(keys)}, by style"
    picture = chart("styles", title, "many_runs.series", key=", ".join(keys), panels=dict(panels))
    return Section(
        "The styles side by side", "", table, [picture] if len(keys) == 1 or len(table) <= 12 else [], leads=True
    )


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    first: dict[str, pd.DataFrame] = {}
    for rows in sorted(in_order(result.tables["findings"]), key=lambda rows: rows["holds_for"].iloc[0] != DEPENDS):
        first.setdefault(rows["name"].iloc[0], rows)  # A measure may have been tested between several pairs of points.
    groups = sorted(
        first.values(),
        key=lambda rows: (rows["holds_for"].iloc[0] == SOME, rows["name"].iloc[0] != "win_rate", rows["rank"].iloc[0]),
    )
    verdict = told(groups, partial(_wording, result), partial(_label, result), 3)
    verdict = verdict or [f"No balance measure clearly moves across the sweep for {listed(by_name(result), 'or')}."]
    verdict += [sentence for each in result.styles if "best" in each.facts for sentence in _best_sentences(each)[:1]]
    for_all = [
        group
        for group in result.facts["same_games"]
        if all(group in each.facts["same_games"] for each in result.styles)
    ]
    verdict += search_sentences(replace(result, facts={"same_games": for_all}))
    return verdict, [_styles_section(result), *_seats_section(result.styles)]
