"""summary.csv: all of a result's tables, one under another."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from sim.common.files import write_file
from sim.runs.result import Result

_FIRST = ["table", "name", "value", "low", "high"]
_VALUES = ("value", "win_rate", "difference", "share")
_NAMES = ("name", "seat", "start")


def as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that begins with one of these signs; after an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _uniform(name: str, table: pd.DataFrame) -> pd.DataFrame:
    renamed = {}
    for common, columns in (("value", _VALUES), ("name", _NAMES)):
        renamed[next((column for column in columns if column in table), common)] = common
    return table.rename(columns=renamed).replace([math.inf, -math.inf], math.nan).astype(object).assign(table=name)


def write_summary(result: Result, folder: Path) -> Path:
    totals = pd.DataFrame(
        {"name": ["games", "unfinished"], "value": [result.facts["games"], result.facts["unfinished"]]}
    )
    tables = {"totals": totals, **result.tables}
    summary = pd.concat([_uniform(name, table) for name, table in tables.items() if len(table)])
    summary = summary.reindex(columns=[*_FIRST, *summary.columns.drop(_FIRST, errors="ignore")])
    cells = (
        summary.astype(object)
        .rename(columns=as_text)
        .apply(lambda column: pd.Series([*map(as_text, column)], dtype=object))
    )
    # The byte-order mark makes Excel read accents rightly.
    write_file(folder / "summary.csv", cells.to_csv(index=False).encode("utf-8-sig"))
    return folder / "summary.csv"
