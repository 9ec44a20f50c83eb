"""The events of many games as a Parquet or CSV file, written a piece at a time."""

import codecs
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from reports.files.spreadsheet import as_text
from sim.common.files import writing


def _for_a_spreadsheet(piece: pd.DataFrame) -> pd.DataFrame:
    names = piece.select_dtypes("category")
    return piece.assign(**{name: column.map(as_text, na_action="ignore") for name, column in names.items()})


def _writer(file: IO[bytes], schema: pa.Schema, is_csv: bool) -> Any:
    if not is_csv:
        return pyarrow.parquet.ParquetWriter(file, schema)
    file.write(codecs.BOM_UTF8)  # It makes Excel read accents rightly.
    return pyarrow.csv.CSVWriter(file, schema)


def write_events(pieces: Iterable[pd.DataFrame], path: Path) -> int:
    """Return the number of rows."""
    is_csv, rows, writer = path.suffix.lower() == ".csv", 0, None
    with writing(path) as partial, partial.open("wb") as file, ExitStack() as closing:
        for piece in pieces:
            table = pa.Table.from_pandas(_for_a_spreadsheet(piece) if is_csv else piece, preserve_index=False)
            writer = writer or closing.enter_context(_writer(file, table.schema, is_csv))
            writer.write_table(table)
            rows += len(table)
    return rows
