"""The learned player of Formula C Minus that steers."""

import functools

import numpy as np
import pytest

import sim
import strategies
from sim.jit.vectors import ONE
from sim.learning.weights import Weights, aligned
from sim.matches.match import Match
from sim.matches.revision import TIES_BY_LOT, using_revision
from sim.matches.simulator import Simulator
from sim.positions.position import situation_of
from sim.positions.stepper import Stepper
from sim.studies.running import training
from strategies.formula_c.driver import _notes_in
from strategies.learned import learned
from tests.support.house_rules import written

GAME = "formula-c"
# Each cart is dealt one of THE PITS cards that does nothing, as a cart that has none is never offered a stop.
MUST_STOP = """
if now.when == When.SET_UP:
    for seat in range(race.players):
        move_card(race, card_named(race, "ticket"), PILE, in_play(seat))
elif now.when == When.PIT_STOP:
    set_count(race, "stopped", now.car, 1)
elif count(race, "stopped", now.car) == 0:
    cancel(race)
"""


def former_champion():
    with using_revision(TIES_BY_LOT):
        return strategies.find(GAME, "champion").named("former")


def stepper_for(player):
    rules = sim.load_rules(GAME)
    return Stepper(rules, Simulator(Match(rules, [player], 1)))


def asked(stepper, position):
    """Returns the choice, and the net as that left it."""
    stepper.go_on(situation_of(position).snapshot)
    return stepper.strategy_choice(), stepper.state.networks[position.seat]


@functools.cache
def positions(*decisions):
    """From the start of a game among champions."""
    stepper, position, found = stepper_for(strategies.find(GAME, "champion")), sim.new_game(GAME, 1), []
    for _ in range(500):
        found += [position] if position.view()["decision"] in decisions else []
        position = position.play(asked(stepper, position)[0])
    return found


def leads_to_attack(position, option):
    """By trying every way of finishing the move on the engine."""
    after = position.play(option)
    decision = after.view()["decision"]
    if after.seat != position.seat or decision not in ("steer", "brake"):
        return decision == "attack" and after.view()["turn"] == position.view()["turn"]
    return any(leads_to_attack(after, each) for each in after.options)


def test_it_foresees_the_attacks_that_the_engine_offers():
    stepper, foreseen, offered = stepper_for(strategies.find(GAME, "champion")), [], []
    for position in positions("steer"):
        notes = _notes_in(asked(stepper, position)[1])
        if notes.is_moving and position.view()["dvs_left"] <= 1:
            foreseen += [notes.lines.of[option.index].chance > 0 for option in position.options]
            offered += [leads_to_attack(position, option) for option in position.options]
    foreseen, offered = np.array(foreseen), np.array(offered)
    assert offered.sum() > 50 and not (foreseen & ~offered).any()
    assert foreseen.sum() > 0.8 * offered.sum(), "it passes over only slow lines"


def test_its_steering_sees_nothing_hidden():
    stepper = stepper_for(strategies.find(GAME, "champion"))

    def seen(position):
        net = asked(stepper, position)[1]
        return bytes(net.position) if _notes_in(net).is_moving and _notes_in(net).way_count > 1 else None

    steers = positions("steer")
    assert len({seen(each) for each in steers}) > 10
    assert all(seen(each.redeal(3)) == seen(each.redeal(4)) for each in steers if seen(each))


def test_it_goes_on_from_an_older_player_with_all_that_that_one_knew():
    former = former_champion()
    old = former.weights[-1]
    shape = 2, training.feature_rows(old.rules) + training.OUTPUTS, old.numbers.shape[2]
    new = Weights(old.rules, aligned(shape, np.int16), 3)
    new.numbers[:] = training._first_numbers(shape, 1, old) * ONE
    steppers = stepper_for(former), stepper_for(learned(GAME, new))
    for position in positions("discard", "place"):
        before, after = (asked(stepper, position)[1] for stepper in steppers)
        assert before.logits[: len(position.options)] == after.logits[: len(position.options)]


@pytest.mark.parametrize(
    ("players", "games", "floor"),
    [(4, 1000, 0.30), *(pytest.param(*each, marks=pytest.mark.slow) for each in ((3, 3000, 0.36), (2, 3000, 0.52)))],
)
@pytest.mark.slow
def test_champion_beats_the_one_before_it(players, games, floor):
    rules = sim.load_rules(GAME, {"rules.players": players})
    rates = sim.simulate(rules, ["champion", former_champion()], games=games, seed=7).tables["strategies"]
    assert rates["win_rate"][0] > floor


@pytest.mark.slow
def test_it_learns_to_make_a_stop_that_a_house_rule_asks_for():
    declared = "on=[When.SET_UP, When.PIT_STOP, When.FINISH], counters=['stopped']"
    ticket = {"cards.ticket.kind": "pits", "cards.ticket.count": 8, "cards.ticket.max_roll": 6}
    rules = written(GAME, declared, MUST_STOP, **ticket)
    player = learned(GAME, training.trained(rules, 8000, 1, 1, None, lambda done, total: None))
    plain, taught = (sim.simulate(rules, [one, "greedy"], games=600, seed=1) for one in ("expert", player))
    assert taught.tables["strategies"]["win_rate"][0] > plain.tables["strategies"]["win_rate"][0] + 0.25
    assert taught.games["turns"].mean() < 4 * 19 < 4 * 24 < plain.games["turns"].mean()
