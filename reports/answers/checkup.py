"""The answer of `checkup`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line
from reports.stories.notes.next_steps import Step, purpose_of
from reports.stories.sections.problems import chart_names, problems_of
from reports.stories.story import Story
from reports.words import lower_first, some_of, upper_first
from sim.common.words import counted, listed, number, percent
from sim.results.kinds import Checkup
from sim.results.parts import CheckedVariant
from sim.studies.diagnosing.problems import TOPICS, counts_text

_MOST_ROWS = 5


def _title(row: Any) -> str:
    return row.title if row.card else lower_first(row.title)


def _line(row: Any, opening: str = "") -> Line:
    """An older run has neither a short figure nor a cause."""
    cause = f", caused by {row.cause}" if getattr(row, "cause", "") else ""
    who = getattr(row, "among", "")
    who = f"{who} players{', and others' if row.styles[1:] else ''}" if who else ", ".join(row.styles)
    return Line((f"{opening}: {_title(row)}" if opening else row.title) + cause, getattr(row, "brief", ""), who)


def _table(result: Checkup) -> pd.DataFrame:
    cells, rules = result.cells, result.setup.rules
    players = cells.iloc[(cells["players"] - rules.players).abs().argmin()]["players"]
    own = cells[cells["players"] == players][:_MOST_ROWS]
    columns = {counted(players, "player"): list(own["style"])}
    for seat in range(1 if rules.is_cooperative else players):
        name = (
            "won" if rules.is_cooperative else rules.name_of(seat) if players == rules.players else f"seat {seat + 1}"
        )
        columns[upper_first(name)] = [percent(seats[seat]["win_rate"], int(players < 6)) for seats in own["seats"]]
    return pd.DataFrame(columns | {"Minutes": [number(each, 0) for each in own["minutes"]]})


def _next_step(result: Checkup, problems: pd.DataFrame) -> Step | None:
    """For the worst of them."""
    return next(((purpose_of(row.measure, result, row.command), row.command) for row in problems.itertuples()), None)


def _playtest_notes(result: Checkup) -> list[str]:
    if not (found := result.playtests):
        return []
    games = f"Your {counted(found['games'], 'logged game')}"
    if not found["nearest"]:
        return [
            f"Careful: {lower_first(games)} differ from every style's, so these findings may not hold at your table."
        ]
    return [f"{games} do not clearly differ from those of {some_of(found['nearest'], 3, 'other style', 'or')}."]


def _chart(result: Checkup, problems: Sequence[Any]) -> str:
    """That of the first of these. Without one, or in an older run, the win rates are what there is to show."""
    if problems and result.checks is not None:
        return chart_names(result)[problems[0].title]
    if result.setup.rules.is_cooperative:
        return "won"
    return "seats-1" if result.variants else "seats"


def _fates(result: Checkup, variant: CheckedVariant) -> list[tuple[str, Any]]:
    """Each problem with what became of it. What the variant cured and what it broke come first."""
    after = {row.title: row for row in pd.DataFrame(variant["problems"]).itertuples()}
    before = list(zip(result.problems.itertuples(), variant["fates"], strict=True))
    fates = [("Cured", row) for row, fate in before if fate == "cured"]
    fates += [("New", row) for title, row in after.items() if title not in set(result.problems["title"])]
    fates += [("No longer clear", row) for row, fate in before if fate == "no longer clear"]
    return fates + [("Remains", after.get(row.title, row)) for row, fate in before if fate == "remains"]


def _of_variants(result: Checkup) -> Answer:
    lines, heads, rest, by_variant = [], [], [], [_fates(result, variant) for variant in result.variants]
    for variant, fates in zip(result.variants, by_variant, strict=True):
        prefix = f"{variant['name']}. " if result.variants[1:] else ""
        room = max(MOST_LINES // len(result.variants), 1)
        rest += [f"{_title(row)} ({fate.lower()})" for fate, row in fates[room:]]
        for fate, row in fates[:room]:
            line = _line(row, fate)
            lines.append(Line(prefix + line.claim, line.figure if fate in ("New", "Remains") else "", line.who))
        cured, new = (sum(fate == each for fate, _ in fates) for each in ("Cured", "New"))
        before = len(result.problems)
        cures = f"cures {cured or 'none'} of {counted(before, 'problem')}, and " if before else ""
        heads.append(f"{variant['name']} {cures}shows {counted(new, 'new problem') if new else 'no new problem'}.")
    chart = _chart(result, [row for fates in by_variant for _, row in fates])
    step = _next_step(result, problems_of(result.variants[0])) if len(result.variants) == 1 else None
    notes = [f"Also: {some_of(rest, 3)}."] if rest else []
    return Answer(" ".join(heads), lines, notes + _playtest_notes(result), chart=chart, next_step=step)


def checkup(result: Checkup, story: Story) -> Answer:
    if result.variants:
        return _of_variants(result)
    rows, name = list(result.problems.itertuples()), result.setup.rules.name
    found = f"{counted(len(rows), 'problem')}{', worst first' if rows[1:] else ''}" if rows else "no problem that shows"
    headline = f"With {counts_text(result.cells['players'])}, {name} has {found}."
    notes = [f"Also: {some_of([*map(_title, rest)], 3)}."] if (rest := rows[MOST_LINES:]) else []
    parts = [f"Healthy: {', '.join(TOPICS[each] for each in result.healthy)}."] if result.healthy else []
    parts += (
        [f"Too near the line to tell: {listed(TOPICS[each] for each in result.unresolved)}."]
        if result.unresolved
        else []
    )
    notes += [" ".join(parts)] if parts else []
    notes += [f"{style} did not play with {counts_text(counts)}." for style, counts in result.left_out.items()]
    lines, step = [_line(row) for row in rows[:MOST_LINES]], _next_step(result, result.problems)
    return Answer(
        headline, lines, notes + _playtest_notes(result), _table(result), chart=_chart(result, rows), next_step=step
    )
