"""A game as the statistics and the reports know it, when each of its rows is a series."""

from dataclasses import replace

import numpy as np

from sim.engine.game import Columns, Game, Statistic, has_won

SETTLED, HALFWAY_LEADER = "settled_early", "halfway_leader"  # columns, and the measures made from them


def _halfway_leader_wins(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    leaders = columns[HALFWAY_LEADER]
    return has_won(columns, leaders, players), (leaders > 0) & columns["finished"]


_MEASURES = (
    Statistic(SETTLED, "Series settled before the last race", lambda rows, _: (rows[SETTLED], rows["finished"]), True),
    Statistic(HALFWAY_LEADER, "Series won by the points leader at halfway", _halfway_leader_wins, True),
)


def as_a_series(game: Game) -> Game:
    """Without what has a meaning only within one race: who leads it, and what each seat is dealt for it."""
    measures = tuple(each for each in game.measures if each.name not in game.of_one_race)
    return replace(game, progress=None, breakdowns=(), measures=_MEASURES + measures)
