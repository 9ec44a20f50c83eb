"""`champion` teaches itself a designer's game. The tests give it a small part of its usual training."""

import functools
from pathlib import Path

import pytest

import sim
from strategies.own import champion
from strategies.own.panel import Mean, is_clearly_worse
from tests.strategies.test_own_players import NIM
from tests.support.command import run, run_json
from tests.support.own_games import write_game, write_skirmish
from tests.support.solvers import kuhn

pytestmark = pytest.mark.usefixtures("unrendered_charts")
# The first seat of each team can only give a point, to its partner or to the other team. Resting is never right.
PARTNERS = """
    players = 4
    teams = 2
    score = Each(Number())

    @move(target=others)
    def give(s, target):
        s.score[target] += 1
        s.done()

    @move
    def rest(s):
        s.done()

    def done(s):
        if s.seat == 1:
            finish(s)
        end_turn(s)
"""
# Only one way in 3 ** 14 wins, so no learner comes upon it by chance.
LOCK = """
    players = 1
    right = Number()

    @move(key=range(3))
    def turn_key(s, key):
        if key != s.right % 3:
            all_lose(s)
        s.right += 1
        if s.right == 14:
            all_win(s)

    @strategy
    def knowing(s, move):
        return move.key == s.right % 3
"""


def forget_players(monkeypatch, folder):
    champion._taught.cache_clear()
    monkeypatch.setattr(champion, "cache_folder", functools.partial(Path, folder))


def test_it_learns_to_force_a_win():
    result = sim.simulate(write_game(NIM), ["champion", "perfect"], games=200, seed=1)
    assert list(result.strategies.win_rate) == [0.5, 0.5]


def test_casual_is_champion_with_mistakes():
    rules = write_game(NIM)
    assert sim.simulate(rules, ["casual:mistakes=0", "perfect"], games=200, seed=1).strategies.win_rate[0] == 0.5
    assert 0.1 < sim.simulate(rules, ["casual", "perfect"], games=2000, seed=1).strategies.win_rate[0] < 0.49


def test_it_plays_for_its_team_and_names_the_move_that_it_never_makes():
    result = sim.simulate(write_game(PARTNERS), "champion", games=100, seed=1)
    assert (result.games.score_3 == 1).all() and (result.games.score_4 == 1).all()
    assert result.trust[0]["unused_moves"] == ["rest"]


def test_it_bluffs_in_kuhn_poker():
    events = sim.events(sim.simulate("kuhn-poker", "champion:effort=20", games=30_000, seed=1), only=["moved", "card"])
    # No policy that always makes the same move with the same card gives away less than 1/12.
    assert kuhn.best_reply_gain(kuhn.as_played(events)) < 0.05


def test_it_learns_from_a_written_strategy_that_is_far_ahead():
    assert sim.simulate(write_game(LOCK), "champion", games=20, seed=1).seats.win_rate[0] == 1


@pytest.mark.slow
def test_a_seed_gives_one_player_on_any_threads(monkeypatch):
    rules, players = sim.load_rules(write_skirmish()), []
    for threads, seed in ((1, 0), (2, 0), (2, 1)):
        monkeypatch.setattr(champion, "usable_cpus", lambda threads=threads: threads)
        players.append(champion.Training(rules, seed).from_nothing(0.5).numbers)
    assert (players[0] == players[1]).all() and (players[1] != players[2]).any()


@pytest.mark.slow
def test_what_the_cache_holds_changes_no_result(monkeypatch):
    line = f"compare {write_skirmish()} --change cards.comet.power=0 -n 600 --seed 1"
    forget_players(monkeypatch, "empty")
    first = run_json(line)
    forget_players(monkeypatch, "other")
    run("simulate skirmish.py --set cards.comet.power=0 -n 10 --no-report")
    second = run_json(line)
    forget_players(monkeypatch, "empty")
    monkeypatch.delattr(champion, "Training")
    third = run_json(line)
    assert first["variants"] == second["variants"] == third["variants"]


@pytest.mark.slow
def test_a_run_replays_and_a_saved_player_plays_without_the_cache(monkeypatch):
    game = write_game(NIM)
    run(f"simulate {game} -s casual -n 50 --seed 1 --out runs/a")
    run(f"train {game} --seed 1 --save mine.toml")
    told = run("replay runs/a --game 3").stdout
    forget_players(monkeypatch, "empty")
    monkeypatch.delattr(champion, "Training")
    assert run("replay runs/a --game 3").stdout == told
    assert run_json(f"simulate {game} -s mine.toml -s perfect -n 100")["strategies"][0]["win_rate"] == 0.5


def test_a_verdict_says_how_far_to_trust_it():
    result = run_json(f"simulate {write_game(NIM)} -n 100")
    said = result["verdict"].partition("How far to trust champion")[2]
    # The first seat can force a win, so nobody beats a perfect player more than half the time.
    assert "showed no gain" in said and "wins 50%, no clear gain on an equal share of 50%" in said


def test_a_game_with_no_choices_needs_no_training():
    result = run_json("simulate snakes-and-ladders -n 100")
    assert result["games"] >= 100 and "trust" not in result["verdict"]


@pytest.mark.parametrize(
    ("changes", "is_worse"),
    [
        ([(0.1, 0.01), (0.0, 0.01), (0.01, 0.03)], False),
        ([(-0.01, 0.01), (0.0, 0.01)], False),
        ([(-0.02, 0.01), (-0.02, 0.01)], True),
        # It beats its earlier self, but has fallen far against a member of the panel.
        ([(0.2, 0.01), (-0.3, 0.03)], True),
    ],
)
def test_a_checkpoint_is_dropped_if_the_panel_finds_it_worse(changes, is_worse):
    assert is_clearly_worse([Mean(*each) for each in changes]) == is_worse
