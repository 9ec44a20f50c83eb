"""The games of one match, in a folder or in memory, with their sums."""

from collections import deque
from collections.abc import Iterator
from copy import copy

import pandas as pd
import pyarrow as pa

from sim.common.errors import InputError
from sim.common.limits import MAX_GAMES
from sim.matches.match import Setup
from sim.matches.simulator import Simulator
from sim.runs.folder import RunFolder
from sim.runs.parts import Part, read_parquet, to_columns
from sim.runs.replaying import check_first_block
from sim.runs.runner import Backlog
from sim.stats.totals import Totals, totals_of


class Trial:
    def __init__(self, setup: Setup, folder: RunFolder | None = None) -> None:
        self.setup, self.folder, self.totals = setup, folder, Totals()
        self._held: dict[int, bytes] = {}  # parts by first game, when there is no folder

    def count_stored(self, simulator: Simulator | None = None, blocks: range | None = None) -> list[range]:
        """Add the folder's parts to the totals and return their blocks. With a simulator, make ready to resume."""
        stored, size = list[range](), self.setup.block_size
        within = range(MAX_GAMES * size) if blocks is None else range(blocks.start * size, blocks.stop * size)
        for games, parquet in self.folder.parts(simulator is not None, within) if self.folder else ():
            if simulator and self.folder and not self.totals.blocks:
                check_first_block(simulator, games, parquet, self.folder.path)
            first, end = max(games.start, within.start), min(games.stop, within.stop)
            rows = read_parquet(parquet).slice(first - games.start, end - first)
            self.totals.add(totals_of(self.setup, to_columns(self.setup, rows)))
            stored.append(range(first // size, end // size))
        return stored

    def backlog(self, simulator: Simulator, blocks: int, keep_rows: bool, may_hold_more: bool = False) -> Backlog:
        """What is left to play of the first `blocks` blocks. A folder that was played in stages may hold more."""
        begun = self.totals.blocks
        stored = self.count_stored(simulator, range(begun, blocks if may_hold_more else MAX_GAMES))
        if stored and stored[-1].stop > blocks:
            held = stored[-1].stop * self.setup.block_size
            raise InputError(f"The run already reaches game {held:,}. --resume can extend it but not shorten it.")
        ends, starts = [begun, *(part.stop for part in stored)], [*(part.start for part in stored), blocks]
        return Backlog(simulator, deque(filter(None, map(range, ends, starts))), keep_rows, self._accept)

    def as_it_stands(self, risk_share: float) -> "Trial":
        """With sums that later games leave as they are."""
        kept = copy(self)
        kept.totals = self.totals.copy(risk_share)
        return kept

    def _accept(self, part: Part) -> None:
        games = range(part.first * self.setup.block_size, part.end * self.setup.block_size)
        if part.parquet is not None and self.folder:
            self.folder.add_part(games, part.parquet)
        elif part.parquet is not None:
            self._held[games.start] = part.parquet
        self.totals.add(part.totals)

    def parts(self, holding: int | None = None, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The rows, a part at a time. Parts that cannot be `holding` a given game may be skipped."""
        if self.folder:
            within = None if holding is None else range(holding, holding + 1)
            return (read_parquet(parquet, columns) for _, parquet in self.folder.parts(within=within))
        return (read_parquet(self._held[first], columns) for first in sorted(self._held))

    def rows(self) -> pd.DataFrame:
        return pa.concat_tables(self.parts()).to_pandas()
