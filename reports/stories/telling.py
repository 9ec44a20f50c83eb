"""The story of any result."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from types import ModuleType

from reports.stories.notes.assumptions import signature
from reports.stories.notes.house_rules import given_starts_sentences, house_rule_sentences
from reports.stories.notes.next_steps import next_steps
from reports.stories.notes.trust import trust_sentences
from reports.stories.sections.series import series_sections, with_series
from reports.stories.sections.shared import unfinished_sentences
from reports.stories.story import Section, Story, within
from reports.stories.studies import balance
from reports.words import lower_first
from sim.common.words import counted
from sim.results.kinds import Balance
from sim.results.result import Result
from sim.stats.judging import FEWEST_BLOCKS


def _teller(result: Result) -> ModuleType:
    is_own_training = result.kind == "train" and result.setup.game.own_text
    return import_module(f"reports.stories.studies.{'train_own' if is_own_training else result.kind}")


def _signed(result: Result, sections: Iterable[Section]) -> list[Section]:
    note = signature(result)
    return [replace(each, charts=[replace(c, note=c.note or note) for c in each.charts]) for each in sections]


def cannot_judge(result: Result) -> list[str]:
    if result.unfinished == result.game_count:
        return ["No game finished, so nothing can be said about who wins.", *unfinished_sentences(result)]
    if result.blocks < FEWEST_BLOCKS:
        few = f"Too few games to judge: they cover only {counted(result.blocks, 'deal')}. Play some thousands."
        return [few, *unfinished_sentences(result)]
    return []


def _of_styles(result: Result) -> Story:
    """What the styles agree on, and then each one's own figures. Only the first has its own charts."""
    stories = [_told(each) for each in result.styles]
    if all(cannot_judge(each) for each in result.styles):
        verdict, sections = cannot_judge(result), []
    else:
        verdict, sections = _teller(result).tell_styles(result)
        verdict += [sentence for each in result.styles for sentence in unfinished_sentences(each)[:1]]
    names = {chart.name for section in sections for chart in section.charts}
    for index, (style, story) in enumerate(zip(result.styles, stories, strict=True)):
        own = [section for section in story.sections if not names & {chart.name for chart in section.charts}]
        sections += within(style.style, "", own, charts=index == 0)
    return Story(stories[0].title, verdict, _signed(result, sections))


def _of_counts(result: Balance) -> Story:
    """A search that was made for each number of players."""
    verdict, sections = [], []
    for each in result.by_players:
        unsaved = each.copy()
        unsaved.saved = None  # One file holds them all, and is named once.
        story, players = _told(unsaved), each.setup.players
        verdict.append(f"With {players} players: {lower_first(story.verdict[0])}")
        verdict += [f"- {line}" for line in story.verdict[1:]]
        sections += within(f"{players} players", f"-{players}-players", story.sections, leading=True)
    return Story(story.title, verdict + balance.saved_sentences(result), sections)


def _told(result: Result) -> Story:
    if isinstance(result, Balance) and result.by_players:
        return _of_counts(result)
    if len(result.styles) > 1:
        return _of_styles(result)
    story = _teller(result).tell(result)
    return Story(story.title, cannot_judge(result) or story.verdict, _signed(result, story.sections))


def story_of(result: Result) -> Story:
    story = with_series(result, _told(result))
    story.sections.extend(_signed(result, series_sections(result)))
    verdict = story.verdict + house_rule_sentences(result) + given_starts_sentences(result) + trust_sentences(result)
    sections = sorted(story.sections, key=lambda section: not section.leads)
    return Story(story.title, verdict, sections, [] if cannot_judge(result) else next_steps(result))
