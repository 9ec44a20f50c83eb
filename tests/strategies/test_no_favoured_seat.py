"""A die picks who begins and starts are dealt by lot, so any difference between the seats is the players' doing."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.jit.vectors import ONE
from sim.matches.match import Match
from sim.matches.revision import TIES_BY_ORDER
from sim.matches.simulator import Simulator
from sim.studies.running.training import trained
from strategies.formula_c.driving.aims import _is_jostling_spell
from strategies.learned import learned
from strategies.lookup import find_all
from tests.support.house_rules import source, written

BY_LOT = """
first = roll(race, race.players) - 1
for seat in range(race.players):
    set_order(race, seat, (seat - first + race.players) % race.players)
"""
PICKS_A_RIVAL = """
for car in range(race.players):
    if car != now.car:
        offer(race, car, 0)
lose_turns(race, choose(race, now.car, "stalls {car}"), 1)
"""
# Games, and their turns. Carts are level mostly on the grid, so many short games show more than a few whole ones.
SIZES = {"fast111": (10_000, 2000), "formula-c": (30_000, 8)}
CHANCE = 4.5  # standard errors, which luck passes in about one of 150,000 figures
PLAYERS = [(game, name) for game in GAME_KEYS for name in (*strategies.built_in(game), "champion")]
COMBINED = [("fast111", "attacker+blocker"), ("formula-c", "saboteur+attacker")]


def by_lot(game, **settings):
    return written(game, "on=When.SET_UP", BY_LOT, **{"rules.max_turns": SIZES[game][1], **settings})


def largest_favour(rules, player, games=None, revision=None):
    """In standard errors: how far a seat is from the table's mean, in wins or in any column that each seat has."""
    match = Match(rules, find_all(rules.game, [player]), 1, revision=revision)
    rows, seats = Simulator(match).play(0, games or SIZES[rules.game][0]), range(1, rules.players + 1)
    names = {re.sub(r"_\d$", "", name) for name in rows if re.search(r"_\d$", name)} - {"leader", "last"}
    tables = [[rows[f"{name}_{seat}"] for seat in seats] for name in names]
    tables.append([rows["winner"] == seat for seat in seats])
    gaps = np.concatenate([table - np.mean(table, axis=0) for table in tables])
    gaps = gaps[gaps.any(axis=1)]
    return np.max(abs(gaps.mean(axis=1)) / gaps.std(axis=1)) * np.sqrt(gaps.shape[1])


@pytest.mark.parametrize(("game", "name"), PLAYERS + COMBINED)
@pytest.mark.one_in(3)
def test_a_built_in_player_favours_no_seat(game, name):
    assert largest_favour(by_lot(game), name) < CHANCE


@pytest.mark.parametrize("game", GAME_KEYS)
def test_the_champion_of_three_favours_no_seat(game):
    assert largest_favour(by_lot(game, **{"rules.players": 3}), "champion") < CHANCE


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.one_in(2)
def test_these_games_are_enough_to_catch_a_player_that_takes_the_first_of_equal_options(game):
    assert largest_favour(by_lot(game), "champion", revision=TIES_BY_ORDER) > 2 * CHANCE


def test_a_stuck_champion_steers_at_random_in_the_same_spells_whatever_its_seat():
    """Spells that went by the seat cost seat 3 of three 0.4 points, too little for a quick test of whole games."""

    def spells(seat, revision=None):
        match = Match(sim.load_rules("formula-c"), find_all("formula-c", ["champion"]), 1, revision=revision)
        state = Simulator(match).new_state()
        state.seen.me, cart, found = seat, state.seen.carts[seat], []
        for cart.best_steps, cart.moves_stuck in itertools.product(range(100, 110), range(9, 69, 3)):
            found.append(_is_jostling_spell(state.seen, cart))
        return found

    assert spells(0) == spells(1) == spells(2) == spells(3) and 75 < sum(spells(0)) < 125  # half of 200
    assert spells(0, TIES_BY_ORDER) != spells(1, TIES_BY_ORDER)


def just_trained(rules):
    return learned(rules.game, trained(rules, 600, 1, 1, None, lambda done, total: None))


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.one_in(2)
def test_a_newly_trained_player_favours_no_seat(game):
    rules = by_lot(game)
    assert largest_favour(rules, just_trained(rules)) < CHANCE


def with_a_rival_to_pick():
    body = "if now.round == 2:\n" + "".join(f"    {line}\n" for line in PICKS_A_RIVAL.strip().splitlines())
    Path("picks.py").write_text(source("fast111", "on=When.TURN_BEGINS", body))
    return by_lot("fast111", **{"house_rules.picks": "picks.py"})


@pytest.mark.parametrize("name", ["random", "greedy", "champion"])
def test_a_house_rules_question_about_cars_is_answered_without_favour(name):
    assert largest_favour(with_a_rival_to_pick(), name) < CHANCE


@pytest.mark.slow
def test_a_player_does_not_learn_to_pick_on_a_seat_by_its_number():
    """Its weights for each answer are made large, as after long training, so that they outweigh its teacher."""
    rules = with_a_rival_to_pick()
    player = just_trained(rules)
    actor = player.weights[0].numbers[1]
    actor[:] = np.random.default_rng(1).integers(-ONE // 2, ONE // 2, actor.shape)
    assert largest_favour(rules, player) < CHANCE < largest_favour(rules, player, revision=TIES_BY_ORDER)


@pytest.mark.slow
def test_the_manuals_strategy_in_plain_python_favours_no_seat():
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "own-strategy.md").read_text("utf-8")
    Path("my.py").write_text(re.findall(r"```python\n(.*?)```", manual, re.S)[1])
    assert largest_favour(by_lot("fast111"), "my.py", games=300) < CHANCE
