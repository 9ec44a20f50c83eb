import random
from pathlib import Path

import pytest

import reports
import sim
from sim.games.registry import GAME_KEYS
from strategies import python_strategy, strategy
from strategies.fast111 import Decision
from tests.support.command import refusal, run, run_json


@pytest.mark.parametrize("game", GAME_KEYS)
def test_it_plays_the_games_of_the_same_strategy_compiled(game, caplog):
    rules = sim.load_rules(game, {"rules.max_turns": 40})
    slow = python_strategy(game, name="x", shift=0.25)(
        lambda view, options, params: options[int((params.chance + params.shift) % 1 * len(options))]
    )
    fast = strategy(game, name="x", picks=True, shift=0.25)(
        lambda race, params: int((params.chance + params.shift) % 1 * race.option_count)
    )
    rows = [sim.simulate(rules, [each, "greedy"], games=40, seed=1).games for each in (slow, fast)]
    assert rows[0].equals(rows[1]) and "x is plain Python" in caplog.text


def test_it_sees_what_a_position_shows():
    seen = []

    def watcher(view, options):
        seen.append((view, [(option.text, option.data) for option in options]))
        return len(options) - 1

    rules = sim.load_rules("formula-c", {"rules.max_turns": 12})
    sim.simulate(rules, watcher, games=1, seed=5)
    position = sim.new_game(rules, 5)
    while not position.is_over:
        assert seen.pop(0) == (position.view(), [(option.text, option.data) for option in position.options])
        position = position.play(position.options[-1])


def test_the_random_module_follows_the_seed_on_any_number_of_threads():
    def dice(view, options):
        return random.choice(options)

    runs = [sim.simulate("fast111", [dice, "greedy"], games=40, seed=1, threads=threads) for threads in (1, 2)]
    assert runs[0].games.equals(runs[1].games) and reports.replay(runs[0], 7).row["game"] == 7


def test_two_models_behind_the_same_code_are_two_strategies():
    def holding(index):
        return lambda view, options: options[index]

    assert list(sim.simulate("fast111", [holding(0), holding(-1)], games=8).tables["strategies"]["name"]) == [
        "lambda",
        "lambda (2)",
    ]


def test_its_base_takes_the_other_decisions():
    asked = set()
    mine = python_strategy("fast111", on=Decision.REJOIN, base="expert")(
        lambda view, options: asked.add(view["decision"]) or 0
    )
    rates = sim.simulate("fast111", [mine, "random"], games=400, seed=1).tables["strategies"]["win_rate"]
    assert asked == {"rejoin"} and rates[0] > 0.6


PLUG_IN = """import collections, fractions
from strategies import python_strategy

MODEL = collections.defaultdict(object, weight=fractions.Fraction(1, 2))

@python_strategy("fast111")
def mine(view, options):
    own = [o for o in options if o.data["car"] == view["seat"] and o.data["steps_left"] is not None]
    return min(own, key=lambda o: o.data["steps_left"] * MODEL["weight"]) if own else options[-1]
"""


@pytest.mark.slow
def test_from_a_file_in_studies_and_resumed():
    Path("my.py").write_text(PLUG_IN)
    run("simulate fast111 -s my.py -s random -n 40 --seed 1 --out run")
    assert run_json("simulate fast111 -s my.py -s random -n 80 --out run --resume --no-report")["games"] == 80
    assert (
        len(run_json("tournament fast111 -s my.py -s random --set rules.players=2 -n 30 --no-report")["ranking"]) == 2
    )
    run("new position fast111 here.toml")
    assert "mine plays on" in run_json("advise here.toml -s my.py -n 10 --no-report")["verdict"]
    Path("my.py").write_text(PLUG_IN.replace("-1]", "0]"))
    assert "has been edited" in refusal("simulate fast111 -s my.py -s random -n 120 --out run --resume")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seat"', '"set"', "KeyError: 'set'. See"),
        ("options[-1]", "None", "it returned None, and must return an option"),
        ("options[-1]", "99", "it returned 99"),
        ("(view, options)", "(view)", "must take (view, options)"),
    ],
)
def test_its_faults_are_named(old, new, message):
    Path("my.py").write_text(PLUG_IN.replace(old, new))
    assert message in refusal("simulate fast111 -s my.py -n 10 --seed 1")
