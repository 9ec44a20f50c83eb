import pytest

import sim
import strategies
from sim.arena import Arena
from sim.games import GAME_KEYS
from sim.job import Job
from sim.referee import CHOSE, ROUND_ENDED


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_copy_of_a_position_plays_on_as_the_game_did(game):
    arena = Arena(Job(sim.load_rules(game), strategies.lineup(game, ["attacker", "greedy"]), 1))
    table, copies = arena.new_table(), []

    def hear(event, *_):
        if event == ROUND_ENDED:
            copies.append(type(table).from_buffer_copy(table))

    whole, copy = arena.watch(2, table, hear), copies[2]
    copy.race.me, copy.referee.watcher = 0, 0
    assert {name: values[0] for name, values in arena.play(2, 3, copy, play_on=True).items()} == whole


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_strategy_sees_nothing_of_the_game_before(game):
    arena = Arena(Job(sim.load_rules(game), strategies.lineup(game, ["attacker", "greedy"]), 1))

    def seen(number, table):
        fields = table.race.layout.fields
        names = [field.name for field in fields if isinstance(field.item, str) and not field.shape]
        views = []

        def hear(event, *_):
            if event == CHOSE:
                views.append({name: getattr(table.race, name) for name in names})

        arena.watch(number, table, hear)
        return views

    used = arena.new_table()
    for number in range(20):
        views = seen(number, used)
        assert views and views == seen(number, arena.new_table())
