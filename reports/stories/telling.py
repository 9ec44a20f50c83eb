"""The story of any result."""

from dataclasses import replace

from reports.stories import balance, cards, compare, simulate, sweep, tournament, tune
from reports.stories.shared import unfinished_sentences
from reports.stories.story import Story
from reports.words import counted
from sim.runs.result import Result
from sim.stats.judging import FEWEST_BLOCKS

_TELLERS = {
    each.__name__.rpartition(".")[2]: each.tell for each in (balance, cards, compare, simulate, sweep, tournament, tune)
}


def story_of(result: Result) -> Story:
    story, facts = _TELLERS[result.kind](result), result.facts
    if facts["unfinished"] == facts["games"]:
        nothing = "No game finished, so nothing can be said about who wins."
    elif facts["blocks"] < FEWEST_BLOCKS:
        nothing = f"Too few games to judge: they cover only {counted(facts['blocks'], 'deal')}. Play some thousands."
    else:
        return story
    return replace(story, verdict=[nothing, *unfinished_sentences(result)])
