"""The toy, which gives the core nothing but words for its options, wherever a game is shown or stepped through."""

import json
import re
from pathlib import Path

import pytest

import reports
import sim
from reports.notebook import html_of
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.endings import Endings
from sim.positions.files import read_position
from sim.positions.rollouts import Rollouts
from strategies import python_strategy
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json
from tests.support.toy import TOY


def last_turn(secret, rolled, so_far=(), rules=TOY.key, **state):
    """A file in which seat 2 is about to play."""
    fields = {"secret": secret, "seen.rolled": rolled, "seen.me": 1, "seen.turn": 1} | state
    lines = [f'rules = "{rules}"', f"so_far = {list(so_far)}", "[state]", *(f"{k} = {v}" for k, v in fields.items())]
    Path("position.toml").write_text("\n".join(lines))
    return "position.toml"


def with_settings(*lines):
    Path("rules.toml").write_text("\n".join(['extends = "toy"', "[rules]", *lines]))
    return "rules.toml"


@pytest.mark.parametrize(
    ("rolled", "shared", "results", "places", "scores", "winner", "words"),
    [
        ([5, 0], False, ("won", "lost"), (1, 2), (8, 4), 0, "won by seat 0"),
        ([5, 4], False, ("drew", "drew"), (1, 1), (8, 8), None, "seat 0 and seat 1 draw"),
        ([5, 4], True, ("won", "won"), (1, 1), (8, 8), None, "seat 0 and seat 1 share the win"),
        ([9, 9], False, ("lost", "lost"), (1, 1), (0, 0), None, "nobody wins"),
    ],
)
def test_the_outcome_of_a_position(rolled, shared, results, places, scores, winner, words):
    before = sim.load_position(last_turn([3, 4], rolled, rules=with_settings(f"shared_wins = {str(shared).lower()}")))
    assert (before.is_over, before.results, before.places, before.scores) == (False, None, None, None)
    end = before.play(0)
    assert (end.is_over, end.results, end.places, end.scores, end.winner) == (True, results, places, scores, winner)
    assert words in repr(end)


def test_an_unfinished_game_has_no_results():
    end = sim.new_game(with_settings("max_turns = 1"), 1).play(0)
    assert (end.is_over, end.results, end.winner) == (True, None, None) and "unfinished" in repr(end)


def test_only_the_deciding_seat_gets_the_view_record():
    position = sim.load_position(last_turn([3, 4], [5, 0]))
    asked = {"seat": 1, "turn": 2, "deciding": 1, "decision": "roll or stop"}
    assert position.view() == asked | {"goal": 10, "rolled": [5, 0], "my_die": 4}
    assert [key for key, value in position.view(0).items() if value is not None] == ["seat", "turn"]
    assert [(each.text, each.data) for each in position.options] == [("stops", {"option": 0}), ("rolls", {"option": 1})]


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"seen.me": 2}, "line 6: state.seen.me must be a whole number from 0 to 1, not 2"),
        ({"seen.turn": -5}, "line 7: state.seen.turn must be a whole number from 0 to 99"),
        ({"seen.my_die": 2**40}, "state.seen.my_die must be a whole number from -2,147,483,648"),
        ({"seen.my_die": '"six"'}, "must be a whole number"),
        ({"seen.my_die": [[1]]}, "must be a whole number"),
        ({"seen.goal": [1, 2]}, "has 2 values, and room for 1"),
        ({"seen.roled": 1}, "state.seen.roled is not a known key. Did you mean .?seen.rolled"),
        ({"seen.players": 99}, "state.seen.players is not a known key"),
        ({"referee.outcome.result": [7]}, "from 0 to 3"),
        ({"so_far": ["sings"]}, 'cannot go on with .sings.. +The choices on offer: "stops", "rolls"'),
        ({"so_far": ["stops", "rolls"]}, "The game is over by then"),
    ],
)
def test_a_bad_position_gets_a_message(state, message):
    with pytest.raises(sim.InputError, match=message):
        sim.load_position(last_turn([3, 4], [5, 0], **state))


@pytest.mark.parametrize("line", ["players = 99", 'players = "x"', "players = [{}]", "state = 3", "seat = 1"])
def test_a_bad_key_of_a_position_gets_a_message(line):
    Path("p.toml").write_text(f'rules = "toy"\n{line}\n')
    with pytest.raises(sim.InputError, match=f"p.toml, line 2: {line.split()[0]} "):
        sim.load_position("p.toml")


def test_a_saved_position_takes_its_settings_from_the_rules():
    path = sim.new_game(sim.load_rules("toy", {"rules.players": 3}), 1).play(0).save("p.toml")
    seen = run_json(f"check {path} --set rules.goal=20")
    assert (seen["goal"], seen["rolled"], seen["seat"]) == (20, [0, 0, 0], 2)


@pytest.mark.parametrize("shared", [False, True])
def test_rollouts_count_every_seat_that_won(shared):
    """Seat 2 stops on 8. Seat 1 has 6 and a hidden die: 1 loses, 2 is level, 3 or 4 wins, and 5 or 6 is too much."""
    situation = read_position(last_turn([3, 4], [6, 4], rules=with_settings(f"shared_wins = {str(shared).lower()}")))
    simulator = Simulator(Match(situation.rules, find_all("toy", "random"), 1, fixed_seats=True))
    (stops,) = Rollouts(situation, simulator, 1, lambda _: None).play([0], 1, range(12_000))
    assert (stops.games, stops.unfinished) == (12_000, 0)
    assert stops.by_batch.sum(axis=0) / 12_000 == pytest.approx([(2 + shared) / 6, (3 + shared) / 6], abs=0.015)
    assert Endings(situation.rules).of(situation) == [None, None]


def test_no_advice_on_a_game_that_is_drawn():
    with pytest.raises(sim.InputError, match="over in this position: seat 1 and seat 2 draw"):
        sim.advise(last_turn([3, 4], [5, 4], ["stops"]), "random")


def test_a_plain_python_strategy():
    def careful(view, options):
        return options[view["my_die"] + view["rolled"][view["seat"]] < 5]

    match = Match(sim.load_rules("toy"), [python_strategy("toy")(careful)], 1)
    assert set(Simulator(match).play(0, 200)["score_1"]) == set(range(5, 11))


def test_a_replay_in_every_form():
    run("simulate toy -n 20 --seed 1 --out run --no-report")
    row, *steps = map(json.loads, run("replay run --game 3 --json").stdout.splitlines())
    asked = [each for step in steps for each in step["decisions"]]
    assert len(asked) == row["decisions"] and asked[-1]["view"]["goal"] == 10
    text = run("replay run --game 3").stdout
    assert re.findall(r"Seat \d (rolls|stops)\. It saw", text) == [each["options"][each["chosen"]] for each in asked]
    assert text.endswith(f"The scores, by seat: {row['score_1']}, {row['score_2']}.\n")
    run("replay run --game 3 --html game.html --position p.toml --turn 2")
    assert "<svg" not in Path("game.html").read_text() and steps[-1]["text"] in Path("game.html").read_text()
    assert sim.load_position("p.toml").seat == 1
    assert "has no board" in refusal("replay run --gif game.gif")
    assert "has no log of events" in refusal("replay run --events events.csv")
    assert "<iframe" in html_of(reports.replay("run", 3, scores=True))


def test_checking_and_showing():
    assert "Near ten can be played" in run("check toy").stdout and run_json("check toy")["picture"] is None
    run("new position toy first.toml")
    assert "Seat 1 is to decide (roll or stop)" in run("check first.toml").stdout
    position = sim.load_position(last_turn([3, 4], [5, 0]))
    assert "rolled 5, 0; my die 4" in html_of(position) and "<img" not in html_of(position) + html_of(position.rules)


def test_playing_by_hand_shows_no_other_seats_die():
    text = run("play toy --seat 2 --seed 1 --out game", typed="1\n").stdout
    assert "Seat 2 sees, in turn 2:" in text and "The scores" in text
    assert re.findall(r"Seat (\d) \w+\. It saw", text) == ["2"] and re.search(r"Seat 1 (rolls|stops)\.\n", text)
    assert "Seat 2 stops" in run("replay game").stdout


@pytest.mark.filterwarnings("ignore")
def test_pettingzoo():
    pytest.importorskip("pettingzoo.test").api_test(sim.pettingzoo_env("toy"), 50)
    env = sim.pettingzoo_env(with_settings("goal = 1"))  # Rolling takes a seat past it, so all lose.
    env.reset(1)
    env.step(1)
    env.step(1)
    assert [*env.rewards.values(), *env.terminations.values(), *env.truncations.values()] == [0, 0, 1, 1, 0, 0]
