"""Habits and traffic, from playing a run's first games again with counting on.

Counting in every game would slow a long run for figures that a sample gives well enough.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.statistics import DECISIONS
from sim.stats.totals import Totals

_MOST_GAMES, _MOST_DECISIONS = 10_000, 1_000_000


class Survey(NamedTuple):
    games: int
    habits: pd.DataFrame
    traffic: dict[int, int]  # cell -> visits


def surveyed(simulator: Simulator, games: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The columns of the first games with those of the counters, and the visits to each cell."""
    state = simulator.new_state()
    state.referee.surveying = True
    state.referee.traffic = traffic = np.zeros(simulator.game.traffic_cells, np.int64)
    return simulator.play(0, games, state), traffic


def survey(simulator: Simulator, totals: Totals) -> Survey:
    setup = simulator.setup
    affordable = _MOST_DECISIONS / max(totals.statistic(DECISIONS.name, is_rate=False).value, 1)
    blocks = min(totals.blocks, max(setup.blocks_for(int(min(_MOST_GAMES, affordable))), 10))
    columns, traffic = surveyed(simulator, blocks * setup.block_size)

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
        for counter, label in enumerate(setup.game.counters)
        for entrant, name in enumerate(setup.names)
    ]
    habits = pd.DataFrame(rows, columns=["habit", "name", "share", "low", "high"])
    return Survey(
        blocks * setup.block_size, habits, {int(cell): int(traffic[cell]) for cell in np.flatnonzero(traffic)}
    )
