"""The rates and means that the rows of any game give."""

from collections.abc import Callable

import numpy as np

from sim.engine.game import Columns, Game, Statistic, has_won, over_seats
from sim.engine.outcome import SCORE_COLUMNS
from sim.engine.progress import MARKS
from sim.stats.outcomes import has_one_winner

_MARK_NAMES = dict(zip(MARKS, ("a quarter", "halfway", "three quarters"), strict=True))


def _mean_of(column: str, name: str, label: str) -> Statistic:
    return Statistic(name, label, lambda columns, _: (columns[column], columns["finished"]))


def _share_of(name: str, label: str, test: Callable[[Columns], np.ndarray]) -> Statistic:
    return Statistic(name, label, lambda columns, _: (test(columns), columns["finished"]), is_rate=True)


def _goes_on_to_win(column: str, name: str, label: str) -> Statistic:
    def count(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
        return has_won(columns, columns[column], players), (columns[column] > 0) & columns["finished"]

    return Statistic(name, label, count, is_rate=True)


def _everywhere(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values, np.ones(len(values), bool)


TURNS = _mean_of("turns", "turns", "Mean length in turns")
FINISHED = Statistic("finished", "Games finished", lambda columns, _: _everywhere(columns["finished"]), is_rate=True)
DECISIONS = Statistic("decisions", "Decisions a game", lambda columns, _: _everywhere(columns["decisions"]))
ENDINGS = (  # other than a lone win. No game has two of them.
    _share_of("draws", "Games drawn", lambda columns: (columns["winners"] == 0) & columns["drawn"]),
    _share_of("shared_wins", "Games with a shared win", lambda columns: columns["winners"] > 1),
    _share_of("all_lost", "Games lost by all", lambda columns: (columns["winners"] == 0) & ~columns["drawn"]),
)
SCORE = Statistic(
    "score",
    "Mean score",
    lambda columns, players: (over_seats(columns, "score", players), columns["finished"] * players),
)
SUSPENSE = (
    _mean_of("lead_changes", "lead_changes", "Lead changes a game"),
    *(_goes_on_to_win(f"leader_{m}", f"runaway_{m}", f"Wins by the leader at {at}") for m, at in _MARK_NAMES.items()),
    *(_goes_on_to_win(f"last_{m}", f"comeback_{m}", f"Wins from last place at {at}") for m, at in _MARK_NAMES.items()),
    _mean_of("worst_deficit", "drama", "Winner's worst deficit in steps"),
)


def outcome_statistics(game: Game) -> list[Statistic]:
    """Of a game that can end otherwise than with one winner, or has scores."""
    endings = [] if has_one_winner(game) else list(ENDINGS)
    return [*endings, SCORE] if SCORE_COLUMNS[0] in game.columns else endings


def statistics_of(game: Game) -> tuple[Statistic, ...]:
    suspense = SUSPENSE if game.progress else ()
    return TURNS, FINISHED, DECISIONS, *outcome_statistics(game), *suspense, *game.measures, *game.counts
