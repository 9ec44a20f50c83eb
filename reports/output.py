"""A result as sentences, tables, figures and files."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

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


def _games_to_watch(result: Result) -> dict[str, tuple[str, Any, int | None, str | None]]:
    """By page: the link's words, the run, and the game's number or pick."""
    if isinstance(result, Run) and result.facts["unfinished"] < result.facts["games"]:
        picks = {"typical": "a typical game", "biggest-comeback": "the biggest comeback"}
        return {pick: (text, result, None, pick) for pick, text in picks.items()}
    if result.kind != "train" or result.folder is None:
        return {}
    run, rows = result.folder / result.facts["shown_in"], enumerate(result.tables["behaviour"].itertuples(), 1)
    return {f"habit-{place}": (f"a game for “{row.deed}”", run, row.game, None) for place, row in rows}


def _write_replays(result: Result, folder: Path) -> dict[str, str]:
    """The report's links. A run that was opened from its folder keeps its pages, and runs no house rule of its own."""
    from reports.files.replay_forms import write_replay
    from reports.replaying import picked

    links, rules = dict[str, str](), result.setup.rules
    has_code = any(rule.source != shipped(rules.game).get(name) for name, rule in rules.in_force.items())
    for name, (text, run, game, pick) in _games_to_watch(result).items():
        page = f"replays/{name}.html"
        try:
            if not (result.is_opened and ((folder / page).exists() or has_code)):
                write_replay(picked(run, game, pick), folder / page)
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
