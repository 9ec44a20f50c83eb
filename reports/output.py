"""A result as sentences, tables, figures and files."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reports.answers.answer import Answer
from reports.answers.answering import answer_of
from reports.files.spreadsheet import write_summary
from reports.stories.notes.next_steps import Step, next_steps
from reports.stories.story import Story, Watch
from reports.stories.telling import story_of
from sim.common.errors import InputError, ReplayMismatch
from sim.common.files import write_file
from sim.common.sharing import shared_word, with_words
from sim.common.trust import UntrustedCode, forbidding_code
from sim.results.fields import plain
from sim.results.kinds import Checkup
from sim.results.opening import open_trial
from sim.results.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger("insidelane")


def verdict(result: Result) -> str:
    """The finding in plain sentences."""
    return " ".join(story_of(result).verdict)


def answer(result: Result) -> str:
    """The few lines with which a command and a report open."""
    return "\n".join(answer_of(result, story_of(result)).sentences())


def tables(result: Result) -> dict[str, pd.DataFrame]:
    """The result's figures with their intervals, by table name."""
    return dict(result.tables)


def figures(result: Result) -> dict[str, "Figure"]:
    """The report's charts by name."""
    return {chart.name: chart.draw() for section in story_of(result).sections for chart in section.charts}


def _replay_page(result: Result, watch: Watch, path: Path) -> str | None:
    """A run that was opened from its folder keeps its pages, and runs none of a user's code to make more."""
    from reports.files.replay_forms import replay_page
    from reports.replaying import picked

    if result.is_opened and result.folder and (kept := result.folder / "replays" / path.name).exists():
        write_file(path, page := kept.read_text("utf-8"))
        return page
    if isinstance(watch.run, Path) and not all(each.source for each in open_trial(watch.run).setup.entrants):
        return None  # A strategy from a notebook has no file.
    game, pick = (None, watch.game) if isinstance(watch.game, str) else (watch.game, None)
    with forbidding_code(result.is_opened):
        write_file(path, page := replay_page(picked(watch.run, game, pick), watch))
    return page


def _replay_pages(result: Result, story: Story, folder: Path) -> dict[str, str]:
    pages, left_out = {}, 0
    for name, watch in {each.name: each for section in story.sections for each in section.watch}.items():
        try:
            pages[name] = _replay_page(result, watch, folder / "replays" / f"{name}.html")
        except UntrustedCode:
            left_out += 1
        except (InputError, ReplayMismatch) as error:
            log.warning("The report has no replay of %s: %s", watch.text, error)
    if left_out:
        log.warning(
            "%s left out of the report: making one would run a user's own Python. `insidelane replay` shows a game.",
            "1 replay is" if left_out == 1 else f"{left_out} replays are",
        )
    return {name: page for name, page in pages.items() if page}


def _shared_step(step: Step) -> Step:
    words, command = step
    return words, with_words(command, shared_word)


def _for_sharing(result: Result, story: Story) -> tuple[Story, Answer]:
    shared = result.for_sharing()
    before, after = (plain([each.facts, isinstance(each, Checkup) and each.problems]) for each in (result, shared))
    if before != after:
        story = replace(story, verdict=story_of(shared).verdict)
    steps = next_steps(result, for_sharing=True) if story.next_steps else []
    sections = [replace(each, step=each.step and _shared_step(each.step)) for each in story.sections]
    story = replace(story, sections=sections, next_steps=[*map(_shared_step, steps)])
    return story, answer_of(shared, story)


def write_story(result: Result, story: Story, folder: Path) -> Path:
    from reports.files.page import write_page

    shared_story, answer = _for_sharing(result, story)
    summary = write_summary(result.for_sharing(), folder, answer).read_bytes()
    return write_page(result, shared_story, answer, folder, _replay_pages(result, story, folder), summary)


def write_report(result: Result, folder: str | Path | None = None) -> Path:
    """Write report.html and the files that go with it, by default into the result's own folder."""
    if (given := folder or result.folder) is None:
        raise InputError("This result has no folder. Give write_report one.")
    return write_story(result, story_of(result), Path(given))
