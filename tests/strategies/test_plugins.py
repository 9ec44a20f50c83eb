import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from sim.games.registry import GAME_KEYS
from strategies import strategy
from strategies.fast111 import Decision, greedy_score
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json, spawn
from tests.support.slow import slow

HEAD = "from strategies import strategy\nfrom strategies.fast111 import *\n"


def write(body, name="my.py", head=HEAD, options=""):
    takes = "race, params" if "picks" in options else "race, option, params"
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    Path(name).write_text(f"{head}@strategy('fast111'{options})\ndef mine({takes}):\n{lines}")
    return name


def wins(text):
    return run_json(f"simulate fast111 -s {text} -s greedy -n 400 --seed 1 --no-report")["strategies"][0]["wins"]


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.one_in(2)
def test_the_template_plays_and_is_not_overwritten(game):
    run(f"new strategy {game} my-idea.py")
    ranked = run_json(f"simulate {game} -s my-idea.py -s random -n 40 --seed 1 --no-report")["strategies"]
    assert ranked[0]["name"] == "my-idea" and ranked[0]["win_rate"] > 0.5
    assert "never overwritten" in refusal(f"new strategy {game} my-idea.py")


def test_decisions_not_named_are_left_to_greedy():
    assert wins(write("return greedy_score(race, option)", options=", on=Decision.REJOIN")) == 100


def test_the_engine_is_not_compiled_for_a_plug_in_nor_the_plug_in_for_a_parameter():
    run("simulate fast111 -s greedy -n 1 --no-report")
    write(f"return params.k * option.space + {np.random.default_rng().random()}", options=", k=1")
    notes = run("simulate fast111 -s my.py -n 1 --no-report").stderr
    assert notes.count("Compiling") == 1 and "strategy mine" in notes
    assert "Compiling" not in run("simulate fast111 -s my.py:k=2 --set rules.players=3 -n 1 --no-report").stderr


@pytest.mark.parametrize(
    ("head", "body", "helper"),
    [
        ("from helper import sign\n", "sign() * greedy_score(race, option)", "def sign():\n    return {}\n"),
        (
            "import helper\n",
            "helper.SIGNS[0] * greedy_score(race, option)",
            "import numpy\nSIGNS = numpy.array([{}])\n",
        ),
    ],
)
@pytest.mark.slow
def test_an_edit_to_a_file_that_it_imports_takes_effect(head, body, helper):
    write(f"return {body}", head=HEAD + head)
    Path("helper.py").write_text(helper.format("+1"))
    assert wins("my.py") == 100
    Path("helper.py").write_text(helper.format("-1"))
    assert wins("my.py") < 5


@pytest.mark.parametrize("name", ["strategies.py", "sim.py", "numba.py", "1 a:b.PY"])
def test_a_file_may_be_called_anything(name):
    assert wins(repr(write("return greedy_score(race, option)", name))) == 100


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("return race.stepsleft[0]", "Did you mean 'steps_left'"),
        ("return params.spite", "params has no 'spite'"),
        ("return undefined_thing", "'undefined_thing' is not defined"),
        ("return len(open('x').read())", "'open' cannot be used"),
        ("race.space[0] = 9; return 0", "may not change the position"),
        ("race.me = 1; return 0", "may not change the position"),
        ("race.track.to_go[5] = 0; return 0", "may not change the position"),
        ("return race.space[0.5]", "whole number"),
        ("W[0] = 1; return 0", "A global array"),
        ("params.memory[:2][0] = 1; return 0", "a slice of the position"),
        ("return expert(race, option, params)", 'base="expert"'),
        ("return sum([s for s in race.space])", "Loop by index"),
    ],
)
def test_code_that_cannot_be_compiled_gets_the_file_the_line_and_a_hint(body, hint):
    write(f"unused = 0\n{body}")
    with Path("my.py").open("a") as file:
        file.write("import numpy, strategies\nW, expert = numpy.ones(2), strategies.find('fast111', 'expert')\n")
    message = refusal("simulate fast111 -s my.py -n 10")
    assert "my.py, line 6" in message and body in message and hint in message and len(message) < 450


@pytest.mark.slow
def test_a_second_process_loads_a_plug_in_from_the_cache_and_it_can_print():
    write(
        f"if race.turn == 1:\n    print('seen', np.ones(2).sum())\nreturn {np.random.default_rng().random()}",
        head=HEAD + "import numpy as np\n",
    )
    first, second = (spawn("simulate fast111 -s my.py -n 1 --seed 1 --no-report").communicate() for _ in range(2))
    assert (
        "strategy mine" in first[1]
        and "Compiling" not in second[1]
        and "seen 2.0" in second[1]
        and "seen" not in second[0]
    )


def test_a_forgotten_return_is_explained():
    write("greedy_score(race, option)")
    assert "must return a number" in refusal("simulate fast111 -s my.py -n 10")


@pytest.mark.parametrize(
    ("body", "options", "cause"),
    [
        ("raise ValueError('oops')", "", "ValueError: oops. See"),
        ("return 1 / (race.turn - 40)", "", "ZeroDivisionError"),
        ("return race.space[race.turn]", "", "IndexError: an index into 'space' is out of range"),
        ("return race.space[-1]", "", "out of range"),
        ("return race.steps_left[race.me + 1]", "", "'steps_left' is out of range. See"),
        ("return preview(race, option).space[4]", "", "out of range"),
        ("return is_leading_opponent(race, 4)", "", "out of range"),
        ("return option_at(race, race.option_count).car", "", "'options' is out of range. See"),
        ("return race.options[race.option_count]", "", "out of range"),
        ("return is_off(race, race.turn)", "", "out of range"),
        ("return params.table[race.turn]", ", prepare=lambda rules: [1, 2]", "out of range"),
        ("return float('nan')", "", "NaN"),
        ("return race.option_count", ", picks=True", "not on offer"),
        ("return 0.5", ", picks=True", "not on offer"),
    ],
)
@pytest.mark.one_in(4)
def test_a_failure_in_play_names_the_strategy_and_the_game(body, options, cause):
    write(
        f"if race.turn < 40:\n    return {'0' if 'picks' in options else 'greedy_score(race, option)'}\n{body}",
        options=options,
    )
    message = refusal("simulate fast111 -s my.py -s greedy -n 400 --seed 1 --threads 1")
    assert "The strategy mine failed in game " in message and " of seed 1: " in message and cause in message
    assert re.search(r"It was turn 4\d, at the decision [A-Z_]+, with \d+ options", message)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(:\n", "my.py, line 1: invalid syntax"),
        ("\nimport nothing_here\n", "my.py, line 2: ModuleNotFoundError"),
        ("x = 1\n", "defines no strategy"),
        (HEAD + "@strategy('fast111')\ndef f(race): return 0\n", "line 3: f must take (race, option, params)"),
        (HEAD + "@strategy('formula-c')\ndef f(a, b, c): return 0\n", "is a strategy for formula-c"),
        (HEAD + "@strategy('fast111', on=2)\ndef f(a, b, c): return 0\n", "Decision.USE_CARD"),
        (HEAD + "@strategy('fast111', prepare=lambda r: 1 / 0)\ndef f(a, b, c): return 0\n", "failed to prepare"),
    ],
)
def test_a_file_that_cannot_be_loaded(source, message):
    Path("my.py").write_text(source)
    assert message in refusal("simulate fast111 -s my.py -n 10")


def test_two_files_with_one_name_are_told_apart():
    write("return greedy_score(race, option)", "a.py"), write("return 0", "b.py")
    names = [item["name"] for item in run_json("simulate fast111 -s a.py -s b.py -n 4 --no-report")["strategies"]]
    assert names == ["mine", "mine (2)"]


def test_a_strategy_from_a_notebook_has_no_file_and_follows_its_globals():
    cell = {"__name__": "__main__", "strategy": strategy, "greedy_score": greedy_score, "SIGN": 1}
    exec("@strategy('fast111')\ndef idea(race, option, params):\n    return SIGN * greedy_score(race, option)", cell)
    lineup = find_all("fast111", [cell["idea"], "greedy"])
    assert sim.simulate("fast111", lineup, games=400, seed=1).tables["strategies"]["wins"][0] == 100
    cell["SIGN"] = -1
    assert sim.simulate("fast111", lineup, games=400, seed=1).tables["strategies"]["wins"][0] < 5


def test_memory_is_the_seats_own_and_new_each_game_and_the_table_comes_from_the_rules():
    @strategy("fast111", on=Decision.USE_CARD, prepare=lambda rules: [rules.players])
    def diarist(race, option, params):
        if params.memory[0] > race.turn or params.memory[1] not in (0, race.me + 1) or params.table[0] != 3:
            raise ValueError("not my notes")
        params.memory[0], params.memory[1] = race.turn, race.me + 1
        return greedy_score(race, option)

    assert (
        sim.simulate(sim.load_rules("fast111", ["rules.players=3"]), [diarist], games=50, seed=1).facts["games"] == 50
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strategy = 'blocker'\nformat = 2", "newer insidelane"),
        ("strategy = 'blocker'\ngame = 'formula-c'", "not for fast111"),
        ("strategy = 'blocker'\n[parameters]\nwieght = 1", "Did you mean 'weight'"),
        ("strategy = 'blocker'\n[parameters]\nweight = 'x'", "must be a number"),
        ("extends = 'fast111'", "not a key of a saved strategy"),
    ],
)
def test_a_bad_saved_strategy(text, message):
    Path("saved.toml").write_text(text)
    assert message in refusal("simulate fast111 -s saved.toml")


@pytest.mark.parametrize(
    "read", ["race.carts[4].pose", "lead_over_me(race, 4)", "option_at(race, race.option_count).card"]
)
def test_formula_c_has_no_fifth_seat_and_no_option_past_the_last(read):
    Path("my.py").write_text(
        f"{HEAD.replace('fast111', 'formula_c')}@strategy('formula-c')\ndef f(race, option, "
        f"params):\n    return {read}\n"
    )
    assert "is out of range" in refusal("simulate formula-c -s my.py -n 10")


@pytest.mark.slow
def test_whole_arrays_and_slices_can_be_summed_and_searched():
    @strategy("fast111", prepare=lambda rules: [1, 2, 3, 4, 5])
    def adder(race, option, params):
        fewest, most = 10**6, 0
        for car in range(race.players):
            fewest, most = min(fewest, race.steps_left[car]), max(most, race.steps_left[car])
        if (min(race.steps_left), np.max(race.steps_left), len(race.steps_left)) != (fewest, most, 3):
            raise ValueError("not the seats' own")
        if np.sum(params.table[0:4]) != 10 or sum(params.table) != 15 or params.table[::-2][1] != 3:
            raise ValueError("not the table's")
        return greedy_score(race, option)

    rules = sim.load_rules("fast111", ["rules.players=3"])
    assert sim.simulate(rules, [adder], games=20, seed=1).facts["unfinished"] == 0


@pytest.mark.parametrize(
    ("head", "noise", "options"),
    [
        slow("import numpy as np\n", "np.random.random()", ""),
        slow("from random import random\n", "random()", ""),
        ("from numpy.random import normal\nW = normal(size=8)\n", "normal() * W[option.car]", ""),
        ("import numpy as np\n", "params.table[option.car]", ", prepare=lambda rules: np.random.random(8)"),
    ],
)
@pytest.mark.slow
def test_a_plug_ins_own_random_numbers_follow_the_seed(head, noise, options):
    write(f"return greedy_score(race, option) + 3 * {noise}", head=HEAD + head, options=options)
    line = "simulate fast111 -s my.py --seed 1 --no-report"
    run(f"{line} -n 3k --out a --threads 2"), run(f"{line} -n 100 --out b"), run(f"{line} -n 3k --out b --resume")
    assert pd.read_parquet("a/games").equals(pd.read_parquet("b/games")) and run("replay a --game 2999").stdout


def test_a_table_that_cannot_be_repeated_is_refused():
    write(
        "return 0", head=HEAD + "import numpy as np\n", options=", prepare=lambda r: np.random.default_rng().random(1)"
    )
    assert "params.chance" in refusal("simulate fast111 -s my.py -n 10")


def test_what_a_plug_in_prints_stays_out_of_json():
    write("if race.turn == 1:\n    print('in play')\nreturn 0", head=HEAD + "print('on loading')\n")
    for line in ("simulate fast111 -s my.py -n 1 --out r --json", "replay r --json"):
        done = run(line)
        assert "in play" in done.stderr and "on loading" in done.stderr
        assert done.stdout.startswith("{") and "in play" not in done.stdout and "on loading" not in done.stdout


@pytest.mark.slow
def test_an_edited_slice_takes_effect():
    """From Python 3.14 on, the slice in W[0:1] is such a constant too."""
    for part, expected in (("0, 1", True), ("1, 2", False)):
        head = f"{HEAD}import numpy as np\nW, PART = np.array([1.0, -1.0]), slice({part})\n"
        assert (wins(write("return W[PART][0] * greedy_score(race, option)", head=head)) == 100) == expected


def test_a_run_moved_with_its_plug_in_replays():
    Path("project/ideas").mkdir(parents=True)
    write("return option.space", "project/ideas/my.py")
    run("simulate fast111 -s project/ideas/my.py -n 4 --out project/runs/r --no-report")
    Path("project").rename("elsewhere")
    assert "wins on turn" in run("replay elsewhere/runs/r").stdout
