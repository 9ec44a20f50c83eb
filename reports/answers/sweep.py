"""The answer of `sweep`."""

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line
from reports.answers.changes import seating_notes
from reports.answers.effects import in_a_phrase, line_of, more_notes
from reports.stories.notes.rule_words import meaning_of
from reports.stories.sections.effects import Effect, Shift, ranked
from reports.stories.sections.measure_words import LENGTHS
from reports.stories.sections.shared import name_of, search_sentences, settings_at, skilled_first
from reports.stories.story import Story
from reports.words import figure_and_range, lower_first, settings_text, some_of
from sim.common.errors import setting
from sim.common.words import listed, number, percent
from sim.results.kinds import Sweep
from sim.stats.judging import CHANGED

_MOST_POINTS, _COLUMNS = 6, 2


def _values(result: Sweep, name: str) -> list[float]:
    """By point."""
    keys, rows = list(result.varied), result.measures[result.measures["name"] == name]
    return list(
        result.points[keys].astype(object).merge(rows.astype(dict.fromkeys(keys, object)), "left", keys)["value"]
    )


def _point(result: Sweep, point: int) -> str:
    return " and ".join(setting(result.points[key].astype(object)[point]) for key in result.varied)


def _effects(result: Sweep) -> list[tuple[Effect, tuple[int, int]]]:
    """Each between the two points where it differs most for the most skilled style that it moves for."""
    styles, ends = skilled_first(result), dict[str, tuple[int, int]]()
    for each in styles:
        for span in each.spans[each.spans["outcome"] == CHANGED].itertuples():
            ends.setdefault(span.name, (min(span.least, span.most), max(span.least, span.most)))
    shifts: dict[str, list[Shift]] = {name_of(each): [] for each in styles}
    for each in styles:
        for span in each.spans[each.spans["name"].isin(list(ends))].itertuples():
            first, last = ends[span.name]
            is_clear = span.outcome == CHANGED and {span.least, span.most} == {first, last}
            if result.findings is not None:
                own = result.findings.query("style == @each.style and name == @span.name and shows != 0")
                is_clear |= bool(own["subject"].isin([f"{first} {last}", f"{last} {first}"]).any())
            if is_clear:
                values = _values(each, span.name)
                shifts[name_of(each)].append(Shift(span.name, span.label, span.unit, values[first], values[last]))
    return [(effect, ends[effect.shift.name]) for effect in ranked(shifts)]


def _table(result: Sweep, effects: list[Effect]) -> pd.DataFrame | None:
    if len(result.points) > _MOST_POINTS:
        return None
    columns = {", ".join(result.varied): [_point(result, point) for point in result.points.index]}
    if result.best:
        columns["Win rate"] = [percent(rate) for rate in result.points["win_rate"]]
    for name, label, unit, *_ in (effect.shift for effect in effects[:_COLUMNS]):
        if name in LENGTHS:
            columns["Minutes"] = [number(value * result.pace / 60, 0) for value in _values(result, name)]
        else:
            columns[label] = [figure_and_range(each, each, each, unit)[0] for each in _values(result, name)]
    return pd.DataFrame(columns) if len(columns) > 1 else None


def _best_line(result: Sweep) -> list[Line]:
    if not result.best:
        return []
    level, who = result.points[result.points["level_with_best"]], f"against {name_of(result)}"
    if len(level) == len(result.points) > 1:
        return [Line(f"No value is clearly best for {result.strategy}", percent(result.best["win_rate"]), who)]
    values = settings_text(result.best["values"])
    others = [_point(result, point) for point in level.index if settings_at(result, point) != values]
    tied = f", or perhaps {some_of(others, 2, 'other', 'or')}" if others else ""
    return [Line(f"{result.strategy} wins most with {values}{tied}", percent(result.best["win_rate"]), who)]


def _meanings(result: Sweep) -> list[str]:
    abouts = {key: result.meanings.get(key) or meaning_of(result, key) for key in result.varied}
    return [
        f"{key}: {lower_first(about.partition('. ')[0]).removesuffix('.')}." for key, about in abouts.items() if about
    ]


def sweep(result: Sweep, story: Story) -> Answer:
    skilled, found = skilled_first(result)[0], _effects(result)
    lines, keys, name = _best_line(skilled), listed(result.varied), result.setup.rules.name
    room, effects = MOST_LINES - len(lines), [effect for effect, _ in found]
    headline, way = f"What {keys} does to {name}:" if lines or found else f"Nothing clearly moves with {keys}.", None
    if found and not lines:
        way = found[0][1]
        phrase = in_a_phrase([effect for effect, ends in found if ends == way])
        opening = f"Going from {_point(result, way[0])} to {_point(result, way[1])} in {keys}"
        headline = f"{opening} makes {name} {phrase}." if phrase else f"{opening} changes {name}."
    for effect, ends in found[:room]:
        line = line_of(effect, result)
        between = f", from {_point(result, ends[0])} to {_point(result, ends[1])}" if ends != way else ""
        lines.append(line._replace(claim=line.claim + between))
    notes = seating_notes(skilled) or _meanings(result)
    same = [group for group in result.same_games if all(group in each.same_games for each in result.each_style)]
    notes += search_sentences(same[:1])
    if result.at_edge and result.best and not result.points["level_with_best"].all():
        notes.append(f"A better {listed(result.at_edge)} may lie beyond the values tried.")
    return Answer(headline, lines, notes + more_notes(effects[room:]), _table(skilled, effects), name_of(skilled))
