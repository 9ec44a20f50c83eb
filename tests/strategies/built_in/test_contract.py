"""What every built-in strategy must do. The engine itself refuses an illegal choice."""

import contextlib
import functools
import random

import numpy as np
import pytest

import sim
import strategies
from sim.games.formula_c.planner import planning
from sim.games.registry import GAME_KEYS, game_named
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.generated import generated_rules

EVERY = [(game, name) for game in GAME_KEYS for name in strategies.built_in(game)]


@pytest.fixture(scope="module", autouse=True)
def each_board_is_planned_once():
    """Every strategy drives the same boards, and they are more than the planner keeps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "_guide", functools.cache(planning._guide))
        yield


@functools.cache
def unseen(game):
    """Generated boards under the built-in deck: a generated deck can stall any player with one endless card."""
    boards = []
    for seed in range(200, 230):
        with contextlib.suppress(sim.InputError):  # too few starts, or no pits
            boards.append(sim.load_rules(game, {"track.map": generated_rules(game, seed).track.map}, warn=False))
    assert len(boards) > 15
    return boards


@functools.cache
def plausible(game):
    boards = []
    for seed in range(50):
        with contextlib.suppress(sim.InputError):  # a track with no way through
            drawn = game_named(game).board.other_map(sim.load_rules(game), random.Random(seed))
            boards.append(sim.load_rules(game, {"track.map": drawn}, warn=False))
    assert len(boards) >= 5
    return boards[:5]


@pytest.mark.parametrize(("game", "name"), EVERY)
def test_the_same_seed_gives_the_same_games(game, name):
    match = Match(sim.load_rules(game, ["rules.max_turns=150"]), [strategies.find(game, name)], 9)
    whole, tail = Simulator(match).play(0, 60), Simulator(match).play(40, 60)
    assert all(np.array_equal(whole[column][40:], tail[column]) for column in whole)


@pytest.mark.parametrize(("game", "name"), EVERY)
@pytest.mark.one_in(2)
def test_it_plays_legally_and_finishes_on_strange_boards(game, name):
    """One of it. A whole table of saboteurs can stall the leader for ever in a gap one square wide."""
    lineup = find_all(game, [name, "greedy"])
    assert np.mean([Simulator(Match(rules, lineup, 1)).play(0, 36)["winner"] > 0 for rules in unseen(game)]) >= 0.99


# Random drivers never get round a full-size circuit.
@pytest.mark.parametrize(("game", "name"), [pair for pair in EVERY if pair != ("formula-c", "random")])
def test_a_whole_table_of_it_finishes_on_plausible_boards_it_has_not_seen(game, name):
    for rules in plausible(game):
        assert (Simulator(Match(rules, [strategies.find(game, name)], 1)).play(0, 40)["winner"] > 0).all()


@pytest.mark.parametrize(("game", "name"), EVERY)
def test_it_says_how_it_plays(game, name):
    strategy = strategies.find(game, name)
    assert len(strategy.about) > 10 and all(parameter.about for parameter in strategy.parameters.values())
