import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

import cli
from tests.support.command import COMMAND, refusal, run, run_json


def test_a_run_prints_a_verdict_and_leaves_a_folder_that_report_rebuilds():
    printed = run("simulate fast111 -s greedy -s random -n 2k --seed 7 --out r --details").stdout
    assert re.search(r"greedy wins most: \d", printed) and "seed 7" in printed and "reconstruction" in printed
    assert list(pd.read_parquet("r/games")["game"]) == list(range(2000))
    assert {path.stem for path in Path("r/charts").iterdir()} == {
        "strategies",
        "seats",
        "starts",
        "length",
        "track",
        "leader",
        "early-hits",
        "targets",
        "blocks",
    }
    built = {name: Path("r", name).read_bytes() for name in ("report.html", "summary.csv")}
    for name in built:
        Path("r", name).unlink()
    run("report r")
    assert {name: Path("r", name).read_bytes() for name in built} == built


def test_json_has_the_promised_keys():
    data = run_json("simulate fast111 -s attacker:rate=0.3 -s greedy -n 1e3 --no-report")
    assert (data["games"], data["unfinished"]) == (1000, 0) and data["turns"]["sd"] > 0 < data["decisions_per_game"]
    assert [item["name"] for item in data["strategies"]] == ["attacker:rate=0.3", "greedy"]
    for key in ("strategies", "seats", "starts"):
        assert sum(item["wins"] for item in data[key]) == 1000
        assert all(item["low"] < item["win_rate"] < item["high"] for item in data[key])
    assert json.loads(Path(data["folder"], "run.json").read_text())["seed"] == data["seed"]
    assert not Path(data["folder"], "report.html").exists()


@pytest.mark.parametrize("options", ["-n 1", "-n 50 --set rules.max_turns=1", "-n 50 --fixed-seats"])
@pytest.mark.slow
def test_the_smallest_and_emptiest_runs_still_report(options):
    data = run_json(f"simulate fast111 -s random -s greedy --seed 1 --out r {options}")
    assert "nan" not in data["verdict"] and not re.search(r">[^<]*\bnan\b", Path("r/report.html").read_text())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-s gredy", "Did you mean 'greedy'"),
        ("-s attacker:rat=1", "Did you mean 'rate'"),
        ("-s attacker:rate=2", "from 0 to 1"),
        ("-s attacker:rate=nan", "must be a number"),
        ("-s attacker:rate", "KEY=NUMBER"),
        ("-s random " * 5, "5 strategies were given for 4 seats"),
        ("-n 0", "whole number from 1"),
        ("-n 1.5", "whole number from 1"),
        ("-n 5 --precision 1", "not both"),
        ("--seed -1", "seed must be"),
        ("--threads 0", "threads must be"),
        ("--set players", "KEY=VALUE"),
        ("--set rules.laps=2", "not a known key"),
        ("--resume", "needs --out"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(options, message):
    assert message in refusal(f"simulate fast111 {options}")


@pytest.mark.parametrize(
    "line", ["tournament fast111 -s greedy -s random", "compare fast111 --change rules.mirror=true"]
)
def test_a_study_in_which_no_game_finishes_draws_no_conclusion(line):
    data = run_json(f"{line} -n 50 --set rules.max_turns=2 --seed 1 --out r")
    assert data["verdict"].startswith("No game finished") and "inf" not in Path("r/summary.csv").read_text().replace(
        "unfinished", ""
    )


@pytest.mark.parametrize(
    "line", ["tune fast111 -s blocker", "balance fast111 --vary rules.mirror=true --target turns=9"]
)
def test_a_search_in_which_no_game_finishes_saves_nothing(line):
    assert "Error" in refusal(f"{line} -n 50 --set rules.max_turns=2 --save found.toml")


@pytest.mark.slow
def test_a_time_trial_reports_its_length_and_no_win_rates():
    printed = run("simulate formula-c --set rules.players=1 -n 50 --details").stdout
    assert "Rounds" in printed and "Win rate" not in printed and "leader" not in printed
    assert run_json("sweep formula-c --vary rules.players=1,2 -n 30")["points"][0]["win_rate"] == 1


def test_a_folder_that_holds_anything_is_not_overwritten():
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    assert "never overwritten" in refusal("simulate fast111 -n 10 --out mine")
    assert "no run.json" in refusal("report mine")


@pytest.mark.parametrize(
    "line", ["--help", "simulate --help", "simulate fast111 -n x", "simulate fast111 -s x", "simulate nope"]
)
def test_help_and_bad_arguments_do_not_import_numba(line):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *line.split()], capture_output=True, text=True
    )
    assert done.returncode == (0 if "help" in line else 2)
    assert "typer" in done.stderr and not re.search(r"\| +numba\b", done.stderr)


def test_strategies_lists_them_with_their_parameters():
    printed = run("strategies fast111").stdout
    assert all(word in printed for word in ("greedy", "random", "opponent-first", "up_to=3", "blocker"))


def test_help_lists_every_command_once_under_a_question():
    sections = run("--help").stdout.partition("Is the game fair and fun?")[2]
    assert sorted(re.findall(r"(?m)^  (\S+)", sections)) == sorted(typer.main.get_command(cli.app).commands)
    assert (
        sections.index("What does my house rule do?") < sections.index("compare") < sections.index("How should I play?")
    )
