"""summary.csv: all of a result's tables, one under another."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sim.common.files import write_file
from sim.results.result import Result

_FIRST = ["table", "name", "value", "low", "high"]
_VALUES = ("value", "win_rate", "difference", "share", "gain", "effect")
# These also have a win rate or a share, but `low` and `high` are the range of the gain.
_OF_GAINS = ("habits", "combinations", "equilibrium")
# A report shows these in percentage points. Here they are fractions, as every rate is.
_UNITS = {"unit": {"points": "fraction"}}
_NAMES = ("name", "seat", "start")


def as_text(cell: object) -> object:
    """A spreadsheet runs a cell that begins with one of these signs; after an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _uniform(name: str, table: pd.DataFrame) -> pd.DataFrame:
    renamed = {}
    nested = [c for c in table if isinstance(cell := table[c].iloc[0], list) and cell and isinstance(cell[0], dict)]
    values = ("gain", *_VALUES) if name.rpartition("/")[2] in _OF_GAINS else _VALUES
    for common, columns in (("value", values), ("name", _NAMES)):
        renamed[next((column for column in columns if column in table), common)] = common
    table = table.drop(columns=nested).rename(columns=renamed)
    table = table.replace(_UNITS).replace([math.inf, -math.inf], math.nan)
    return table.astype(object).assign(table=name)


def _inner_tables(result: Result) -> Iterator[pd.DataFrame]:
    """Those of the other styles and numbers of players, under names such as "expert/seats"."""
    for part in result.by_players or [result]:
        for each in part.each_style[1:] if part is result else part.each_style:
            path = filter(None, [f"{part.setup.players} players" if part is not result else "", each.style])
            prefix = "/".join(path)
            yield from (_uniform(f"{prefix}/{name}", table) for name, table in each.tables.items() if len(table))


def write_summary(result: Result, folder: Path) -> Path:
    totals = pd.DataFrame({"name": ["games", "unfinished"], "value": [result.game_count, result.unfinished]})
    tables = {"totals": totals, **result.tables}
    parts = [_uniform(name, table) for name, table in tables.items() if len(table)]
    summary = pd.concat([*parts, *_inner_tables(result)])
    summary = summary.reindex(columns=[*_FIRST, *summary.columns.drop(_FIRST, errors="ignore")])
    cells = summary.astype(object).rename(columns=as_text)
    cells = cells.apply(lambda column: pd.Series([*map(as_text, column)], dtype=object))
    # The byte-order mark makes Excel read accents rightly.
    write_file(folder / "summary.csv", cells.to_csv(index=False).encode("utf-8-sig"))
    return folder / "summary.csv"
