import errno
import os
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
import strategies
from sim.common.files import WriteError
from sim.runs import runner
from sim.runs.folder import RunFolder
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json, spawn, wait_for
from tests.support.slow import slow

pytestmark = pytest.mark.usefixtures("unrendered_charts")

LINE = "simulate fast111 -s random --no-report --out r"
STORED = Path(__file__).parents[2] / "data"


def parts(folder="r"):
    return sorted(Path(folder).glob("**/part-*"))


def assert_unbroken(games):
    whole = sim.simulate("fast111", find_all("fast111", ["random"]), games=games, seed=1)
    pd.testing.assert_frame_equal(pd.read_parquet("r/games"), whole.games, check_exact=True)
    assert sim.open_run("r").facts == whole.facts


@pytest.mark.parametrize("stop", [signal.SIGINT, slow(signal.SIGTERM), signal.SIGKILL])
@pytest.mark.one_in(2)
def test_a_stopped_run_keeps_its_parts_and_resumes_to_the_same_rows(stop):
    process = spawn(f"{LINE} -n 1000M --seed 1 --threads 1")
    wait_for(lambda: len(parts()) >= 2)
    assert "Another insidelane is writing" in run(f"{LINE} --resume", code=2).stderr
    process.send_signal(stop)
    _, said = process.communicate(timeout=20)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    if stop != signal.SIGKILL:
        assert "--out r --resume" in said and "Traceback" not in said
    kept = parts()
    assert "planned" in run("report r").stdout
    games = int(kept[-1].name.split("-")[2]) + 5000
    run(f"{LINE} --resume -n {games}")
    assert set(kept) < set(parts())
    assert_unbroken(games)


@pytest.mark.slow
def test_ctrl_c_ends_a_plug_in_that_never_returns():
    Path("my.py").write_text(
        "from strategies import strategy\n@strategy('fast111')\ndef spin(race, option, params):\n"
        "    while race.turn >= 0:\n        params.memory[0] += 1\n    return 0\n"
    )
    process = spawn("simulate fast111 -s my.py --out r")
    wait_for(Path("r/run.json").exists)
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in process.communicate(timeout=20)[1] and process.returncode == 130


def test_a_full_disk_is_reported_and_the_run_goes_on_afterwards(monkeypatch):
    write_bytes = Path.write_bytes

    def fills_up(path, content):
        if ".part-" in path.name and len(parts()) >= 1:
            write_bytes(path, content[:100])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fills_up)
        said = run(f"{LINE} -n 20k --seed 1", code=1).stderr
    assert "No space left" in said and "--resume" in said and len(list(Path("r/games").iterdir())) == 1
    run(f"{LINE} --resume")
    assert_unbroken(20_000)


def test_the_advice_on_going_on_can_be_pasted(monkeypatch):
    def refuse(*_):
        raise WriteError("Cannot write.")

    monkeypatch.setattr(RunFolder, "add_part", refuse)
    assert "--out 'my run' --resume" in run("simulate fast111 -n 10 --out 'my run'", code=1).stderr


def test_a_long_silence_is_warned_of_once_and_the_run_goes_on(monkeypatch, caplog):
    play_part, lineup = runner.play_part, find_all("fast111", "greedy")

    def stalls(*arguments):
        wait_for(lambda: "No games have come in" in caplog.text)
        time.sleep(0.6)
        return play_part(*arguments)

    sim.simulate("fast111", lineup, games=10)
    assert "No games have come in" not in caplog.text
    monkeypatch.setattr(runner, "_SILENT_SECONDS", 0.1)
    monkeypatch.setattr(runner, "play_part", stalls)
    assert sim.simulate("fast111", lineup, games=10).facts["games"] == 10
    assert caplog.text.count("endless loop") == 1


def test_resuming_where_there_is_no_run_says_that_it_begins_one():
    assert "r holds no run to resume" in run(f"{LINE} -n 10 --resume --quiet").stderr
    assert "no run to resume" not in run(f"{LINE} -n 10 --resume").stderr


def test_a_larger_n_extends_a_run_and_a_smaller_one_is_refused():
    run(f"{LINE} -n 3000 --seed 1")
    run(f"{LINE} -n 7000 --resume")
    assert "not shorten" in refusal(f"{LINE} -n 100 --resume")
    assert run_json(f"{LINE} --resume")["games"] == 7000
    assert_unbroken(7000)


@pytest.mark.slow
def test_damaged_and_missing_parts_are_played_again():
    run(f"{LINE} -n 30k --seed 1")
    first, second, *_ = parts()
    content = bytearray(second.read_bytes())
    content[len(content) // 2] ^= 1
    second.write_bytes(content)
    first.unlink()
    assert "is damaged" in refusal("report r")
    assert "is damaged" in run(f"{LINE} --resume").stderr
    assert_unbroken(30_000)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--seed 2", "the seed was 1"),
        ("--set rules.mirror=true", "rules.mirror: false → true"),
        ("--set cards.flat.count=1", "cards.flat.count: 2 → 1"),
        ("-s greedy", "the strategies were random"),
        ("--fixed-seats", "--fixed-seats was off"),
    ],
)
def test_a_changed_run_is_refused_by_name(change, message):
    run(f"{LINE} -n 10 --seed 1")
    described = Path("r/run.json").read_text()
    assert message in refusal(f"{LINE} --resume {change}") and Path("r/run.json").read_text() == described


@pytest.mark.parametrize(
    ("line", "was", "now", "message"),
    [
        ("tune fast111 -s blocker", "--generations 1", "--generations 2", "--generations was 1"),
        ("tune fast111 -s blocker --generations 1", "", "--trial-games 9", "--trial-games was not given"),
        ("sweep fast111 --vary", "rules.mirror=false,true", "rules.mirror=true", "--vary was rules.mirror=false,true"),
        ("compare fast111 --change", "rules.skid=push", "rules.mirror=true", "the variants differ"),
        ("simulate fast111 -s", "blocker", "blocker:weight=2", "are now blocker:weight=2"),
    ],
)
@pytest.mark.one_in(3)
def test_a_changed_study_is_refused_by_its_option(line, was, now, message):
    run(f"{line} {was} -n 40 --seed 1 --out r --no-report")
    assert message in refusal(f"{line} {now} --out r --resume")


def test_an_edited_plug_in_is_refused_but_a_new_comment_is_not():
    run("new strategy fast111 my.py")
    line = "simulate fast111 -s my.py --no-report --out r --resume"
    run(f"{line} -n 10")
    Path("my.py").write_text("# a thought\n" + Path("my.py").read_text())
    run(f"{line} -n 20")
    Path("my.py").write_text(Path("my.py").read_text().replace("score -=", "score +="))
    assert "the strategy my has been edited" in refusal(f"{line} -n 30")


@pytest.mark.parametrize(
    "line", ["compare fast111 --change rules.skid=push", "tune fast111 -s blocker --generations 2"]
)
@pytest.mark.slow
def test_other_studies_resume_too(line):
    whole = run_json(f"{line} -n 600 --seed 1 --out r --no-report")
    Path("r/results.json").unlink()
    lost, *kept = parts()
    lost.unlink()
    written = [path.stat().st_mtime_ns for path in kept]
    assert "cut short" in refusal("report r")
    assert run_json(f"{line} --out r --resume --no-report") == whole
    assert [path.stat().st_mtime_ns for path in kept] == written


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_a_run_folder_of_format_1_opens_whole(game):
    shutil.copytree(STORED / f"format-1-{game}", "r")
    opened = sim.open_run("r")
    rows = pd.read_parquet("r/games")
    assert opened.facts["games"] == len(opened.games) == 48
    assert list(opened.tables["seats"]["wins"]) == [(rows["winner"] == seat).sum() for seat in (1, 2, 3, 4)]
    assert len(opened.tables["habits"]) == 5 and reports.write_report(opened).exists()
    assert reports.replay("r", game=47).row["turns"] == rows["turns"][47]
    assert (
        run_json(f"simulate {game} -s random --set rules.max_turns=60 -n 50 --out r --resume --no-report")["games"]
        == 50
    )


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_the_built_in_strategies_still_play_the_games_of_a_stored_run(game):
    shutil.copytree(STORED / f"format-1-{game}-strategies", "r")
    stored = pd.read_parquet("r/games")
    (part,) = Path("r/games").iterdir()
    part.unlink()
    run(f"simulate {game} -s expert -s attacker -s inside-lane -s greedy --out r --resume --no-report")
    assert len(stored) == 240 and pd.read_parquet("r/games").equals(stored)


def test_a_saved_strategy_of_format_1_opens():
    assert strategies.find("fast111", STORED / "format-1-strategy.toml").values == {"weight": 1.5}


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), ("{}", "damaged"), ('{"format": 2}', "newer insidelane")]
)
def test_a_run_json_that_cannot_be_read(content, message):
    run(f"{LINE} -n 10")
    Path("r/run.json").write_text(content)
    assert message in refusal("report r") and message in refusal(f"{LINE} --resume")


@pytest.mark.parametrize(
    "line",
    ["tune fast111 -s blocker --generations 1", "balance fast111 -s greedy --vary rules.mirror=true --target turns=30"],
)
def test_a_search_that_was_stopped_after_saving_resumes_and_overwrites_nothing(line):
    line += " -n 100 --seed 1 --out r --no-report --save found.toml --resume"
    whole = run_json(line)
    Path("r/results.json").unlink()
    assert run_json(line) == whole
    Path("found.toml").write_text("mine")
    assert "never overwritten" in run(line).stderr and Path("found.toml").read_text() == "mine"
