"""Each measure on five made-up games, worked out by hand."""

import numpy as np
import pytest

import sim
from sim.matches.match import Match
from sim.stats.measures import measures_of, skill
from sim.stats.totals import totals_of
from strategies.lookup import find_all

GAMES = {
    "winner": [1, 1, 2, 1, 0],
    "turns": [10, 20, 30, 60, 99],
    "decisions": [5, 5, 5, 5, 5],
    "start_1": [1, 2, 1, 2, 1],
    "start_2": [2, 1, 2, 1, 2],
    "lead_changes": [0, 1, 2, 5, 9],
    "worst_deficit": [0, 2, 4, 10, 0],
    "leader_25": [1, 2, 1, 0, 1],
    "leader_50": [1, 1, 1, 1, 0],
    "leader_75": [1, 1, 2, 1, 0],
    "last_25": [2, 1, 2, 0, 2],
    "last_50": [2, 2, 2, 2, 0],
    "last_75": [2, 2, 1, 2, 0],
    "moved_over_by": [1, 2, 2, 1, 0],
    "lost_turns_1": [1, 0, 2, 0, 7],
    "lost_turns_2": [0, 0, 3, 0, 7],
}


def totalled(game, names=("random",)):
    setup = Match(sim.load_rules(game, ["rules.players=2"]), find_all(game, names), 1, fixed_seats=True).setup
    columns = {name: np.zeros(5, int) for name in ZEROS} | {name: np.array(values) for name, values in GAMES.items()}
    columns |= {"game": np.arange(5), "strategy_2": np.full(5, len(names) - 1)}
    return setup, totals_of(setup, columns)


SEAT_COLUMNS = "strategy times_off opening_upshifts attacks_made attacks_won extra_turns pit_stops wall_squares"
ZEROS = [f"{name}_{seat}" for name in SEAT_COLUMNS.split() for seat in (1, 2)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seat_advantage", 3 / 4 - 1 / 2),
        ("start_advantage", 3 / 4 - 1 / 2),  # start 2 wins games 2, 3 and 4
        ("turns", 30),
        ("turns_median", 20),
        ("turns_p90", 60),
        ("finished", 4 / 5),
        ("lead_changes", 2),
        ("runaway_25", 1 / 3),  # game 4 had a tie, and game 5 was not finished
        ("runaway_50", 3 / 4),
        ("runaway_75", 1),
        ("comeback_25", 2 / 3),
        ("comeback_50", 1 / 4),
        ("comeback_75", 0),
        ("drama", 4),
        ("gifted_wins", 1 / 4),
        ("lost_turns", 6 / 4),
    ],
)
def test_by_hand(name, value):
    estimate = measures_of(*totalled("formula-c" if name == "lost_turns" else "fast111"))[name].measure.estimate()
    assert estimate.value == pytest.approx(value) and estimate.low <= estimate.value <= estimate.high


def test_skill_by_hand():
    _, totals = totalled("fast111", ["expert", "greedy"])
    assert skill(totals).measure.estimate().value == pytest.approx((3 / 4 - 1 / 2) / (1 - 1 / 2))
