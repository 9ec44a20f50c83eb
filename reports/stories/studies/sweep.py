"""How the win rate and the game move with one or two keys."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from reports.charts.chart import Chart, Panel, chart, panel_of
from reports.stories.notes.rule_words import meaning_of
from reports.stories.sections.agreement import Wording, by_name, in_order, seats_shown, told
from reports.stories.sections.changes import is_passed_over, steady_sentences
from reports.stories.sections.effects import Shift, ranked
from reports.stories.sections.measure_words import LENGTHS, SAID_BY_WON, UNITS, movement, noun_of
from reports.stories.sections.shared import (
    RANGE,
    among,
    name_of,
    search_sentences,
    settings_at,
    skilled_first,
    unfinished_sentences,
)
from reports.stories.sections.teams import seating_sentences
from reports.stories.story import Section, Story
from reports.words import (
    decimals,
    equal_share,
    figure_and_range,
    lower_first,
    rounds_and_minutes,
    scale_of,
    settings_text,
    some_of,
    upper_first,
    with_range,
)
from sim.common.errors import setting
from sim.common.words import listed, number, percent
from sim.engine.parts import required
from sim.results.kinds import Sweep
from sim.results.parts import SweepPoint
from sim.stats.findings import DEPENDS, SOME, StyleFinding
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance, is_comparable, is_detail

_AXES = {"points": "points", "rate": "per cent", "number": ""}
_BY_STYLE = ("seat_advantage", "seat_edge", "turns", "lead_changes", "runaway_50", "comeback_50", "drama")
_IN_TABLE = ("turns", "seat_advantage", "seat_edge", "lead_changes")
_OF_OWN_GAMES = ("won", "side_advantage", "side_edge")
_MOST_COUNTS = 2  # in the terminal
_MOST_DECIMALS, _PANELS = 2, 4  # of a percentage; to a chart, which must fit a page
_LEVEL = "level in every deal"
_UNSEEN = 6  # games: where no deal differs, a range allows only for a few that were not met


def _meaning(result: Sweep, key: str) -> str:
    return result.meanings.get(key) or meaning_of(result, key)


def _meanings_text(result: Sweep) -> str:
    meanings = {key: lower_first(_meaning(result, key)).removesuffix(".") for key in result.varied}
    return " ".join(f"{key}: {meaning}." for key, meaning in meanings.items() if meaning)


def _axis(result: Sweep) -> str:
    """Of a sweep of one key."""
    key = result.varied[0]
    meaning = upper_first(_meaning(result, key)).removesuffix(".")
    return f"{meaning} ({key})" if 0 < len(meaning) <= 80 else key


def _is_level(result: Sweep, rate: float, low: float, high: float, par: float) -> bool:
    """A strategy that plays just as the others do wins an equal share by construction, as the seats are rotated."""
    return math.isclose(rate, par) and (high - low) / 2 * result.games_each < _UNSEEN < result.games_each / 20


def _win_rates(result: Sweep) -> list[tuple[str, str]]:
    """Each point's, with its range, and all to the same decimals."""
    rows = result.points[["win_rate", "low", "high", "par"]].to_numpy(float)
    places = min(*(decimals(100 * low, 100 * high) for _, low, high, _ in rows), _MOST_DECIMALS)
    spans = [f"{number(100 * low, places)} to {percent(high, places)}" for _, low, high, _ in rows]
    return [
        (percent(row[0], places), _LEVEL if _is_level(result, *row) else span)
        for row, span in zip(rows, spans, strict=True)
    ]


def _figure(value: float, low: float, high: float, unit: str) -> tuple[str, str]:
    """What happened in every game or in none has a very narrow range, whose decimals would say nothing."""
    if unit == "rate" and value in (0, 1):
        return percent(value, 0), "every game" if value else "no game"
    return figure_and_range(value, low, high, unit)


def _moving_most(result: Sweep) -> list[str]:
    """The measures that clearly move for some style, as the answer ranks them."""
    shifts = {}
    for each in skilled_first(result):
        values = each.measures.groupby("name")["value"]
        moved = each.spans[each.spans["outcome"] == CHANGED].itertuples()
        shifts[name_of(each)] = [
            Shift(row.name, row.label, row.unit, values.min()[row.name], values.max()[row.name]) for row in moved
        ]
    return [effect.shift.name for effect in ranked(shifts)]


def _has_one_fate(result: Sweep) -> bool:
    """Whether at every point all win or lose together."""
    return bool((result.measures["name"] == "won").sum() == len(result.points))


def _worth_telling(result: Sweep, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows["name"].isin(SAID_BY_WON)] if _has_one_fate(result) else rows


def _own_names(measures: pd.DataFrame) -> list[str]:
    """The measures of a designer's game that the terminal has room for."""
    names = list(measures["name"].unique())
    counts = [name for name in names if name.startswith("count:")]
    return [name for name in _OF_OWN_GAMES if name in names] + counts[:_MOST_COUNTS]


def _details_section(result: Sweep, measures: pd.DataFrame) -> list[Section]:
    """A row for each of a designer's measures at each point."""
    own = measures[[is_detail(name) or name.startswith("count:") for name in measures["name"]]]
    keys, rows = list(result.varied), []
    for _, at in own.astype(dict.fromkeys(keys, object)).groupby("name", sort=False):
        for row in at.to_dict("records"):
            figures = _figure(row["value"], row["low"], row["high"], row["unit"])
            rows.append((row["label"], *(setting(row[key]) for key in keys), *figures))
    table = pd.DataFrame(rows, columns=["Measure", *keys, "Value", RANGE])
    return [Section("Sides, scores and counts at each point", "", table, in_terminal=False)] if rows else []


def _rate_text(rate: str, row: SweepPoint, across_counts: bool) -> str:
    times = f", so {number(row['win_rate'] / row['par'], 2)} equal shares" if across_counts else ""
    return f"{rate}, beside {equal_share(row['par'])}{times}"


def _best_sentences(result: Sweep) -> list[str]:
    if not result.best:
        is_of_strategy = any(key.startswith("strategy.") for key in result.varied)
        return ["Every seat played the same strategy, so there is no win rate to show."] if is_of_strategy else []
    best, table = result.best, result.points
    name, level, shares = result.strategy, table[table["level_with_best"]], table["win_rate"] / table["par"]
    field, across_counts = listed(result.setup.names[1:] or result.setup.names), result.across_counts
    if len(level) == len(table) > 1:
        ends = f"{percent(table['win_rate'].min())} to {percent(table['win_rate'].max())}"
        ends = f"{number(shares.min(), 2)} to {number(shares.max(), 2)} equal shares" if across_counts else ends
        return [f"These games cannot tell the values apart: against {field}, {name} wins from {ends}."]
    figures = best["win_rate"], best["low"], best["high"]
    shown = f"{percent(figures[0])} ({_LEVEL})" if _is_level(result, *figures, best["par"]) else with_range(*figures)
    rate = _rate_text(shown, best, across_counts)
    values = settings_text(best["values"])
    sentences = [f"Against {field}, {name} does best with {values}: on fresh seeds it wins {rate}."]
    if others := [text for point in level.index if (text := settings_at(result, point)) != values]:
        sentences.append(f"These games cannot tell that from {some_of(others, 2, 'other point', 'or')}.")
    if len(level) < len(table):
        worst = table.astype(object).loc[shares.drop(level.index).idxmin()]
        rate = _rate_text(percent(worst["win_rate"]), worst, across_counts)
        sentences.append(f"It does clearly worse with {settings_at(result, worst.name)}: {rate}.")
    return sentences


def _value_at(result: Sweep, name: str, point: int) -> str:
    keys, measures = list(result.varied), result.measures
    at = result.points.astype(object).loc[point]
    if name == "win_rate":
        return percent(at["win_rate"]) + (f" beside {equal_share(at['par'])}" if result.across_counts else "")
    rows = measures[(measures["name"] == name) & (measures[keys] == at[keys]).all(axis=1)]
    if name in LENGTHS:
        return rounds_and_minutes(rows["value"].iloc[0], result.players_by_point[point])
    return _figure(*rows.iloc[0][["value", "low", "high", "unit"]])[0] + UNITS.get(name, "")


def _range_sentences(result: Sweep) -> list[str]:
    spans = by_importance(result.spans)
    moved = list(spans[(spans["outcome"] == CHANGED) & ~is_passed_over(spans)].itertuples())
    sentences = []
    for span in moved[:2]:
        ends = (f"{_value_at(result, span.name, at)} ({settings_at(result, at)})" for at in (span.least, span.most))
        noun = noun_of(span.name, span.label)
        sentences.append(f"Across the sweep, {among(result)}, {noun} runs from {' to '.join(ends)}.")
    if also := some_of([noun_of(span.name, span.label) for span in moved[2:]], 3):
        sentences.append(f"Also moving {among(result)}: {also}.")
    quiet = f"No balance measure clearly moves across the sweep {among(result)}."
    return sentences or [quiet, *steady_sentences(result, spans)]


def _panel(title: str, unit: str, points: Iterable[object], rows: pd.DataFrame, par: pd.Series | None = None) -> Panel:
    figures = scale_of(unit) * rows[["value", "low", "high"]]
    return panel_of(title, _AXES[unit], points, figures, par=None if par is None else 100 * par)


def _picture(file: str, title: str, keys: list[str], groups: list[tuple[str, str, pd.DataFrame]], axis: str) -> Chart:
    """Each group is a heading, a unit, and rows with the keys, value, low and high."""
    if len(keys) == 1:
        panels = [_panel(heading, unit, rows[keys[0]], rows, rows.get("par")) for heading, unit, rows in groups]
        return chart(file, title, "many_runs.curves", key=axis, panels=panels)
    tables = {}
    for heading, unit, rows in groups:
        named = rows.assign(**{key: rows[key].map(setting) for key in keys})
        cells = named.pivot(index=keys[0], columns=keys[1], values="value")
        cells = cells.loc[named[keys[0]].unique(), named[keys[1]].unique()]
        tables[", ".join(filter(None, (heading, _AXES[unit])))] = scale_of(unit) * cells
    noise = [scale_of(unit) * (rows["high"] - rows["low"]).median() for _, unit, rows in groups]
    pars = groups[0][2].get("par", pd.Series()).unique()
    par = 100 * pars[0] if len(pars) == 1 else None
    return chart(file, title, "grids.heat_maps", tables=tables, noise=noise, par=par)


def _seats_section(results: Sequence[Sweep]) -> list[Section]:
    if results[0].seats is None or _has_one_fate(results[0]):
        return []
    keys, rows = list(results[0].varied), {}
    for result in results:
        for _, seats in required(result.seats).astype(dict.fromkeys(keys, object)).groupby(keys, sort=False):
            style = f"{result.style}, " if len(results) > 1 else ""
            rows[style + settings_text(seats.iloc[0][keys].to_dict())] = seats
    is_of_rules = not any(key.startswith("strategy.") for key in keys)
    text = "Shares of the finished games, so that an overcorrection shows."
    table = seats_shown("Win rate by seat", rows)
    return [Section("Each seat at each point", text, table, in_terminal=is_of_rules and len(rows) <= 32)]


def tell(result: Sweep) -> Story:
    keys, points, measures = list(result.varied), result.points, _worth_telling(result, result.measures)
    shown, charts = pd.DataFrame({key: points[key].map(setting) for key in keys}), []
    across_counts = result.across_counts
    if points["par"].nunique() > 1:
        shown["An equal share"] = points["par"].map(percent)
    measures = measures[[is_comparable(name, across_counts) for name in measures["name"]]]
    if result.best:
        shown[["Win rate", RANGE]] = _win_rates(result)
        if across_counts:
            shown["Equal shares"] = [number(share, 2) for share in points["win_rate"] / points["par"]]
        title = f"Win rate of {result.strategy} against {listed(result.setup.names[1:] or result.setup.names)}"
        rates = [("", "rate", points.rename(columns={"win_rate": "value"}))]
        if across_counts and len(keys) > 1:  # A heat map has no line for par.
            shares = rates[0][2][["value", "low", "high"]].div(points["par"], axis=0)
            rates = [("In equal shares", "number", points[keys].join(shares))]
        charts.append(_picture("win-rate", title, keys, rates, _axis(result)))
    groups = {
        name: (rows["label"].iloc[0], rows["unit"].iloc[0], rows) for name, rows in measures.groupby("name", sort=False)
    }
    moving = [name for name in _moving_most(result) if name in groups]
    in_table = dict.fromkeys([*_IN_TABLE, *_own_names(measures), *moving[:2]])
    for label, unit, rows in (groups[name] for name in in_table if len(groups.get(name, [()])[-1]) == len(points)):
        shown[label] = [_figure(row.value, row.low, row.high, unit)[0] for row in rows.itertuples()]
    left_out = ("_25", "_75", "_median") if result.unfinished else ("_25", "_75", "_median", "finished")
    others = [name for name in groups if ":" in name or not name.endswith(left_out)]
    drawn = [groups[name] for name in dict.fromkeys([*moving[:_PANELS], *others])]
    size = _PANELS if len(keys) == 1 else _PANELS // 2
    pictures = []
    for page, first in enumerate(range(0, len(drawn), size), 1):
        file = f"measures-{page}" if page > 1 else "measures"
        title = "What moves most" if moving and page == 1 else "The balance measures"
        pictures.append(_picture(file, title, keys, drawn[first : first + size], keys[0]))
    text = f"{_meanings_text(result)} All points played on the same seed. Bands show the 95% range.".lstrip()
    sections = [
        Section("Every point", text, shown, charts or pictures[:1], leads=True, shows_table=True),
        *_seats_section([result]),
        Section("The balance measures", "With this line-up.", charts=pictures if charts else pictures[1:]),
        *_details_section(result, measures),
    ]
    has_best = result.best and not points["level_with_best"].all()
    wary = search_sentences(result.same_games, result.at_edge if has_best else ())
    verdict = [*_best_sentences(result), *_range_sentences(result), *wary, *unfinished_sentences(result)]
    verdict[:0] = seating_sentences({result.setup.labels[-1]: result.seatings})
    return Story(f"{result.setup.rules.name}: a sweep of {listed(keys)}", verdict, sections)


def _heading(result: Sweep, head: StyleFinding) -> str:
    measures = result.measures
    if head.name == "win_rate":
        return f"the share won by {result.strategy}"
    return measures.loc[measures["name"] == head.name, "label"].iloc[0]


def _label(result: Sweep, head: StyleFinding) -> str:
    heading = _heading(result, head)
    return heading if head.name == "win_rate" else noun_of(head.name, heading)


def _wording(result: Sweep, head: StyleFinding) -> Wording:
    ends, label = sorted(map(int, head.subject.split())), _label(result, head)
    is_forwards, way = head.subject == f"{ends[0]} {ends[1]}", " to ".join(settings_at(result, end) for end in ends)
    name = f"win_rate:{result.strategy}" if head.name == "win_rate" else head.name
    opening = f"from {way}, " if head.holds_for != DEPENDS else ""
    return Wording(
        f"From {way}, what happens to {label}",
        lambda sign: opening + movement(name, sign if is_forwards else -sign, _heading(result, head)),
        lambda style: "from " + " to ".join(_value_at(by_name(result)[style], head.name, end) for end in ends),
    )


def _styles_section(result: Sweep) -> Section:
    keys, panels, cells = list(result.varied), defaultdict(list), defaultdict[str, dict[str, str]](dict)
    first = ["win_rate", *_moving_most(result)[:_PANELS]]
    for style, each in by_name(result).items():
        rows, own_names = _worth_telling(each, each.measures), _own_names(each.measures)
        if each.best:
            own = each.points.rename(columns={"win_rate": "value"})
            rows = pd.concat([own.assign(name="win_rate", label=f"Win rate of {each.strategy}", unit="rate"), rows])
        for name in dict.fromkeys([*first, *_BY_STYLE, *own_names]):
            at = rows[rows["name"] == name]
            if len(at) and (name == "win_rate" or is_comparable(name, result.across_counts)):
                label, unit = at["label"].iloc[0], at["unit"].iloc[0]
                xs = at[keys[0]].tolist()
                if len(keys) > 1:
                    xs = [", ".join(map(setting, point)) for point in at[keys].astype(object).values]
                panels[label].append(_panel(style, unit, xs, at))
                if label == next(iter(panels)) or name in ("turns", *own_names):
                    figures = [_figure(row.value, row.low, row.high, unit) for row in at.itertuples()]
                    for x, (figure, _) in zip(xs, _win_rates(each) if name == "win_rate" else figures, strict=True):
                        cells[f"{label}, {setting(x)}"][style] = figure
    table = pd.DataFrame([{f"By {', '.join(keys)}": name, **row} for name, row in cells.items()])
    title = f"The sweep of {listed(keys)}, by style"
    pages = {"styles": dict([*panels.items()][:_PANELS]), "styles-2": dict([*panels.items()][_PANELS:])}
    charts = [
        chart(file, title, "many_runs.series", key=", ".join(keys), panels=own)
        for file, own in pages.items()
        if own and (len(keys) == 1 or len(table) <= 12)
    ]
    return Section("The styles side by side", _meanings_text(result), table, charts, leads=True)


def tell_styles(result: Sweep) -> tuple[list[str], list[Section]]:
    first: dict[str, pd.DataFrame] = {}
    findings = _worth_telling(result, result.findings)
    for rows in sorted(in_order(findings), key=lambda rows: rows["holds_for"].iloc[0] != DEPENDS):
        first.setdefault(rows["name"].iloc[0], rows)  # A measure may have been tested between several pairs of points.
    groups = sorted(first.values(), key=lambda rows: (rows["name"].iloc[0] != "win_rate", rows["rank"].iloc[0]))
    groups.sort(key=lambda rows: rows["holds_for"].iloc[0] == SOME)
    verdict = told(groups, partial(_wording, result), partial(_label, result), 3)
    verdict = verdict or [f"No balance measure clearly moves across the sweep for {listed(by_name(result), 'or')}."]
    verdict += [sentence for each in result.styles if each.best for sentence in _best_sentences(each)[:1]]
    for_all = [group for group in result.same_games if all(group in each.same_games for each in result.styles)]
    verdict += search_sentences(for_all)
    verdict[:0] = seating_sentences({each.style: each.seatings for each in result.styles})
    return verdict, [_styles_section(result), *_seats_section(result.styles)]
