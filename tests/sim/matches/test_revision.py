"""Runs in which a learned player took the first of equal options still replay and resume as they were played."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.matches import fitting, revision
from sim.matches.revision import TIES_BY_LOT, TIES_BY_ORDER, using_revision
from sim.studies.running.training import trained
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
@pytest.mark.one_in(2)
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
    with using_revision(TIES_BY_ORDER):
        weights = strategies.find(game, "champion").weights[-1]
    Path(f"old/players/{weights.fingerprint}.npz").write_bytes(weights.content)
    assert sim.events(trial).equals(passed_in) and passed_in["game"].nunique() == 40


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.slow
def test_a_new_run_draws_lots_even_after_an_old_one_was_resumed(game):
    unpack(game)
    run(COMMAND.format(game, "old --resume"))
    fitting._warn_of_old_ties.cache_clear()
    assert "favours some seats" not in run(COMMAND.format(game, "new")).stderr
    trial = champions_in("new")
    assert json.loads((trial / "run.json").read_text())["revision"] == 3
    assert digest_of(sim.open_run(trial).games) != AS_PLAYED[game]
    assert sim.events(trial)["game"].nunique() == 200
    assert digest_of(sim.open_run("new").games) == digest_of(sim.open_run("old").games), "greedy plays as it did"


def test_a_run_resumes_with_the_champion_that_began_it(monkeypatch):
    command = "simulate formula-c -s champion --seed 1 --no-report --out r -n"
    with monkeypatch.context() as then:
        then.setattr(revision, "LATEST", TIES_BY_LOT)
        run(f"{command} 8")
    run(f"{command} 40 --resume")
    assert digest_of(sim.open_run("r").games) == "490f83a884d1edef1de0", "as commit 2d094fc played them"
    assert sim.events("r", only=["won"])["game"].nunique() == 40


def test_training_resumes_with_the_learner_that_began_it():
    rules = sim.load_rules("formula-c", {"rules.players": 2, "rules.laps": 1})
    with using_revision(TIES_BY_LOT):
        weights = trained(rules, 320, 1, 1, None, lambda done, total: None)
    assert (weights.features, weights.fingerprint) == (2, "fc59ae57dfa5ed2e6fb1a4b7"), "as commit 2d094fc trained it"
