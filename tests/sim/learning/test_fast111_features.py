"""The short cut that describes one car's move apart from the rest, run as plain Python."""

import pytest

import sim
from sim.engine.players import params_record
from sim.engine.referee import NOBODY
from sim.games.fast111.state import FINISH, row_of, unpack
from sim.learning.network import Network
from sim.positions.position import situation_of
from sim.positions.stepper import Stepper
from strategies.fast111 import features
from strategies.fast111.helpers import preview, ways_ahead
from tests.support.positions import random_game


def options_met(players):
    two_rows = sim.load_rules("fast111").as_dict()["track"]["map"].replace("S S S S\n. . . .", "S S S S\nS S S S")
    rules = sim.load_rules("fast111", {"rules.players": players, "track.map": two_rows})
    stepper, net, params = Stepper(rules), Network(), params_record(())()
    for seed in range(3):
        for position in random_game(rules, seed)[:-1]:
            stepper.go_on(situation_of(position).snapshot)
            stepper.view.option_count, params.chance = len(position.options), params.chance + 1
            net.count = 0
            features.describe_position(stepper.view, net, params)
            for index in range(len(position.options)):
                if unpack(stepper.view.options[index]).space != FINISH:
                    net.count = net.next_row = 0
                    yield stepper.view, net, params, index


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_move_from_where_the_cars_stand_looks_like_the_position_after_it(players):
    compared = 0
    for race, net, params, index in options_met(players):
        space = unpack(race.options[index]).space
        if space < FINISH and not race.occupant[space]:
            features.describe_option(race, net, params, index)
            whole, rows, net.count, net.next_row = net.features[: net.count], net.next_row, 0, 0
            features.see_cars(race, net, NOBODY)
            features.describe_others(race, net, params, index)
            features.describe_mover(race, net, space, False)
            assert net.features[: net.count] == whole and len(set(whole)) == len(whole) and max(whole) < rows
            compared += 1
    assert compared > 300


@pytest.mark.parametrize("players", [2, 4, 6])
def test_it_sees_the_open_ways_and_the_leader_that_an_option_leaves(players):
    seen = set()
    for race, net, _, index in options_met(players):
        features.see_cars(race, net, index)
        cars, after = features.cars_in(net), preview(race, unpack(race.options[index]))
        in_turn = [(race.me + later) % players for later in range(players)]
        ways = [0 if after.off[car] else ways_ahead(race, after, car) for car in in_turn]
        rows = [-1 if after.off[car] else row_of(after.space[car]) for car in in_turn]
        assert [cars.ways >> 2 * later & 3 for later in range(players)] == ways
        assert max(rows) < 0 or 7 - cars.leader % 8 == rows.index(max(rows))
        seen |= set(ways)
    assert seen == {0, 1, 2, 3}
