"""A result as sentences, tables, figures and files."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reports.files.spreadsheet import write_summary
from reports.stories.telling import story_of
from sim.common.errors import InputError, ReplayMismatch
from sim.house_rules.catalogue import shipped
from sim.runs.result import Result, Run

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


def _write_replays(result: Result, folder: Path) -> dict[str, str]:
    """The report's links. A run that was opened from its folder keeps its pages, and runs no house rule of its own."""
    from reports.files.replay_forms import write_replay
    from reports.replaying import picked

    links, rules = dict[str, str](), result.setup.rules
    has_code = any(rule.source != shipped(rules.game).get(name) for name, rule in rules.in_force.items())
    if isinstance(result, Run) and result.facts["unfinished"] < result.facts["games"]:
        for pick, text in (("typical", "a typical game"), ("biggest-comeback", "the biggest comeback")):
            page = f"replays/{pick}.html"
            try:
                if result.lineup or not ((folder / page).exists() or has_code):
                    write_replay(picked(result, None, pick), folder / page)
                links |= {text: page} if (folder / page).exists() else {}
            except (InputError, ReplayMismatch) as error:
                log.warning("The report has no replay of %s: %s", text, error)
    return links


def write_report(result: Result, folder: str | Path | None = None) -> Path:
    """Write report.html, charts/, replays/ and summary.csv, by default into the result's own folder."""
    from reports.files.page import write_page

    where = folder or result.folder
    if where is None:
        raise InputError("This result has no folder. Give write_report one.")
    write_summary(result, Path(where))
    return write_page(result, Path(where), _write_replays(result, Path(where)))
