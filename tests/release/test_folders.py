"""Folders that version 0.1.0 wrote still open, report, replay and resume."""

import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from strategies.lookup import find_all
from tests.support.command import run, run_json
from tests.support.release import FOLDERS, games_kept, lost_from, unpack


@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.one_in(2)
def test_it_opens_whole_and_gives_a_report(name):
    unpack(name)
    printed = json.loads(Path("run/printed.json").read_text())
    assert lost_from(run_json("report run"), printed) == []
    assert "<h1>" in Path("run/report.html").read_text()


@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.one_in(2)
def test_it_resumes_to_the_same_figures_and_plays_nothing_again(name):
    if name.startswith("plug-in") and sys.version_info[:2] != (3, 11):
        pytest.skip("the stored fingerprint is of Python 3.11's bytecode")
    line, kept = unpack(name), games_kept()
    Path("run/results.json").unlink()
    assert lost_from(run_json(line), json.loads(Path("run/printed.json").read_text())) == []
    assert kept and games_kept() == kept


@pytest.mark.parametrize("name", FOLDERS)
def test_its_games_replay(name):
    line = unpack(name).split()
    folders = sorted(games.parent for games in Path("run").rglob("games"))
    lineup = find_all(line[1], [line[3], *["greedy"] * 3]) if name.startswith("plug-in") else ()
    assert folders
    for folder in folders[:: max(len(folders) // 6, 1)]:
        last = pd.read_parquet(folder / "games").iloc[-1]
        assert reports.replay(folder, game=last["game"], strategies=lineup).steps[-1].turn == last["turns"]


def test_it_can_be_extended_to_the_rows_of_an_unbroken_run():
    run(unpack("simulate-formula-c").replace("-n 24", "-n 48"))
    whole = sim.simulate("formula-c", find_all("formula-c", ["saboteur", "greedy"]), games=48, seed=1)
    pd.testing.assert_frame_equal(pd.read_parquet("run/games"), whole.games)
