"""Who won each of some games, from their rows."""

from typing import NamedTuple

import numpy as np

from sim.engine.game import Columns, Game
from sim.engine.outcome import RESULT_COLUMNS, SeatResult


class Outcomes(NamedTuple):
    finished: np.ndarray  # by game
    drawn: np.ndarray  # whether any seat drew
    # A pair for each win. A game may have several, or none.
    games_won: np.ndarray
    winners: np.ndarray  # seats, from 0


def has_one_winner(game: Game) -> bool:
    """Whether one seat wins every finished game alone, so that the rows need hold no results."""
    return RESULT_COLUMNS[0] not in game.columns


def outcomes_of(columns: Columns, players: int) -> Outcomes:
    if "result_1" not in columns:
        finished = columns["winner"] > 0
        games = np.flatnonzero(finished)
        return Outcomes(finished, np.zeros_like(finished), games, columns["winner"][games] - 1)
    results = np.column_stack([columns[f"result_{seat + 1}"] for seat in range(players)])
    games, winners = np.nonzero(results == SeatResult.WON)
    return Outcomes(results[:, 0] != SeatResult.UNFINISHED, (results == SeatResult.DREW).any(axis=1), games, winners)
