import pytest

import sim
from sim.engine.referee import CHOSE, ROUND_ENDED
from sim.games.registry import GAME_KEYS
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_copy_of_a_position_plays_on_as_the_game_did(game):
    simulator = Simulator(Match(sim.load_rules(game), find_all(game, ["attacker", "greedy"]), 1))
    state, copies = simulator.new_state(), []

    def hear(event, *_):
        if event == ROUND_ENDED:
            copies.append(type(state).from_buffer_copy(state))

    whole, copy = simulator.watch(2, state, hear), copies[2]
    copy.seen.me, copy.referee.watcher = 0, 0
    assert {name: values[0] for name, values in simulator.play(2, 3, copy, play_on=True).items()} == whole


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_strategy_sees_nothing_of_the_game_before(game):
    simulator = Simulator(Match(sim.load_rules(game), find_all(game, ["attacker", "greedy"]), 1))

    def seen(number, state):
        fields = state.seen.layout.fields
        names = [field.name for field in fields if isinstance(field.item, str) and not field.shape]
        views = []

        def hear(event, *_):
            if event == CHOSE:
                views.append({name: getattr(state.seen, name) for name in names})

        simulator.watch(number, state, hear)
        return views

    used = simulator.new_state()
    for number in range(20):
        views = seen(number, used)
        assert views and views == seen(number, simulator.new_state())
