"""The outcome columns, worked out again in plain Python from what a watcher sees."""

import pytest

import sim
from sim.games.fast111.state import Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all


def alone_at(steps, best):
    return steps.index(best) + 1 if steps.count(best) == 1 else 0


@pytest.mark.parametrize("game", range(30))
def test_lead_changes_marks_deficit_and_trips_off(game):
    rules = sim.load_rules("fast111")
    simulator = Simulator(Match(rules, find_all("fast111", ["greedy", "random"]), 5))
    state, plays, trips = simulator.new_state(), [], [0] * 4

    def hear(event, car, *_):
        if event == Event.PLAYED:
            plays.append((state.seen.turn, state.seen.steps_left[:4]))
        elif event == Event.WENT_OFF:
            trips[car] += 1

    row = simulator.watch(game, state, hear)
    round_ends = [steps for turn, steps in dict(plays).items() if turn % 4 == 0 and turn < row["turns"]]
    leaders = [leader for steps in round_ends if (leader := alone_at(steps, min(steps)))]
    assert row["lead_changes"] == sum(leaders[i] != leaders[i - 1] for i in range(1, len(leaders)))
    assert row["worst_deficit"] == max(steps[row["winner"] - 1] - min(steps) for steps in round_ends)
    for mark in (25, 50, 75):
        steps = next(steps for _, steps in plays if 1 - min(steps) / simulator.game.progress.route(rules) >= mark / 100)
        assert (row[f"leader_{mark}"], row[f"last_{mark}"]) == (
            alone_at(steps, min(steps)),
            alone_at(steps, max(steps)),
        )
    assert [row[f"times_off_{seat}"] for seat in (1, 2, 3, 4)] == trips
    assert row["moved_over_by"] == (row["turns"] - 1) % 4 + 1
