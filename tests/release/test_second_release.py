"""What the release 50e0d45 stored still opens, reports, replays and resumes."""

import json
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from tests.support.command import refusal, run, run_json
from tests.support.release import digest_of, games_kept, lost_from

ROOT = Path(__file__).parents[2]
RELEASE = ROOT / "tests" / "data" / "release-50e0d45"
FOLDERS = json.loads((RELEASE / "commands.json").read_text())
NOW_REFUSED = {"misspelt-card": "move6", "veto": "{card}", "commented-out": "#Six"}


def unpack(name):
    shutil.copytree(RELEASE / "files", ".", dirs_exist_ok=True)
    with tarfile.open(RELEASE / f"{name}.tar.xz") as archive:
        archive.extractall("run", filter="data")


def printed():
    return json.loads(Path("run/printed.json").read_text())


@pytest.mark.parametrize("name", [*FOLDERS, "review"])
def test_it_opens_whole_and_gives_a_report(name):
    unpack(name)
    assert lost_from(run_json("report run"), printed()) == []
    assert "<h1>" in Path("run/report.html").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name in FOLDERS if name != "advise"])
def test_its_games_replay(name):
    unpack(name)
    folder = min(games.parent for games in Path("run").rglob("games"))
    rows = pd.read_parquet(folder / "games")
    ends = sim.events(folder, only=["won", "unfinished"], trust=True)
    assert ends["turn"].tolist() == rows["turns"].tolist() and ends["seat"].tolist() == rows["winner"].tolist()
    assert reports.replay(folder, game=len(rows) - 1).steps[-1].turn == rows["turns"].iloc[-1]


@pytest.mark.parametrize("name", [name for name in FOLDERS if name not in ("advise", "plug-in", *NOW_REFUSED)])
def test_it_resumes_to_the_same_figures_and_plays_nothing_again(name):
    unpack(name)
    kept = games_kept()
    again = run_json(f"{FOLDERS[name]} --out run --resume --no-report")
    assert lost_from(again, printed()) == [] and kept and games_kept() == kept


@pytest.mark.parametrize(("name", "cause"), NOW_REFUSED.items())
def test_a_file_that_was_misread_plays_no_new_games(name, cause):
    unpack(name)
    assert cause in refusal(FOLDERS[name])


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_a_game_played_by_hand_replays_and_goes_on(game):
    unpack(f"by-hand-{game}")
    assert run("replay run").stdout == Path("run/printed.txt").read_text("utf-8")
    before = json.loads(Path("run/moves.json").read_text("utf-8"))["moves"]
    run(f"play {game} --out run --resume", typed="1\nquit\n")
    after = json.loads(Path("run/moves.json").read_text("utf-8"))["moves"]
    assert after[: len(before)] == before and len(after) > len(before)


@pytest.mark.parametrize(("name", "then"), json.loads((RELEASE / "positions.json").read_text()).items())
def test_a_position_is_what_it_was(name, then):
    position = sim.load_position(RELEASE / "files" / name)
    assert {"view": position.view(), "options": [option.text for option in position.options]} == then


def test_a_learned_player_plays_new_games():
    rules = sim.load_rules("fast111", {"rules.players": 2})
    run = sim.simulate(rules, [RELEASE / "files" / "learned.toml", "random"], games=200, seed=1)
    assert run.tables["strategies"]["win_rate"][0] > 0.6


@pytest.mark.parametrize("pin", json.loads((RELEASE / "rows.json").read_text()), ids=lambda pin: pin["rules"])
def test_the_rows_are_those_of_the_release(pin):
    rules = sim.load_rules(ROOT / pin["rules"] if pin["rules"].endswith(".toml") else pin["rules"], warn=False)
    assert digest_of(sim.simulate(rules, pin["strategies"], games=pin["games"], seed=20261225).games) == pin["digest"]
