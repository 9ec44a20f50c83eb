"""Habits and traffic, from playing a run's first games again with counting on.

Counting in every game would slow a long run for figures that a sample gives well enough.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.arena import Arena
from sim.figures import DECISIONS
from sim.stats import Ratio
from sim.tally import Tally

_MOST_GAMES, _MOST_DECISIONS = 10_000, 1_000_000


class Survey(NamedTuple):
    games: int
    habits: pd.DataFrame
    traffic: dict[int, int]  # cell -> visits


def survey(arena: Arena, tally: Tally) -> Survey:
    setup = arena.setup
    affordable = _MOST_DECISIONS / max(tally.figure(DECISIONS.name, is_rate=False).value, 1)
    blocks = min(tally.blocks, max(setup.blocks_for(int(min(_MOST_GAMES, affordable))), 10))
    table = arena.new_table()
    table.referee.surveying = True
    table.referee.traffic = traffic = np.zeros(setup.game.traffic_cells, np.int64)
    columns = arena.play(0, blocks * setup.block_size, table)

    def by_block(counter: str, habit: int, entrant: int) -> np.ndarray:
        seats = range(1, setup.players + 1)
        counts = [columns[f"{counter}_{habit}_{seat}"] * (columns[f"strategy_{seat}"] == entrant) for seat in seats]
        return np.sum(counts, axis=0).reshape(blocks, -1).sum(axis=1)

    rows = [
        (
            label,
            name,
            *Ratio(by_block("seen", habit, entrant), by_block("chances", habit, entrant), blocks, True).estimate(),
        )
        for habit, label in enumerate(setup.game.habits)
        for entrant, name in enumerate(setup.names)
    ]
    habits = pd.DataFrame(rows, columns=["habit", "name", "share", "low", "high"])
    return Survey(
        blocks * setup.block_size, habits, {int(cell): int(traffic[cell]) for cell in np.flatnonzero(traffic)}
    )
