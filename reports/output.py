"""A result as sentences, tables, figures and files."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reports.files.spreadsheet import write_summary
from reports.stories.story import Story, Watch
from reports.stories.telling import story_of
from sim.common.errors import InputError, ReplayMismatch
from sim.common.files import write_file
from sim.house_rules.catalogue import shipped
from sim.runs.opening import open_trial
from sim.runs.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger("insidelane")


def verdict(result: Result) -> str:
    """The finding in plain sentences."""
    return " ".join(story_of(result).verdict)


def tables(result: Result) -> dict[str, pd.DataFrame]:
    """The result's figures with their intervals, by table name."""
    return dict(result.tables)


def figures(result: Result) -> dict[str, "Figure"]:
    """The report's charts by name."""
    return {chart.name: chart.draw() for section in story_of(result).sections for chart in section.charts}


def _replay_page(result: Result, watch: Watch, path: Path) -> str | None:
    """A run that was opened from its folder keeps its pages, and runs no house rule of its own."""
    from reports.files.replay_forms import replay_page
    from reports.replaying import picked

    if result.is_opened and path.exists():
        return path.read_text("utf-8")
    setup = (open_trial(watch.run) if isinstance(watch.run, Path) else watch.run).setup
    has_code = any(rule.source != shipped(setup.rules.game).get(name) for name, rule in setup.rules.in_force.items())
    is_from_python = isinstance(watch.run, Path) and not all(entrant.source for entrant in setup.entrants)
    if is_from_python or (result.is_opened and has_code):
        return None
    game, pick = (None, watch.game) if isinstance(watch.game, str) else (watch.game, None)
    write_file(path, page := replay_page(picked(watch.run, game, pick), watch))
    return page


def _replay_pages(result: Result, story: Story, folder: Path) -> dict[str, str]:
    pages = {}
    for name, watch in {each.name: each for section in story.sections for each in section.watch}.items():
        try:
            pages[name] = _replay_page(result, watch, folder / "replays" / f"{name}.html")
        except (InputError, ReplayMismatch) as error:
            log.warning("The report has no replay of %s: %s", watch.text, error)
    return {name: page for name, page in pages.items() if page}


def write_story(result: Result, story: Story, folder: Path) -> Path:
    from reports.files.page import write_page

    summary = write_summary(result, folder).read_bytes()
    return write_page(result, story, folder, _replay_pages(result, story, folder), summary)


def write_report(result: Result, folder: str | Path | None = None) -> Path:
    """Write report.html, charts/, replays/ and summary.csv, by default into the result's own folder."""
    if (given := folder or result.folder) is None:
        raise InputError("This result has no folder. Give write_report one.")
    return write_story(result, story_of(result), Path(given))
