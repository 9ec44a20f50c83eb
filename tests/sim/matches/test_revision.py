"""Runs in which a learned player took the first of equal options still replay and resume as they were played."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.matches import fitting
from tests.support.command import run
from tests.support.release import digest_of

STORED = Path(__file__).parents[2] / "data" / "ties-by-order"
COMMAND = "simulate {} --style greedy --style champion -n 200 --seed 1 --no-report --out {}"
# Of the champions' 200 games, as commit 50e0d45 played them.
AS_PLAYED = {"fast111": "5930c1ddc27c06e52aba", "formula-c": "219d8430c4eae41f8dd8"}


def unpack(game):
    """Returns the folder of the champions' games."""
    with tarfile.open(STORED / f"{game}.tar.xz") as archive:
        archive.extractall("old", filter="data")
    return champions_in("old")


def champions_in(folder):
    (trial,) = Path(folder, "trials").iterdir()
    return trial


@pytest.mark.parametrize("game", GAME_KEYS)
def test_an_old_run_goes_on_as_it_began_and_says_so(game):
    fitting._warn_of_old_ties.cache_clear()
    trial = unpack(game)
    assert "favours some seats" in run(COMMAND.format(game, "old --resume")).stderr
    assert digest_of(sim.open_run(trial).games) == AS_PLAYED[game]
    shutil.rmtree(trial)
    run(COMMAND.format(game, "old --resume"))  # The run.json that the first resuming wrote must hold to it too.
    assert digest_of(sim.open_run(trial).games) == AS_PLAYED[game]


@pytest.mark.parametrize("game", GAME_KEYS)
def test_an_old_runs_games_replay_whether_or_not_its_players_are_passed_in(game):
    """`events` refuses a game that does not come out as its stored row."""
    trial = unpack(game)
    passed_in = sim.events(trial, strategies=["champion"])
    Path("old/players").mkdir()
    weights = strategies.find(game, "champion").weights[-1]
    Path(f"old/players/{weights.fingerprint}.npz").write_bytes(weights.content)
    assert sim.events(trial).equals(passed_in) and passed_in["game"].nunique() == 40


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_new_run_draws_lots_even_after_an_old_one_was_resumed(game):
    unpack(game)
    run(COMMAND.format(game, "old --resume"))
    fitting._warn_of_old_ties.cache_clear()
    assert "favours some seats" not in run(COMMAND.format(game, "new")).stderr
    trial = champions_in("new")
    assert json.loads((trial / "run.json").read_text())["revision"] == 2
    assert digest_of(sim.open_run(trial).games) != AS_PLAYED[game]
    assert sim.events(trial)["game"].nunique() == 200
    assert digest_of(sim.open_run("new").games) == digest_of(sim.open_run("old").games), "greedy plays as it did"
