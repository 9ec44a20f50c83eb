"""Stopping a game and going on changes nothing."""

import copy
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import reports
import sim
from sim.engine.referee import CHOSE
from sim.games.registry import GAME_KEYS
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.stepper import Stepper
from strategies.lookup import find_all
from tests.support.generated import generated_rules
from tests.support.positions import cart, random_game, write

OPENING = {"rules.head_start.1": 2, "rules.extra_cards.1": 2, "rules.extra_cards.2": 1}


def rules_for(game, seed):
    rules = generated_rules(game, seed) if seed else sim.load_rules(game, {"rules.max_turns": 60})
    return sim.load_rules(rules, OPENING if seed % 2 else {}, warn=False)


def unbroken(simulator, game):
    choices = []
    row = simulator.watch(game, simulator.new_state(), lambda event, a, *_: choices.extend([a] * (event == CHOSE)))
    return {name: value for name, value in row.items() if name != "game"}, choices


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("game", GAME_KEYS)
def test_stopping_at_every_decision_gives_the_row_of_the_unbroken_game(game, seed):
    rules = rules_for(game, seed)
    row, choices = unbroken(Simulator(Match(rules, find_all(game, "greedy"), seed)), 3)
    steppers = [Stepper(rules), Stepper(rules)]  # Each step is taken up by a state that did not play the last.
    snapshots = [steppers[0].deal(seed, 3)]
    for count, choice in enumerate(choices, 1):
        snapshots.append(steppers[count % 2].go_on(snapshots[-1], choice))
    assert steppers[len(choices) % 2].row() == row
    for stop in random.Random(seed).sample(range(len(snapshots)), min(len(snapshots), 25)):
        steppers[0].go_on(snapshots[stop], *choices[stop:])
        assert steppers[0].row() == row


@pytest.mark.parametrize(("game", "name"), [("fast111", "expert"), ("fast111", "casual"), ("formula-c", "random")])
def test_strategies_go_on_from_any_decision_as_they_would_have(game, name):
    simulator = Simulator(Match(rules_for(game, 0), find_all(game, name), 5))
    row, choices = unbroken(simulator, 0)
    stepper = Stepper(simulator.setup.rules, simulator)
    stepper.control.pausing_seats = 0
    for stop in range(1, len(choices) + 1, 3):
        stepper.control.pause_at = stop
        snapshot = stepper.deal(5)
        assert stepper.control.is_paused and stepper.state.referee.outcome.decisions == stop
        stepper.control.pause_at = 0
        stepper.go_on(snapshot)
        assert stepper.row() == row


@pytest.mark.parametrize("game", GAME_KEYS)
def test_stepping_by_a_replays_choices_ends_as_the_stored_game_did(game):
    replay = reports.replay(sim.simulate(game, "greedy", games=1, seed=4), 0)
    position = sim.new_game(game, seed=4)
    for number, step in enumerate(replay.steps):
        if step.decisions and number % 9 == 0:
            assert replay.position(number).view() == position.view()
        for asked in step.decisions:
            assert (position.seat + 1, len(position.options)) == (asked["seat"], len(asked["options"]))
            position = position.play(asked["chosen"])
    assert (position.is_over, position.winner + 1, position.turn) == (True, replay.row["winner"], replay.row["turns"])
    assert position.options == [] and position.seat is None


def test_a_game_left_in_the_middle_of_a_turn_leaves_nothing_in_the_next():
    paused = sim.load_position(write("formula-c", [cart(2, 2, hand=["nitro"] * 3)], so_far=["rolls 1", "plays nitro"]))
    assert paused.view()["one_shots"] == ["nitro"] and sim.new_game(paused.rules, 1).view()["one_shots"] == []


def test_a_position_never_changes_and_can_be_copied_and_shared():
    first = sim.new_game("formula-c", 1)
    before, after = first.view(), first.play(1).view()
    with ThreadPoolExecutor(4) as pool:
        ends = list(pool.map(lambda _: random_game(rules_for("formula-c", 0), 1)[-1].view(0), range(8)))
    assert all(end == ends[0] for end in ends)
    for same in (first, copy.copy(first), copy.deepcopy(first), pickle.loads(pickle.dumps(first))):
        assert (same.view(), same.play(same.options[1]).view()) == (before, after) and before != after


@pytest.mark.parametrize("index", [-1, 99])
def test_an_option_that_is_not_on_offer(index):
    with pytest.raises(sim.InputError, match="The options are 0 to"):
        sim.new_game("fast111", 1).play(index)


def test_being_asked_to_cancel_is_hidden_from_the_others():
    carts = [cart(2, 2, hand=["stall"] * 3), cart(2, 5, hand=["exalted-tassel"])]
    position = sim.load_position(write("formula-c", carts, so_far=["plays stall on cart 2"]))
    assert (position.view()["decision"], position.view()["hand"]) == ("cancel", ["exalted-tassel"])
    assert [position.view(0)[key] for key in ("decision", "deciding", "threat", "hand")] == [
        None,
        None,
        None,
        ["stall"] * 2,
    ]


def test_a_redeal_draws_from_the_cards_that_the_seat_has_not_seen():
    carts = [cart(2, 2, hand=["stall"] * 3), cart(2, 5, hand=["nitro"])]
    position = sim.load_position(write("formula-c", carts, discards={"upshift": 18, "stall": 1}))
    dealt = Counter(position.redeal(seed).view(1)["hand"][0] for seed in range(2000))
    assert not dealt.keys() & {"upshift", "stall"}
    assert dealt["nitro"] / 2000 == pytest.approx(4 / (60 - 18 - 4), abs=0.02)


def test_an_option_of_another_position_is_refused():
    first = sim.new_game("fast111", 1)
    with pytest.raises(sim.InputError, match="another position"):
        first.play(first.play(0).options[0])
    assert first.play(sim.new_game("fast111", 1).options[1]).view() == first.play(1).view()


@pytest.mark.parametrize("failure", [KeyboardInterrupt, sim.InputError])
@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_position_is_the_same_after_play_has_failed(game, failure, monkeypatch):
    def fail(*_):
        raise failure("once the engine has moved")

    other, position = sim.new_game(game, 2), sim.new_game(game, 1)
    view = position.view()
    for act in (lambda: position.play(1), lambda: sim.new_game(game, 3), other.view):
        with monkeypatch.context() as patched, pytest.raises(failure):
            patched.setattr(Stepper, "_snapshot_reached", fail)
            act()
        assert position.view() == view
