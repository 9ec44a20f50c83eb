"""A slip that would compile and play is refused for new games, and what was stored with one still replays."""

import re
from pathlib import Path

import pytest

import reports
import sim
from sim.common.trust import trust_text
from sim.games.registry import game_named
from sim.house_rules.catalogue import shipped, starter
from sim.house_rules.hooks.state import When
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.rules.loading import rules_from_dict
from sim.rules.writing import extends_text, rules_text
from strategies.lookup import find_all
from tests.support.house_rules import source, written

FLAT = "if now.card == card_named(race, 'flat'):\n    cancel(race)"
TWO = "on=[When.CARD_PLAYED, When.TURN_BEGINS]"  # Only the first has a card, and only the second a number.


def refusal(*rule, **settings):
    with pytest.raises(sim.InputError) as caught:
        written(*rule, **settings)
    return str(caught.value)


@pytest.mark.parametrize(
    ("declared", "body", "line", "words"),
    [
        ("on=When.CARD_DRAWN", "x = 0\nx = card_named(race, 'move6')", 5, "Did you mean 'move-6'?"),
        ("on=When.CARD_DRAWN", "x = card_named(race, name='falt')", 4, "'falt' is no card"),
        ("on=When.CARD_DRAWN, card='falt'", "x = card_named(race, params.card)", 4, "The parameter card is 'falt'"),
        ("on=When.CARD_DRAWN", "for n in ('flat', 'nogas'):\n    card_named(race, n)", 4, "Did you mean 'no-gas'?"),
        ("on=When.CARD_DRAWN", "n = 'flat' if now.car else 'falt'\ncard_named(race, n)", 4, "'falt'"),
        ("on=When.CARD_DRAWN", "def is_a(n):\n    return now.card == card_named(race, n)\nis_a('falt')", 6, "'falt'"),
        ("on=When.SET_UP, counters=['fuel']", "if race.turn > 999:\n    count(race, 'feul', 0)", 5, "mean 'fuel'?"),
        ("on=When.SET_UP", "set_count(race, 'fuel', 0, 1)", 4, "counters=['fuel']"),
        ("on=When.SET_UP, symbols={'O': 'oil'}", "find_symbol(race, 'O', NOBODY)", 4, "Choose from: oil."),
        (
            "on=When.TURN_ENDS",
            "move(race, now.car, now.number)",
            4,
            "no now.number at TURN_ENDS, where now has only car,",
        ),
        ("on=When.ROUND_ENDS", "x = now.car == 1", 4, "no now.car at ROUND_ENDS"),
        ("on=Decision.REJOIN", FLAT, 4, "no now.card at the OPTION"),
        (TWO, "x = now.dv == 1", 4, "no now.dv"),
        (TWO, "if now.when == When.TURN_BEGINS:\n    x = now.card == 1", 5, "no now.card at TURN_BEGINS"),
        (TWO, "if now.when != When.CARD_PLAYED:\n    return\nx = now.number == 1", 6, "no now.number at CARD_PLAYED"),
        (TWO, "x = now.number + 1\nmove(race, now.car, x)", 4, "if now.when == When.TURN_BEGINS:"),
        (TWO, "if now.number < 3:\n    cancel(race)", 4, "no now.number at CARD_PLAYED"),
        ("on=When.CARD_PLAYED", "agrees(race, now.car, 'vetoes {card}', 1)", 4, "agrees cannot fill in {card}"),
        ("on=When.CARD_PLAYED", "say(race, '{car} drops {card}', now.car)", 4, "say has no number for {card}"),
        ("on=When.CARD_PLAYED", "say(race, '{player} spins', now.car)", 4, "cannot fill in {player}"),
        ("on=When.CARD_PLAYED", "choose(race, 0, '{car} takes {card}')", 4, "its one answer"),
        ("on=When.STEPS, steps=Parameter(9, 0, 5)", "pass", 2, "the default 9, and its range is 0 to 5"),
    ],
)
def test_a_slip_is_refused_with_its_line(declared, body, line, words):
    message = refusal("fast111", declared, body)
    assert f"mine.py, line {line}: " in message and words in message


def test_a_card_is_followed_through_a_named_constant_and_a_function():
    top = "BAD = ('flat', 'skdi')\ndef is_a(race, moment, name):\n    return moment.card == card_named(race, name)\n"
    Path("mine.py").write_text(top + source("fast111", "on=When.CARD_DRAWN", "is_a(race, now, BAD[1])"))
    with pytest.raises(sim.InputError, match=r"mine.py, line 1: 'skdi' is no card"):
        sim.load_rules("fast111", ["house_rules.mine=mine.py"])


def test_a_shipped_rule_is_refused_a_misspelt_card_as_its_parameter():
    with pytest.raises(sim.InputError, match=r"wall-damage, line \d+: The parameter card is 'upshfit'.*'upshift'"):
        sim.load_rules(sim.load_rules("formula-c"), {"house_rules.wall-damage.card": "upshfit"})


@pytest.mark.parametrize(
    "body",
    [
        "if now.card == card_named(race, ' FLAT'):\n    move(race, now.car, now.space)",
        "if now.when == When.TURN_BEGINS:\n    move(race, now.car, now.number)\nelse:\n    card_gain(race, now.card)",
        "if now.when in (When.CARD_PLAYED, When.STEPS):\n    return\nmove(race, now.car, now.number)",
        "n = now.number + 1\nis_turn = now.when == When.TURN_BEGINS\nif is_turn:\n    move(race, now.car, n)",
        "move(race, now.car, now.number if now.when == When.TURN_BEGINS else 1)",
        "move(race, now.car, now.number * (now.when == When.TURN_BEGINS))",
        "if (now.when == When.TURN_BEGINS) & (race.turn > 1):\n    move(race, now.car, now.number)",
        "if now.number >= 0:\n    move(race, now.car, now.number)",
        "if now.number < 1:\n    return\nmove(race, now.car, now.number)",
        "if now.card != NOBODY:\n    card_gain(race, now.card)",
        "if now.number < 3 and now.when == When.TURN_BEGINS:\n    cancel(race)",
        "if is_blue(race, now.space):\n    put_on(race, now.car, now.space)",
        "def go():\n    move(race, now.car, now.number)\nif now.when == When.TURN_BEGINS:\n    go()",
        "match now.when:\n    case When.TURN_BEGINS:\n        move(race, now.car, now.number)",
        "for n in ('flat', 'no-gas'):\n    card_named(race, n)\nfor n in ('fuel',):\n    count(race, n, 0)",
        "for a, b in (('flat', 'fuel'), ('no-gas', 'fuel')):\n    set_count(race, b, 0, card_named(race, a))",
        "if params.card != 'none':\n    card_named(race, params.card)",
        "card_named(race, 'shield')",  # A shipped rule brings it.
        "say(race, '{car} and {car}', 0, second=1)\nchoose(race, 0, 'takes {card}')",
    ],
)
def test_a_sound_rule_is_not_refused(body):
    assert written("fast111", f"{TWO}, counters=['fuel'], card='none'", body).in_force


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_no_shipped_rule_is_refused(game):
    Path("mine.py").write_text(starter(game))
    settings = {f"house_rules.{name}": True for name in shipped(game)} | {"house_rules.mine": "mine.py"}
    assert len(sim.load_rules(game, settings, warn=False).in_force) == len(settings)


def test_a_card_with_a_count_of_0_is_no_slip():
    rules = written("fast111", "on=When.CARD_DRAWN", FLAT, **{"cards.flat.count": 0})
    assert "flat" not in sim.load_rules(rules, {"rules.players": 2}).cards
    whole = written("fast111", "on=When.CARD_DRAWN", FLAT)
    without = sim.load_rules(whole, {"cards": {"flat": {"count": 0}}})  # as `cards` and a sweep do
    assert "flat" not in sim.load_rules(without, {"rules.players": 3}).cards
    bare = sim.load_rules("fast111", {"cards.flat.count": 0})
    assert sim.load_rules(bare, {"house_rules.mine": "mine.py"}).in_force
    assert not sim.load_rules(rules_from_dict(rules.as_dict(), "a run")).is_stored


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_the_fields_that_are_listed_for_a_moment_are_those_that_the_game_fills_in(game):
    described = game_named(game)
    fields = ["car", "other", "card", "other_card", "origin", "space", "heading", "number", "dv"]
    bits = " | ".join(f"int(now.{field} != -1) << {bit}" for bit, field in enumerate(fields))
    body = f"set_count(race, 'seen', TABLE, count(race, 'seen', TABLE) | ({bits}) * int(now.when == params.moment))"
    moments = ", ".join(f"When.{when.name}" for when in sorted(described.house_rules.moment_fields))
    data = sim.load_rules(game).as_dict()
    data["track"]["map"] = re.sub(r"\.", "O", data["track"]["map"])
    text = source(game, f"on=[{moments}], counters=['seen'], symbols={{'O': 'oil'}}, moment=0", body)
    trust_text(text)
    for when, listed in described.house_rules.moment_fields.items():
        rules = rules_from_dict(data | {"house_rules": {"mine": {"source": text, "moment": int(when)}}}, "a test")
        simulator, seen = Simulator(Match(rules, find_all(game, ["random", "greedy"]), 1)), 0
        state = simulator.new_state()
        for number in range(60):
            simulator.play(number, number + 1, state)
            seen |= state.hooks.counts[state.hooks.first_count[0] + 8]
        expected = {
            *listed.split(),
            *" ".join(described.house_rules.option_fields.values() if when == When.OPTION else ()).split(),
        }
        if game == "formula-c" and when in (When.CARD_DRAWN, When.POWERUP_PLACED):
            expected.add("number")  # It holds the cart's laps, which have nothing to do with the moment.
        assert {field for bit, field in enumerate(fields) if seen >> bit & 1} == expected - {"acts"}, when.name


def stored(game, *rules):
    """As a run holds them. Each rule is its declaration and its body."""
    sections = {f"rule-{index}": {"source": source(game, *rule)} for index, rule in enumerate(rules, 1)}
    for section in sections.values():
        trust_text(section["source"])
    return rules_from_dict(sim.load_rules(game).as_dict() | {"house_rules": sections}, "a run")


def rows(rules):
    columns = Simulator(Match(rules, find_all(rules.game, "greedy"), 1)).play(0, 20)
    return {name: list(values) for name, values in columns.items()}


def test_stored_rules_with_a_slip_play_as_they_did_but_start_no_new_study():
    rules = stored("fast111", ("on=When.CARD_DRAWN", FLAT.replace("flat", "falt")))
    assert rows(rules) == rows(sim.load_rules("fast111"))
    with pytest.raises(sim.InputError, match="'falt' is no card"):
        sim.simulate(rules, "greedy", games=10)


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
@pytest.mark.parametrize(("moment", "stored_winner"), [("ROUND_ENDS", 1), ("GAME_ENDS", 2)])
def test_two_rules_that_name_different_winners(game, moment, stored_winner):
    second = "set_count(race, 'n', 0, 1)\nsay(race, 'hello')\ndeclare_winner(race, count(race, 'n', 0))"
    rules = stored(
        game, (f"on=When.{moment}", "declare_winner(race, 0)"), (f"on=When.{moment}, counters=['n']", second)
    )
    assert set(rows(rules)["winner"]) == {stored_winner}
    with pytest.raises(sim.InputError) as caught:
        sim.simulate(rules, "greedy", games=10, seed=1)
    message = str(caught.value)
    assert "The house rules rule-1 and rule-2 name different winners in game 0 of seed 1." in message
    assert re.search(r"rule-1 names seat 1\. See .*line 4:\n.*\nrule-2 names seat 2\. See .*line 6", message)


@pytest.mark.parametrize(
    "second",
    [
        "set_count(race, 'n', 0, 1)\nsay(race, 'hello')\nroll(race, 6)\n"
        "declare_winner(race, 1)\ndeclare_winner(race, 0)",
        "set_count(race, 'n', 0, 1)\nmove(race, 1, 2)\ndeclare_winner(race, 0)",
    ],
)
def test_looking_for_a_second_winner_changes_nothing_in_the_game(second):
    rules = stored(
        "fast111",
        ("on=When.ROUND_ENDS", "declare_winner(race, 0)"),
        ("on=When.ROUND_ENDS, counters=['n']", second),
        ("on=When.GAME_ENDS", "declare_winner(race, 2 + count(race, 'n', 0))"),  # It may overrule an earlier moment.
    )
    checked = sim.load_rules(rules)
    assert rows(checked) == rows(rules) and set(rows(checked)["winner"]) == {3}
    assert "hello" not in str(reports.replay(sim.simulate(checked, "greedy", games=1, seed=1), 0).steps)


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_a_rule_that_takes_out_every_car(game):
    body = "for car in range(race.players):\n    take_out(race, car)"
    rules = stored(game, ("on=When.ROUND_ENDS", body))
    assert set(rows(rules)["winner"]) == {0}
    with pytest.raises(sim.InputError, match=r"rule-1 leaves every car out of the race in game 0 .*line 5"):
        sim.simulate(rules, "greedy", games=10, seed=1)
    named = written(game, "on=When.ROUND_ENDS", f"{body}\ndeclare_winner(race, 1)")
    assert set(rows(named)["winner"]) == {2}


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("move(race, now.car, 150)", "out of its range. It gave 150, and the range is -100 to 100."),
        ("move(race, now.car, 1.5)", "not whole. It gave 1.5,"),
        ("lose_turns(race, 7, 1)", "It gave 7, and the range is 0 to 3."),
        ("roll(race, 0)", "It gave 0, and the range is 1 to 30,000."),
    ],
)
def test_a_number_out_of_range_gives_the_value_and_the_range(statement, words):
    with pytest.raises(sim.InputError) as caught:
        sim.simulate(written("fast111", "on=When.TURN_ENDS", statement), "greedy", games=10, seed=1)
    assert words in str(caught.value) and "mine.py, line 4" in str(caught.value)


def test_bonuses_that_add_up_to_too_much_give_their_sum():
    rules = written("formula-c", "on=When.SET_UP", "for _ in range(2):\n    bonus(race, 0, Bonus.BRAKE, -40)")
    with pytest.raises(sim.InputError, match=r"It gave -(80|7\d), and the range is -50 to 50"):  # A POWERUP may add.
        sim.simulate(rules, "greedy", games=10, seed=1)


@pytest.mark.parametrize("text_of", [extends_text, rules_text])
def test_written_rules_keep_a_card_with_a_count_of_0_for_the_rule_that_names_it(text_of):
    cards = {"flat": {"count": 0}, "boost": {"count": 0, "effect": "ahead", "spaces": 9}}
    rules = written("fast111", "on=When.CARD_DRAWN", f"card_named(race, 'boost')\n{FLAT}", cards=cards)
    Path("again.toml").write_text(text_of(rules, "Again."), "utf-8")
    assert sim.load_rules("again.toml").cards == rules.cards
