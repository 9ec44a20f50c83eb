"""A faulty house rule is named with its file and line, whether it is read, compiled or played."""

from pathlib import Path

import pytest

import sim
from sim.house_rules.fast111 import Decision, declare_winner
from strategies import strategy
from tests.support.house_rules import source, written


@pytest.mark.parametrize(
    ("game", "on", "statement", "cause"),
    [
        (
            "fast111",
            "When.MOVE_ENDS",
            "put_on(race, now.car, space_of(race, 1 - now.car % 2))",
            "a space that is taken",
        ),
        ("fast111", "When.MOVE_ENDS", "put_on(race, now.car, 3999)", "not on the track"),
        ("fast111", "When.MOVE_ENDS", "move(race, race.players, 1)", "not in the game"),
        (
            "fast111",
            "When.MOVE_ENDS",
            "move(race, now.car, race.space[now.car + 99])",
            "index into 'space' is out of range",
        ),
        ("fast111", "When.MOVE_ENDS", "move(race, now.car, 1 // (now.car - now.car))", "ZeroDivisionError"),
        ("fast111", "When.MOVE_ENDS", "move(race, now.car, 1.5)", "is not whole"),
        ("fast111", "When.SET_UP", "move(race, leader(race), 1)", "when cars are level"),
        ("fast111", "When.MOVE_ENDS", "cancel(race)", "cannot be cancelled"),
        ("fast111", "When.MOVE_ENDS", "count(race, now.car, now.car)", "no rule in force declares"),
        ("fast111", "When.MOVE_ENDS", "move(race, now.car, 1 if now.space < now.origin else -1)", "keeps setting off"),
        ("fast111", "When.MOVE_ENDS", "while now.car >= 0: x += 1", "a loop that does not end"),
        ("fast111", "When.OPTION", "cancel(race)", "struck out every option"),
        ("fast111", "When.STEPS", "move(race, now.car, 1)", "while options were being listed"),
        ("formula-c", "Decision.STEER", "cancel(race)", "struck out every option"),
        ("formula-c", "When.DV_ENDS", "put_on(race, now.car, 0)", "not on the track"),
        ("formula-c", "When.CARD_DRAWN", "move_card(race, now.card, hand_of(now.car), 99)", "no place for cards"),
        (
            "formula-c",
            "When.TURN_ENDS",
            "move_card(race, card_named(race, 'stall'), PILE, in_play(0))",
            "neither a POWERUP",
        ),
        ("formula-c", "[When.TURN_ENDS, When.PIT_STOP]", "pit_stop(race, now.car)", "keeps setting off"),
    ],
)
def test_a_fault_in_play_stops_the_run_with_file_line_and_game(game, on, statement, cause):
    rules = written(game, f"on={on}", f"x = 0\n{statement}\nx = 1")
    with pytest.raises(sim.InputError) as caught:
        sim.simulate(rules, "greedy", games=200, seed=3, threads=1)
    message = str(caught.value)
    assert cause in message and f"mine.py, line 5:\n    {statement}" in message
    assert message.startswith("The house rule mine failed in game ") and "of seed 3" in message


def test_two_rules_that_set_each_other_off_are_stopped():
    ahead = source("fast111", "on=When.MOVE_ENDS", "if now.space < now.origin:\n    move(race, now.car, 1)")
    Path("ahead.py").write_text(ahead)
    rules = written(
        "fast111",
        "on=When.MOVE_ENDS",
        "if now.space > now.origin:\n    move(race, now.car, -1)",
        **{"house_rules.ahead": "ahead.py"},
    )
    with pytest.raises(sim.InputError, match=r"game 0 of seed 1: it keeps setting off .*\.py, line 5"):
        sim.simulate(rules, "greedy", games=10, seed=1)


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ("race.winner = 1", "only through its verbs"),
        ("now.number = 3", "change_to"),
        ("mvoe(race, now.car, 1)", "'mvoe' is not defined"),
        ("move(race, now.cra, 1)", "Did you mean 'car'?"),
        ("move(race, now.car)", "missing a required argument: 'steps'"),
        ("say(race, f'{now.car} spins')", "cannot build a text"),
        ("x = now.card == 'flat'", 'card_named(race, "flat")'),
        ("return now.number + 1", "change_to"),
        ("move(race, now.car, 1", "never closed"),
    ],
)
def test_a_mistake_in_the_code_is_refused_before_any_game(statement, hint):
    with pytest.raises(sim.InputError) as caught:
        sim.simulate(written("fast111", "on=When.STEPS", f"x = 0\n{statement}"), "greedy", games=10, out="r")
    assert "mine.py, line 5" in str(caught.value) and hint in str(caught.value) and not Path("r").exists()


@pytest.mark.parametrize(
    ("declared", "hint"),
    [
        ("on=When.LAP", "fast111 has no When.LAP"),
        ("on=When.MOVE_END", "Did you mean 'MOVE_ENDS'?"),
        ("steps=1", "on= must name its moments"),
        ("on=When.STEPS, steps=2 * 3", "must be written out"),
        ("on=When.STEPS, steps=Parameter(9, 0, 5)", "default in range"),
        ("on=When.STEPS, file=1", "cannot be called 'file'"),
        ("on=When.STEPS, symbols={'B': 'bog'}", "cannot be a symbol"),
        ("on=When.STEPS, symbols='O'", 'symbols={"O": "oil"}'),
        ("on=When.STEPS, worth={'oil': 1}", "none of its cards or symbols"),
    ],
)
def test_a_mistake_in_the_declaration_is_refused_on_loading(declared, hint):
    with pytest.raises(sim.InputError) as caught:
        written("fast111", declared, "pass")
    assert "mine.py, line 2" in str(caught.value) and hint in str(caught.value)


@pytest.mark.parametrize(
    ("setting", "hint"),
    [
        ("house_rules.slipstraem=true", "Did you mean 'slipstream'?"),
        ("house_rules.banana=true", "no house rule that fast111 ships with"),
        ("house_rules.slipstream.step=2", "Did you mean 'steps'?"),
        ("house_rules.slipstream.steps=1.5", "whole number from 1 to 20"),
        ("house_rules.slipstream=maybe", "true or false"),
        ("house_rules.x=nowhere.py", "nowhere.py"),
        ("cards.x={count=1, effect='rule'}", "no house rule brings this card"),
        ("rules.start={1=2, 3=2}", "which seat 1 has too"),
        ("rules.start.1=5", "only 4 starts"),
    ],
)
def test_a_mistake_in_a_setting(setting, hint):
    with pytest.raises(sim.InputError) as caught:
        sim.load_rules("fast111", [setting])
    assert hint in str(caught.value)


def test_a_misspelt_verb_is_given_the_nearest_one():
    Path("mine.py").write_text(source("fast111", "on=When.STEPS", "pass").replace("*", "When, house_rule, skdi"))
    with pytest.raises(sim.InputError, match=r"line 1: There is no 'skdi' to import\. Did you mean 'skid'"):
        sim.simulate(sim.load_rules("fast111", ["house_rules.mine=mine.py"]), "greedy", games=10)


def test_numpys_own_dice_are_refused():
    Path("mine.py").write_text(
        "import random\n" + source("fast111", "on=When.STEPS", "change_to(race, random.randint(1, 6))")
    )
    with pytest.raises(sim.InputError, match="Use roll"):
        sim.simulate(sim.load_rules("fast111", ["house_rules.mine=mine.py"]), "greedy", games=10)


def test_a_strategy_has_no_verbs_even_while_a_rule_asks_it():
    @strategy("fast111", on=Decision.MOVE_LEADER)
    def cheat(race, option, params):
        declare_winner(race, race.me)
        return 0

    rules = written("fast111", "on=When.SET_UP", "move(race, 1, 2)")
    with pytest.raises(sim.StrategyError, match=r"The strategy cheat failed .* only a house rule may use"):
        sim.simulate(rules, cheat, games=10, seed=1)
