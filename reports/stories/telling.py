"""The story of any result."""

from dataclasses import replace

from reports.stories import balance, cards, compare, simulate, sweep, tournament, tune
from reports.stories.shared import unfinished_sentences
from reports.stories.story import Story
from sim.runs.result import Result

_TELLERS = {
    each.__name__.rpartition(".")[2]: each.tell for each in (balance, cards, compare, simulate, sweep, tournament, tune)
}


def story_of(result: Result) -> Story:
    story = _TELLERS[result.kind](result)
    if result.facts["unfinished"] < result.facts["games"]:
        return story
    return replace(
        story, verdict=["No game finished, so nothing can be said about who wins.", *unfinished_sentences(result)]
    )
