"""The events of many games as a Parquet or CSV file, written a chunk at a time."""

import codecs
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from reports.files.spreadsheet import as_text
from sim.common.files import writing


def _for_a_spreadsheet(chunk: pd.DataFrame) -> pd.DataFrame:
    names = chunk.select_dtypes("category")
    return chunk.assign(**{name: column.map(as_text, na_action="ignore") for name, column in names.items()})


def _writer(file: IO[bytes], schema: pa.Schema, is_csv: bool) -> pyarrow.parquet.ParquetWriter | pyarrow.csv.CSVWriter:
    if not is_csv:
        return pyarrow.parquet.ParquetWriter(file, schema)
    file.write(codecs.BOM_UTF8)  # It makes Excel read accents rightly.
    return pyarrow.csv.CSVWriter(file, schema)


def write_events(chunks: Iterable[pd.DataFrame], path: Path) -> int:
    """Return the number of rows."""
    is_csv, rows, writer = path.suffix.lower() == ".csv", 0, None
    with writing(path) as partial, partial.open("wb") as file, ExitStack() as closing:
        for chunk in chunks:
            table = pa.Table.from_pandas(_for_a_spreadsheet(chunk) if is_csv else chunk, preserve_index=False)
            writer = writer or closing.enter_context(_writer(file, table.schema, is_csv))
            writer.write_table(table)
            rows += len(table)
    return rows
