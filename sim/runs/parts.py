"""A part: some consecutive blocks of a match, as sums and as a Parquet file."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.engine.game import Columns, Game
from sim.engine.parts import required
from sim.matches.match import Setup
from sim.matches.simulator import Simulator
from sim.stats.totals import Totals, totals_of


@dataclass(frozen=True)
class Part:
    first: int  # block
    end: int
    totals: Totals
    parquet: bytes | None
    seconds: float


def _names(setup: Setup, codes: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.array(codes.astype(np.int8), mask=missing), setup.names, safe=False)


def _named_breakdown(game: Game, column: str) -> Sequence[str]:
    """The names that a column's numbers stand for, if it is of sides."""
    return next((each.names for each in game.breakdowns if column.rpartition("_")[0] == each.column), ())


def to_parquet(setup: Setup, columns: Columns) -> bytes:
    winner, game = columns["winner"], setup.game
    stored: dict[str, object] = {"game": columns["game"], "block": columns["game"] // setup.block_size}
    for name, values in columns.items():
        if name.startswith("strategy_"):
            stored[name] = _names(setup, values)
        elif named := _named_breakdown(game, name):
            stored[name] = pa.DictionaryArray.from_arrays(values.astype(np.int8), list(named))
        elif name.startswith("steps_left_"):
            route = np.float32(required(game.progress).route(setup.rules))
            stored[name.replace("steps_left", "progress")] = 1 - values.astype(np.float32) / route
        else:
            stored[name] = values
        if name == "winner":
            seated = np.stack([columns[f"strategy_{seat + 1}"] for seat in range(setup.players)])
            stored["winner_strategy"] = _names(setup, seated[winner - 1, np.arange(len(winner))], winner == 0)
    table, sink = pa.table(stored), pa.BufferOutputStream()
    whole = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    # Bit-packed differences are several times faster to write than the default, and as small.
    pq.write_table(
        table,
        sink,
        use_dictionary=[name for name in stored if name not in whole],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        compression="none",
        write_statistics=["game"],
    )
    return sink.getvalue().to_pybytes()


def read_parquet(parquet: bytes, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(parquet)).read(columns, use_threads=False)


def to_columns(setup: Setup, table: pa.Table) -> dict[str, np.ndarray]:
    """Stored rows as the columns that a totals reads."""
    columns, game = {}, setup.game
    for name in table.column_names:
        values = table[name].combine_chunks()
        if names := setup.names if name.startswith("strategy_") else _named_breakdown(game, name):
            codes = np.array([names.index(label) for label in values.dictionary.to_pylist()], np.int32)
            columns[name] = codes[values.indices.to_numpy()]
        elif name != "winner_strategy":
            columns[name] = values.to_numpy()
    return columns


def play_part(simulator: Simulator, first: int, end: int, keep_rows: bool) -> Part:
    began, setup = time.perf_counter(), simulator.setup
    columns = simulator.play(first * setup.block_size, end * setup.block_size)
    parquet = to_parquet(setup, columns) if keep_rows else None
    return Part(first, end, totals_of(setup, columns), parquet, time.perf_counter() - began)
