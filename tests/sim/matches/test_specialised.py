"""A specialised engine only saves time, and so does a second process that compiles."""

import pickle
import sys
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

import sim
import strategies
from sim.common.errors import StrategyError
from sim.jit import compiler
from sim.jit.backend import cache
from sim.matches import simulator as simulating
from sim.matches.match import Match
from sim.matches.player_code import with_parts
from sim.matches.simulator import Simulator
from sim.matches.strategy import Barred
from strategies.lookup import find_all
from tests.support.slow import slow


def ready(match):
    simulator = Simulator(match)
    simulator.specialised().begin()
    simulator.specialised().collect(wait=True)
    assert simulator.specialised().address
    return simulator


def assert_same_rows(match, games=1200):
    general, special = (pd.DataFrame(each.play(0, games)) for each in (Simulator(match), ready(match)))
    pd.testing.assert_frame_equal(general, special)


@pytest.mark.parametrize(
    ("game", "lineup", "settings"),
    [
        ("fast111", ["casual"], {"rules.players": 3, "rules.skid": "push", "rules.head_start.2": 2}),
        ("formula-c", ["random"], {"rules.max_turns": 150}),
        slow("fast111", ["expert"], {"rules.teams": "1+3,2+4"}),
        slow("fast111", ["champion"], {}),
        slow("fast111", ["greedy"], {"house_rules.hand-of-three": True}),
        slow("formula-c", ["expert", "greedy"], {"rules.players": 5, "rules.attack_behind": True}),
        slow("formula-c", ["greedy"], {"house_rules.compulsory-pit-stop": True}),
        slow("formula-c", ["greedy"], {"rules.races": 3}),
        slow("pig", ["random"], {}),
    ],
)
def test_it_plays_the_same_rows(game, lineup, settings):
    rules = sim.load_rules(game, settings, warn=False)
    assert_same_rows(Match(rules, find_all(rules, lineup), 1))


def test_a_bar_on_one_player_is_no_constant():
    greedy = strategies.find("fast111", "greedy")
    assert_same_rows(Match(sim.load_rules("fast111"), [replace(greedy, barred=Barred("move-6")), greedy], 1))


def test_a_users_mistake_is_still_explained():
    @strategies.strategy("fast111", picks=True)
    def late(race, params):
        return race.option_count * (race.turn > 20)

    with pytest.raises(StrategyError, match="not on offer"):
        ready(Match(sim.load_rules("fast111"), [late], 1)).play(0, 10)


def test_a_long_run_switches_over_and_other_rules_do_not_get_its_engine(monkeypatch):
    rules, used = sim.load_rules("fast111", {"rules.max_turns": 777}), []
    plain = sim.simulate(rules, "random", games=30_000, seed=1)
    play = Simulator._play
    hidden = Simulator(Match(rules, plain.lineup, 1)).specialised()._key  # An earlier test run may have stored it.
    monkeypatch.setattr(cache, "read", lambda key, read=cache.read: None if key == hidden else read(key))
    monkeypatch.setattr(simulating, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(Simulator, "_play", lambda *given: used.append(given[6:]) or play(*given))
    monkeypatch.setattr("sim.runs.runner._LARGEST_PART_GAMES", 5000)
    pd.testing.assert_frame_equal(sim.simulate(rules, "random", games=30_000, seed=1, threads=1).games, plain.games)
    assert used[0] == (0,) and any(address for each in used for address in each)
    other = sim.load_rules(rules, {"rules.max_turns": 778})
    assert not Simulator(Match(other, plain.lineup, 1)).specialised().address


def test_where_no_helper_can_start_the_general_engine_plays_on(monkeypatch):
    match = Match(sim.load_rules("fast111", {"rules.max_turns": 779}), find_all("fast111", "random"), 1)
    simulator = Simulator(match)
    monkeypatch.setattr(sys, "executable", "no-such-python")
    simulator.specialised().begin()
    simulator.specialised().collect(wait=True)
    assert not simulator.specialised().address and len(simulator.play(0, 5)["turns"]) == 5


@pytest.mark.parametrize(("game", "name"), [("fast111", "champion"), ("fast111", "casual"), ("formula-c", "expert")])
def test_a_strategy_that_is_sent_to_the_helper_compiles_to_what_this_process_looks_for(game, name, monkeypatch):
    job = partial(with_parts, replace(strategies.find(game, name), weights=()))
    addresses = list(job()[0].code)
    monkeypatch.setattr(compiler, "_made", None)
    assert list(pickle.loads(compiler.packed(job))()[0].code) == addresses
