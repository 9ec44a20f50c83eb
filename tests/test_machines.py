"""What differs between Windows, a Mac and Linux. `make test-platforms` runs these under Wine too."""

import os
import re
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import cli
import sim
import strategies
from tests.support.command import COMMAND, refusal, run

ROOT = Path(__file__).parents[1]


def typed(line, **options):
    """At the system's own prompt."""
    program = " ".join(f'"{word}"' for word in COMMAND)
    return subprocess.run(f"{program} {line}", shell=True, input=b"quit\n", capture_output=True, **options)


def test_help_works():
    assert "checkup" in run("--help").stdout and "--precision" in run("simulate --help").stdout


@pytest.mark.parametrize("out", ["", '--out "my games & more/first"'])
@pytest.mark.slow
def test_the_hint_for_going_on_can_be_pasted_at_the_prompt(out):
    hint = re.search(r"repeat the command with: (.*--resume)", typed(f"play fast111 {out}").stdout.decode())[1]
    before = set(Path().rglob("run.json"))
    again = typed(f"play fast111 {hint}")
    assert again.returncode == 0 and len(before) == 1 and set(Path().rglob("run.json")) == before


@pytest.mark.slow
def test_redirected_output_keeps_its_minus_signs():
    western = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    typed(
        "compare fast111 --change rules.trailer_bonus=3 -s greedy -n 200 --seed 1 --no-report --details > o.txt",
        env=western,
    )
    assert re.search(r"Mean length in turns .* −\d", Path("o.txt").read_text("utf-8"))


@pytest.mark.slow
def test_a_closed_pipe_gives_no_traceback():
    run("simulate formula-c -s greedy -n 20 --seed 1 --out r --no-report")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    for line in ("replay r", "strategies"):
        with subprocess.Popen([*COMMAND, *line.split()], **pipes) as process:
            process.stdout.close()
            assert process.stderr.read() == b""


def test_a_tuned_plug_in_is_saved_with_a_path_that_every_system_reads():
    with TemporaryDirectory(dir=os.environ.get("OTHER_DRIVE"), ignore_cleanup_errors=True) as elsewhere:
        for number, plug_in in enumerate([Path("mine", "my.py"), Path(elsewhere, "my.py")]):
            run(["new", "strategy", "fast111", str(plug_in)])
            sim.tune("fast111", str(plug_in), games=40, generations=1, trial_games=20, seed=1, save=f"{number}/t.toml")
            saved = tomllib.loads(Path(f"{number}/t.toml").read_text("utf-8"))["strategy"]
            assert "\\" not in saved and (number or saved == "../mine/my.py")
            assert Path(strategies.find("fast111", f"{number}/t.toml").source) == plug_in.resolve()


def test_a_strategy_that_an_earlier_version_saved_on_windows_loads():
    run("new strategy fast111 mine/my.py")
    Path("t.toml").write_text(r'strategy = "mine\\my.py"')
    assert strategies.find("fast111", "t.toml").source.endswith("my.py")


@pytest.mark.parametrize("path", [r"C:\Users\me\cards.csv", r"decks\cards.csv", r"decks\new.csv"])
def test_backslashes_in_double_quotes_are_explained(path):
    Path("my.toml").write_text(f'extends = "fast111"\ndeck = "{path}"')
    assert "single quotes" in refusal("check my.toml")


@pytest.mark.parametrize("litter", [".DS_Store", "desktop.ini", "Thumbs.db"])
@pytest.mark.slow
def test_a_folder_that_holds_only_a_file_managers_litter_is_empty(litter):
    Path("r").mkdir()
    Path("r", litter).write_text("x")
    run("simulate fast111 -s greedy -n 40 --out r")
    assert Path("r", litter).read_text() == "x" and "<svg" in Path("r/report.html").read_text("utf-8")


def test_ctrl_c_while_the_program_loads_gives_no_traceback():
    Path("typer.py").write_text("raise KeyboardInterrupt")  # It stands in for the first slow import.
    script = f"import sys; sys.path[:0] = ['.', {str(Path(cli.__file__).parent)!r}]; import cli"
    done = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    assert done.stderr.strip() == "Interrupted." and (os.name == "nt" or done.returncode == -signal.SIGINT)


@pytest.mark.skipif(not (ROOT / "Makefile").exists() or os.name == "nt", reason="needs the checkout and make")
def test_make_refuses_an_old_python_and_takes_another_afterwards():
    Path("old").write_text(f'#!/bin/sh\nexec {sys.executable} -c "import sys; sys.version_info = (3, 9); $2"\n')
    Path("old").chmod(0o755)
    Path("pyproject.toml").touch()

    def make(*words):
        bare = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "PYTHON")}
        return subprocess.run(
            ["make", "-f", ROOT / "Makefile", "demo", *words], capture_output=True, text=True, env=bare
        )

    refused = make("PYTHON=./old")
    assert "needs Python 3.11 or later, and ./old is 3.9" in refused.stderr and not Path(".venv").exists()
    Path(".venv/bin").mkdir(parents=True)
    Path(".venv/bin/python").touch()  # as an earlier attempt may have left it
    assert f"{sys.executable} -m venv --clear .venv" in make(f"PYTHON={sys.executable}", "--dry-run").stdout
