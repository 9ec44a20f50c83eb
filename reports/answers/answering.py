"""The answer of any result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reports.answers import cards, changes, checkup, players, review, simulate, sweep
from reports.answers.answer import Answer
from reports.answers.caveats import basis_of, caveats_of, robust_notes
from reports.stories.story import Story
from reports.stories.telling import cannot_judge
from sim.results.result import Result

_BY_KIND: dict[str, Callable[[Any, Story], Answer]] = {
    function.__name__: function
    for function in (
        *(simulate.simulate, checkup.checkup, cards.cards, changes.compare, changes.balance, sweep.sweep),
        *(players.habits, players.tournament, players.tune, players.train, players.advise, review.review),
    )
}


def answer_of(result: Result, story: Story) -> Answer:
    if all(map(cannot_judge, result.each_style)):
        return Answer(story.verdict[0], basis=basis_of(result, ""))
    answer = _BY_KIND[result.kind](result, story)
    charts = [chart.name for section in story.sections for chart in section.charts]
    return replace(
        answer,
        notes=answer.notes + robust_notes(result),
        chart=answer.chart if answer.chart in charts else next(iter(charts), ""),
        next_step=answer.next_step or next(iter(story.next_steps), None),
        caveats=caveats_of(result),
        basis=basis_of(result, answer.figures_of),
    )
