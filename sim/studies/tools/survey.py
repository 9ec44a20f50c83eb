"""Habits, traffic and incidents, from playing a run's first games again with counting on.

Counting in every game would slow a long run for figures that a sample gives well enough.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.engine.parts import required
from sim.matches.event_log import logged
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.statistics import DECISIONS
from sim.stats.totals import Totals
from sim.studies.tools.incidents import WANTED, incidents

_MOST_GAMES, _MOST_DECISIONS = 10_000, 1_000_000


class Survey(NamedTuple):
    games: int
    tables: dict[str, pd.DataFrame]
    drawing: dict[str, Any]


def surveyed(
    simulator: Simulator, games: int, wanted: Iterable[int] = ()
) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
    """The first games' columns with those of the counters, their `wanted` events, and the visits to each cell."""
    columns, events, traffic = [], [], np.zeros(required(simulator.game.board).cells, np.int64)
    for piece in logged(simulator, range(games), wanted, surveying=True):
        piece.events["game"] += piece.games.start
        columns.append(piece.columns)
        events.append(piece.events.tobytes())  # NumPy would copy its records a field at a time.
        traffic += piece.traffic
    joined = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
    return joined, np.frombuffer(b"".join(events), piece.events.dtype), traffic


def survey(simulator: Simulator, totals: Totals) -> Survey:
    setup = simulator.setup
    affordable = _MOST_DECISIONS / max(totals.statistic(DECISIONS.name, is_rate=False).value, 1)
    blocks = min(totals.blocks, max(setup.blocks_for(int(min(_MOST_GAMES, affordable))), 10))
    columns, events, traffic = surveyed(simulator, blocks * setup.block_size, WANTED)

    def by_block(side: str, counter: int, entrant: int) -> np.ndarray:
        seats = range(1, setup.players + 1)
        counts = [columns[f"{side}_{counter}_{seat}"] * (columns[f"strategy_{seat}"] == entrant) for seat in seats]
        return np.sum(counts, axis=0).reshape(blocks, -1).sum(axis=1)

    rows = [
        (
            label,
            name,
            *Ratio(by_block("seen", counter, entrant), by_block("chances", counter, entrant), blocks, True).estimate(),
        )
        for counter, label in enumerate(required(setup.game.events).counters)
        for entrant, name in enumerate(setup.names)
    ]
    habits = pd.DataFrame(rows, columns=["habit", "name", "share", "low", "high"])
    early_hits, drawing = incidents(setup, events, blocks)
    drawing["traffic"] = {int(cell): int(traffic[cell]) for cell in np.flatnonzero(traffic)}
    return Survey(blocks * setup.block_size, {"habits": habits, "early_hits": early_hits}, drawing)
