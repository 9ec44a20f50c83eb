"""A designer's game goes wherever a built-in one does."""

import json
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.common import trust
from sim.games.own import texts
from strategies import python_strategy
from tests.support.command import refusal, run, run_json
from tests.support.own_games import SHEET, SKIRMISH, offered, typed_position, write_game, write_skirmish

SMALL = "--seed 1 --no-report --threads 1"
# Seat 1 is 4 behind, with the last card to play.
LAST_TURN = """
    seat = 1
    turn = 4
    [state]
    hand = [["Spark", "Comet"], ["?", "?"]]
    score = [0, 4]
"""


@pytest.fixture(autouse=True)
def skirmish(in_a_scratch_folder):
    write_skirmish()


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def texts_under(folder):
    return {path: path.read_bytes().decode("utf-8", "replace") for path in Path(folder).rglob("*") if path.is_file()}


def test_scores_agree_with_a_hand_calculation():
    # With only Bolts, each of two plays is blocked half the time, and otherwise scores 3 and a die of two sides.
    cards = " ".join(f"--set cards.{name}.count={16 * (name == 'bolt')}" for name in "spark bolt shield comet".split())
    printed = run_json(f"simulate skirmish.py -s random -n 20k {cards} --set rules.head_start=3 {SMALL}")
    assert [each["mean"] for each in printed["scores"]] == pytest.approx([4.5, 7.5], abs=0.09)
    assert printed["counts"][0]["value"] == pytest.approx(2, abs=0.03)


@pytest.mark.slow
def test_comparing_two_files():
    write_game(SKIRMISH.replace("s.turn == 4", "s.turn == 6"), "new.py")
    printed = run_json(f"compare skirmish.py new.py -s random -n 200 {SMALL}")
    turns = next(each for each in printed["differences"] if each["name"] == "turns")
    assert (turns["baseline"], turns["variant"]) == (4, 6)


@pytest.mark.slow
def test_a_checkup_finds_a_head_start():
    printed = run_json(f"checkup skirmish.py --set rules.head_start=9 -n 300 {SMALL}")
    assert re.search(r"(?i)seat 2", printed["verdict"])


def test_sweeping_a_card():
    printed = run_json(f"sweep skirmish.py --vary cards.spark.power=1:21:10 -s random -n 200 {SMALL}")
    low, middle, high = (each["value"] for each in printed["measures"] if each["name"] == "score")
    # Each of a seat's two cards is a Spark 6 times in 16, and is blocked half the time.
    assert middle - low == pytest.approx(high - middle) == pytest.approx(10 * 6 / 16, abs=0.9)


@pytest.mark.slow
def test_balance_takes_the_head_start_away_and_its_file_loads():
    run(
        "balance skirmish.py --set rules.head_start=8 --vary rules.head_start=0,4,8 --target seat_advantage=0:5% "
        f"-s random -n 2000 --save fair.toml {SMALL}"
    )
    Path("skirmish.py").unlink()
    assert sim.load_rules("fair.toml").house.head_start == 0


def test_a_tournament_ranks_the_strong_cards_first():
    printed = run_json(f"tournament skirmish.py -s strong:weight=-1 -s strong -s random -n 1500 {SMALL}")
    assert [each["name"] for each in printed["ranking"]] == ["strong", "random", "strong:weight=-1"]


def test_tuning_turns_a_bad_weight_round_and_its_file_plays():
    run(
        "tune skirmish.py -s strong:weight=-0.1 --against random --generations 3 --trial-games 200 -n 600 "
        f"--save tuned.toml {SMALL}"
    )
    tuned, other = run_json(f"simulate skirmish.py -s tuned.toml -s strong:weight=-1 -n 1000 {SMALL}")["strategies"]
    assert tuned["win_rate"] > other["win_rate"] + 0.15


def test_the_study_of_cards():
    printed = run_json(f"cards skirmish.py -s random -n 6000 {SMALL}")
    worth = {each["card"]: each["effect"] for each in printed["strength"]}
    assert worth["Comet"] > worth["Bolt"] > max(worth["Spark"], worth["Shield"])  # as their powers are


def test_playing_by_hand_and_going_on_later():
    line = "play skirmish.py -s random --seed 2 --out"
    whole = run(f"{line} whole", typed="1\n" * 8).stdout
    assert "The scores" not in run(f"{line} parts", typed="1\nq\n").stdout
    rest = run(f"{line} parts --resume", typed="1\n" * 8).stdout
    assert re.findall("The scores.*", rest) == re.findall("The scores.*", whole) != []
    assert run("replay parts").stdout.replace("parts", "whole") == run("replay whole").stdout


def test_advice_on_a_typed_position_and_on_a_saved_one():
    # Unless it is blocked, which is half the time, a Comet wins, and a Spark with its die comes to 3 at most.
    typed_position("skirmish.py", LAST_TURN).save("saved.toml")
    for file in ("now.toml", "saved.toml"):
        options = run_json(f"advise {file} -s random -n 2000 {SMALL}")["options"]
        rates = {each["text"]: each["win_rate"] for each in options}
        assert rates == pytest.approx({"play Comet": 0.5, "play Spark": 0}, abs=0.04)


def test_a_typed_question_out_of_turn_is_that_of_the_seat_that_is_asked():
    text = 'seat = 1\nso_far = ["play Comet"]\n[state]\nhand = [["Comet", "Bolt"], ["Spark", "Shield"]]'
    position = typed_position("skirmish.py", text)
    assert (position.seat, position.view()["hand"]) == (1, [["Bolt"], ["Spark", "Shield"]])
    assert position.view(0)["hand"] == [["Bolt"], ["?", "?"]]


def test_a_new_position_names_only_what_its_seat_sees():
    write_skirmish(sheet="name,power\nShield,0\n" + "".join(f"Card {power},{power}\n" for power in range(15)))
    run("new position skirmish.py now.toml")
    state = tomllib.loads(Path("now.toml").read_text())["state"]
    assert (state["deck"], state["hand"][1], len(state["hand"][0])) == (12, 2, 2)
    assert sim.load_position("now.toml").view(0)["hand"] == [state["hand"][0], ["?", "?"]]


def test_a_replay_in_every_form_after_the_files_are_gone():
    rules = sim.load_rules("skirmish.py", ["cards.bolt.power=4", "rules.hand_size=3"])
    run(f"simulate skirmish.py --set cards.bolt.power=4 --set rules.hand_size=3 -s random -n 30 --out run {SMALL}")
    Path("skirmish.py").unlink(), Path("cards.csv").unlink()
    rows = sim.open_run("run").games
    (stored,) = Path("run").rglob("rules.toml")
    assert sim.load_rules(stored) == rules

    row, *steps = map(json.loads, run("replay run --game 3 --json").stdout.splitlines())
    asked = [each for step in steps for each in step["decisions"]]
    assert len(asked) == row["decisions"] == rows.decisions[3]
    assert f"{rows.score_1[3]}, {rows.score_2[3]}" in run("replay run --game 3").stdout.splitlines()[-1]
    run("replay run --game 3 --html game.html --jsonl game.jsonl --position p.toml --turn 2")
    assert json.loads(Path("game.jsonl").read_text().splitlines()[0]) == row
    assert "block?" in Path("game.html").read_text()

    position = sim.load_position("p.toml")
    for each in (each for step in steps if step["turn"] >= 2 for each in step["decisions"]):
        assert (position.seat + 1, offered(position)) == (each["seat"], each["options"])
        position = position.play(each["chosen"])
    assert position.scores == (rows.score_1[3], rows.score_2[3])

    run("replay run --events events.csv")
    events = pd.read_csv("events.csv")
    assert (events[events.event == "moved"].groupby("game").size() == 4).all()
    blocks = (events.text == "block? yes").groupby(events.game).sum()
    assert blocks.tolist() == rows.count_blocks.tolist()
    assert set(events[(events.event == "card") & (events.turn == 0)].to) == {"hand of seat 1", "hand of seat 2"}
    review = run("replay run --game 3 --review --judge strong -n 40 --seed 1 --threads 1").stdout
    assert f"Seat {rows.winner[3]} (random) won on turn 4" in review


def test_stepping_meets_the_luck_of_the_run():
    @python_strategy("skirmish.py")
    def first(view, options):
        return options[0]

    position, row = sim.new_game("skirmish.py", 7), sim.simulate("skirmish.py", first, games=1, seed=7).games.iloc[0]
    while not position.is_over:
        position = position.play(0)
    assert position.scores == (row.score_1, row.score_2)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("game", ["skirmish.py", "tic-tac-toe"])
def test_pettingzoo(game):
    pytest.importorskip("pettingzoo.test").api_test(sim.pettingzoo_env(game), 30)


@pytest.mark.slow
def test_a_run_goes_on_only_with_the_same_game():
    line = f"simulate skirmish.py -s random {SMALL}"
    run(f"{line} -n 100 --out run"), run(f"{line} -n 300 --out whole")
    edit("cards.csv", "Bolt,4,3", "Bolt,4,5")
    assert "Bolt" in refusal(f"{line} -n 300 --out run --resume")
    write_skirmish()
    edit("skirmish.py", "s.turn == 4", "s.turn == 6")
    assert re.search("text|source|code|file", refusal(f"{line} -n 300 --out run --resume"))
    write_skirmish()
    edit("skirmish.py", "    def setup", "    # Two cards each.\n    def setup")
    run(f"{line} -n 300 --out run --resume")
    assert sim.open_run("run").games.equals(sim.open_run("whole").games)


def test_a_strategy_in_a_file_of_its_own_plays_as_in_the_class():
    Path("mine.py").write_text(
        "from sim.game import strategy\n@strategy\ndef mine(s, move):\n"
        '    return move.card.power if move.name == "play" else 0\n'
    )
    for name in ("mine.py", "strong"):
        run(f"simulate skirmish.py -s {name} -n 100 --out run-{name[0]} {SMALL}")
    assert sim.open_run("run-m").games.score_1.equals(sim.open_run("run-s").games.score_1)
    assert "Seat 1 is mine" in run("replay run-m").stdout


def test_a_strangers_game_runs_only_when_it_is_trusted(tmp_path_factory, monkeypatch):
    run(f"simulate skirmish.py -s strong -s greedy -n 20 --out run {SMALL}")
    run("replay run --position p.toml --turn 2")
    Path("named.toml").write_text('rules = "skirmish.py"\nseat = 1\n')
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("home")))
    monkeypatch.setattr(trust, "_trusted", set())
    ran, as_usual = [], texts._run
    monkeypatch.setattr(texts, "_run", lambda text, file: ran.append(file) or as_usual(text, file))

    assert len(sim.open_run("run").games) == 20
    run("report run")
    (stored,) = Path("run").rglob("rules.toml")
    for line in ("replay run", "replay run --events e.csv", f"simulate {stored}", "advise p.toml", "check named.toml"):
        assert "--trust" in refusal(line)
    assert not ran
    run("replay run --trust")
    assert set(ran) == {"skirmish.py"}


def test_what_is_shared_holds_no_whole_path_and_keeps_names_as_text():
    write_skirmish(sheet=SHEET.replace("Comet", "<script>x()</script>").replace("Bolt", "=1+1"))
    run(["simulate", str(Path("skirmish.py").resolve()), *"-s random -n 20 --seed 1 --out shared/run".split()])
    run("replay shared/run --game 0 --html shared/game.html --position shared/p.toml --turn 2")
    run("replay shared/run --events shared/events.csv")
    run("cards skirmish.py -s random -n 20 --seed 1 --out shared/cards")
    written = texts_under("shared")
    assert [path for path, text in written.items() if str(Path.cwd()) in text] == []
    pages = [text for path, text in written.items() if path.suffix == ".html"]
    assert any("&lt;script&gt;x()" in text for text in pages) and not any("<script>x()" in text for text in pages)
    tables = [text for path, text in written.items() if path.suffix == ".csv"]
    assert any("=1+1" in text for text in tables) and not any(re.search(r'(?m)(^|,)"?=', text) for text in tables)
