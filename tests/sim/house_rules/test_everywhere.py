"""House rules in rules files, studies, runs, replays, events and play."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import reports
import sim
from sim.games.registry import GAME_KEYS
from sim.house_rules.catalogue import shipped
from sim.rules.writing import extends_text, rules_text
from tests.support.command import refusal, run, run_json
from tests.support.house_rules import EXAMPLES, source, together, written
from tests.support.positions import cart, texts, write

BOOST = "on=When.MOVE_ENDS, steps=Parameter(1, 0, 9)"
BOOSTING = (
    "if now.car == 3 and not now.by_rule and move(race, now.car, params.steps):\n"
    "    say(race, '{car} <b>flies</b>', now.car)"
)


@pytest.mark.parametrize("game", GAME_KEYS)
def test_each_shipped_rule_has_an_example_is_listed_and_has_its_file_written_whole(game):
    assert [each["name"] for each in run_json(f"house-rules {game}")[game]] == list(shipped(game))
    assert sorted(path.stem for path in (EXAMPLES / game).iterdir()) == sorted(shipped(game))
    for name in shipped(game):
        rules = sim.load_rules(EXAMPLES / game / f"{name}.toml")
        for text in (rules_text(rules), extends_text(rules, "")):
            Path("again.toml").write_text(text)
            assert sim.load_rules("again.toml") == rules and "source" not in text


@pytest.mark.parametrize("game", GAME_KEYS)
def test_the_starter_plays_by_the_command_that_it_suggests(game):
    command = run(f"new house-rule {game} My_Rule.py").stdout.partition("then: insidelane ")[2]
    (rule,) = run_json(f"{command} -s expert -n 200 --seed 1 --no-report")["house_rules"]
    assert rule["name"] == "my-rule" and rule["share_of_games"] > 0.9


def test_rules_are_called_in_the_order_of_the_file():
    for name, steps in (("double", "2 * now.number"), ("add", "now.number + 1")):
        Path(f"{name}.py").write_text(source("fast111", "on=When.STEPS", f"change_to(race, {steps})"))
    rows = {}
    for order in (("double", "add"), ("add", "double")):
        rules = {"extends": "fast111", **{f"house_rules.{name}": f"{name}.py" for name in order}}
        position = write(rules, [{"row": 2, "lane": 1}, {"row": 2, "lane": 4}], so_far=["draws move-1"])
        rows[order] = {option.data["row"] for option in sim.load_position(position, trust=True).options}
    assert rows == {("double", "add"): {2 + 3}, ("add", "double"): {2 + 4}}


def test_a_rules_cards_and_symbols_come_and_go_with_it():
    on = sim.load_rules(EXAMPLES / "formula-c" / "banana.toml", ["cards.banana.count=7"])
    off = sim.load_rules(on, ["house_rules.banana=false"])
    assert list(off.cards) == list(sim.load_rules("formula-c").cards) and not off.has_hooks
    assert sim.load_rules(off, ["house_rules.banana=true"]) == on and on.cards["banana"].count == 7
    assert "banana" not in sim.load_rules(sim.load_rules(on, ["cards.banana.count=0"]), ["rules.laps=1"]).cards
    dry = sim.load_rules(EXAMPLES / "fast111" / "oil-slicks.toml", ["house_rules.oil-slicks=false"])
    assert sim.simulate(dry, "greedy", games=50, seed=1).games.equals(
        sim.simulate("fast111", "greedy", games=50, seed=1).games
    )


def test_sweep_and_balance_reach_a_parameter_and_the_saved_rules_stand_alone():
    written("fast111", BOOST, BOOSTING)
    Path("mine.toml").write_text("extends = 'fast111'\n[house_rules.mine]\nfile = 'mine.py'\n")
    swept = run_json("sweep mine.toml --vary house_rules.mine.steps=0,2 -s greedy -n 2k --seed 1 --no-report")
    last_seat = [row["win_rate"] for row in swept["seats"] if row["seat"] == 4]
    assert last_seat[0] < 0.22 and last_seat[1] > 0.5
    found = run_json(
        "balance mine.toml --vary house_rules.mine.steps=0,3,9 --target turns=34.5 -s greedy -n 1k --seed 1 "
        "--save b.toml --no-report"
    )
    Path("mine.py").unlink()
    assert found["winner"] == {"house_rules.mine.steps": 0} and sim.load_rules("b.toml").house_rules["mine"].values == {
        "steps": 0
    }


@pytest.mark.parametrize(
    "command",
    [
        "checkup RULES --style greedy -n 100",
        "habits RULES --style greedy -n 100",
        "tournament RULES -s greedy -s random -n 200",
        "cards RULES -s greedy -n 100",
        "tune RULES -s blocker --generations 2 -n 200",
        "compare fast111 RULES -s greedy -n 100 --robust 1",
    ],
)
@pytest.mark.one_in(2)
def test_every_study_says_how_often_a_rule_came_into_play(command):
    rules = f"{EXAMPLES / 'fast111' / 'swap-card.toml'}"
    data = run_json(command.replace("RULES", rules) + " --seed 1 --out r --no-report")
    assert (
        "The house rule swap-card came into play in" in data["verdict"]
        and data["house_rules"][0]["players"] == "told its worth"
    )


def test_the_count_of_a_rules_use_is_that_of_the_events():
    result = sim.simulate(written("fast111", BOOST, BOOSTING), "greedy", games=300, seed=1)
    acted = sim.events(result, only="house_rule").drop_duplicates(["game", "turn"])
    (use,) = result.facts["house_rules"]
    assert (use["games"], use["turns_a_game"]) == (300, pytest.approx(len(acted) / 300)) and set(
        acted["house_rule"]
    ) == {"mine"}
    assert "The built-in players were blind to mine" in reports.verdict(result)


def test_a_rule_that_never_comes_into_play_is_warned_of():
    done = run("simulate fast111 --set house_rules.oil-slicks=true -s greedy -n 100 --no-report --details")
    assert "needs O (oil) on the map" in done.stderr and "never came into play" in done.stderr
    assert "never came into play in a sample of 100 games" in done.stdout and "The map has no O." in done.stdout


OIL, PEEL = ("fast111", "oil-slicks", "oil", "-1.5"), ("formula-c", "banana", "peel", "-0.6")


@pytest.mark.parametrize(
    ("game", "name", "symbol", "worth", "player"),
    [*((*hazard, player) for hazard in (OIL, PEEL) for player in ("greedy", "casual", "expert")), (*OIL, "champion")],
)
@pytest.mark.one_in(3)
def test_players_who_are_told_of_a_hazard_meet_it_less(game, name, symbol, worth, player):
    Path("untold.py").write_text(shipped(game)[name].replace(f'"{symbol}": {worth}', f'"{symbol}": 0'))
    own_hits = []
    for settings in ([], [f"house_rules.{name}.file=untold.py"]):
        events = sim.events(
            sim.simulate(sim.load_rules(EXAMPLES / game / f"{name}.toml", settings), player, games=200, seed=1)
        )
        before = events.shift(1)[events["event"] == "house_rule"]
        is_own = before["target"].isna() | (before["target"] == before["seat"])
        own_hits.append((is_own & before["event"].isin(["moved", "steered"])).sum())
    assert 0 < own_hits[0] < own_hits[1] - 3 * sum(own_hits) ** 0.5  # three standard errors of such counts


@pytest.mark.slow
def test_a_run_keeps_the_source_notices_an_edit_and_opens_without_running_it():
    text = "import pathlib\npathlib.Path('ran').touch()\n" + source("fast111", BOOST, BOOSTING)
    Path("mine.py").write_text(text)
    command = "simulate fast111 --set house_rules.mine=mine.py -s greedy --seed 1 --out r --no-report"
    first = run_json(f"{command} -n 100")
    assert json.loads(Path("r/run.json").read_text())["rules"]["house_rules"]["mine"]["source"] == text
    Path("mine.py").write_text(text.replace("== 3", "== 2"))
    assert "house_rules.mine: edited" in refusal(f"{command} -n 200 --resume")
    Path("mine.py").write_text("# A comment is no edit.\n" + text)
    assert run_json(f"{command} -n 200 --resume")["games"] == 2 * first["games"]
    Path("mine.py").unlink(), Path("ran").unlink()
    subprocess.run(
        [sys.executable, str(EXAMPLES.parents[1] / "cli.py"), "report", "r"], check=True, capture_output=True
    )
    assert Path("r/report.html").exists() and not Path("ran").exists()
    assert "car 4 <b>flies</b> (mine)" in run("replay r").stdout
    run("replay r --html r.html")
    assert "<b>flies" not in Path("r.html").read_text()


def test_a_replay_has_the_symbols_as_they_lie_at_each_step():
    steps = reports.replay(sim.simulate(EXAMPLES / "formula-c" / "banana.toml", "greedy", games=1, seed=1), 0).steps
    left = next(index for index, step in enumerate(steps) if "a peel is left" in step.text)
    assert steps[left - 1].symbols == [] and steps[left].symbols == [
        (steps[left].cars[steps[left].seat - 1]["cell"], "N")
    ]


def test_a_typed_position_has_counters_symbols_rolls_and_answers():
    rules = {"extends": "formula-c", "house_rules.banana": True, "house_rules.die-per-dv": True}
    house = {"symbols": {"peel": ["line 15, column 17"]}}
    carts = [cart(15, 11, powerups=["upshift"]), cart(3, 3)]
    so_far = [*["draws upshift"] * 3, "rolls 2", "keeps straight on", "rolls 6"]
    position = sim.load_position(write(rules, carts, house=house, so_far=so_far))
    assert (position.view()["carts"][0]["column"], position.view()["house"]["symbols"]) == (17, {"peel": {}})
    for wrong, hint in (
        ({"symbols": {"peel": ["line 1, column 1"]}}, "no space"),
        ({"counters": {"fuel": [1]}}, "no house rule in force has"),
        ({"out": [1]}, "whose turn it is"),
    ):
        assert hint in refusal(f"check {write(rules, carts, house=wrong)}")


def test_advice_under_hands_does_not_depend_on_the_hands_that_the_seat_cannot_see():
    rules = {"extends": "fast111", "house_rules.hand-of-three": True}
    cars = [{"row": 50, "lane": 1}, {"row": 50, "lane": 4}]
    tables = [
        sim.advise(
            write(rules, cars, house={"hands": [["move-6", "move-1", "flat"], other]}), "greedy", games=300, seed=1
        ).tables["options"]
        for other in (3, ["move-6"] * 3, ["back-1"] * 3)
    ]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])
    assert (tables[0]["text"][0], tables[0]["win_rate"][0]) == ("takes move-6 from its hand", 1)


def test_a_person_and_a_plain_python_strategy_are_asked_a_rules_question():
    rules = EXAMPLES / "formula-c" / "powerup-draft.toml"
    assert texts(sim.new_game(rules, 1))[0] == "picks upshift"
    assert "Seat 4 is to decide (powerup-draft)" in run(f"play {rules} --seat 4 --seed 1", typed="1\nquit\n").stdout
    asked = set()

    def last_option(view, options):
        asked.add(view["decision"])
        return options[-1]

    sim.simulate(sim.load_rules(rules, ["rules.max_turns=2"]), last_option, games=2, seed=1)
    assert "powerup-draft" in asked


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_takes_all_shipped_rules_at_once(game):
    pytest.importorskip("pettingzoo.test").api_test(
        sim.pettingzoo_env(together(game, list(shipped(game)), **{"rules.max_turns": 20})), 200
    )


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_seat_keeps_its_given_start_and_the_others_share_the_rest_evenly(game):
    result = sim.simulate(
        sim.load_rules(game, ["rules.start={4=1, 1=3}", "rules.max_turns=300"]), "greedy", games=2000, seed=1
    )
    rows, starts = result.games, result.setup.rules.starts
    assert set(rows["start_4"]) == {1} and set(rows["start_1"]) == {3} and (rows["start_2"] != rows["start_3"]).all()
    shares = rows["start_2"].value_counts(normalize=True)
    assert set(shares.index) == set(range(1, starts + 1)) - {1, 3} and list(shares) == pytest.approx(
        [1 / (starts - 2)] * (starts - 2), abs=0.04
    )
    assert "given by seat" in reports.verdict(result)


def test_a_question_that_is_always_declined_never_came_into_play():
    rules = written(
        "fast111", "on=When.TURN_ENDS", "if agrees(race, now.car, 'sprints', -1):\n    move(race, now.car, 3)"
    )
    verdict = reports.verdict(sim.compare("fast111", {"x": rules}, styles="greedy", games=100, seed=1))
    assert (
        "mine never came into play" in verdict and "never made a difference" in verdict and "Unresolved" not in verdict
    )


def test_one_rule_gives_a_play_its_card_and_another_may_draw_again():
    Path("top.py").write_text(source("fast111", "on=When.PLAY_BEGINS", "play_from(race, TABLE, draw(race, TABLE))"))
    again = "if race.effect == Effect.OFF:\n    play_from(race, TABLE, draw(race, TABLE))"
    rules = written(
        "fast111", "on=When.CARD_DRAWN", again, **{"house_rules.top": "top.py", "house_rules.hand-of-three": True}
    )
    steps = [step.text for step in reports.replay(sim.simulate(rules, "greedy", games=1, seed=2), 0).steps if step.turn]
    assert not any("from its hand" in text for text in steps)
    assert {text.count("uses ") for text in steps if re.search(r"^Seat \d draws (flat|no-gas)", text)} == {2}


def test_check_finds_a_fault_that_shows_only_in_play():
    written("fast111", "on=When.MOVE_ENDS", "if is_blue(race, now.space):\n    cancel(race)")
    assert "mine.py, line 5" in refusal("check fast111 --set house_rules.mine=mine.py")


def test_an_unknown_hand_never_holds_the_card_that_the_turn_draws():
    rules = {"extends": "fast111", "house_rules.hand-of-three": True}
    keys = {
        "discards": ["flat"],
        "so_far": ["takes move-3 from its hand", "draws flat"],
        "house": {"hands": [["move-3", "back-1"], 40]},
    }
    path = write(rules, [{"row": 9, "lane": 1}, {"row": 20, "lane": 4}], **keys)
    assert {tuple(sim.load_position(path, seed).view()["house"]["hand"]) for seed in range(9)} == {("back-1", "flat")}
