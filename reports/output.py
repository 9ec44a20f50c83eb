"""A result as sentences, tables, figures and files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reports.spreadsheet import write_summary
from reports.story import story_of
from sim.errors import InputError
from sim.result import Result
from sim.rules.differences import provenance
from sim.strategy import Strategy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def verdict(result: Result) -> str:
    """The finding in plain sentences."""
    return " ".join(story_of(result).verdict)


def tables(result: Result) -> dict[str, pd.DataFrame]:
    """The result's figures with their intervals, by table name."""
    return dict(result.tables)


def figures(result: Result) -> dict[str, "Figure"]:
    """The report's charts by name."""
    return {chart.name: chart.draw() for section in story_of(result).sections for chart in section.charts}


def write_report(
    result: Result, folder: str | Path | None = None, strategies: Sequence[Strategy] = ()
) -> Path:
    """Write report.html, charts/ and summary.csv, by default into the result's own folder."""
    from reports.page import write_page

    where = folder or result.folder
    if where is None:
        raise InputError("This result has no folder. Give write_report one.")
    write_summary(result, Path(where))
    return write_page(result, Path(where), {})


def present(result: Result, as_json: bool, report: bool) -> None:
    """What a command does with its result."""
    assert result.folder is not None, "commands always write a folder"
    if not as_json:
        from reports.terminal import console, print_result, say

        print_result(result)  # First, so that the answer does not wait for the charts.
    written = write_report(result) if report else write_summary(result, result.folder)
    if as_json:
        extra = {"verdict": verdict(result), "rests_on": provenance(result.setup.rules)}
        print(json.dumps({**result.as_json(), **extra}, indent=1))
    else:
        say(console(), f"\n{'Report' if report else 'Summary'}: {written}")
