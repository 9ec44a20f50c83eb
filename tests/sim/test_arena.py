import pytest

import sim
import strategies
from sim.arena import Arena
from sim.games import GAME_KEYS
from sim.job import Job
from sim.referee import ROUND_ENDED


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
