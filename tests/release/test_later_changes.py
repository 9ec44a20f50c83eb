"""The changes that a later version is likely to make, really made in a copy of the source. Old folders must resume."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from tests.support.command import refusal, run, run_json
from tests.support.release import games_kept, lost_from, unpack

ROOT = Path(__file__).parents[2]
CHANGES = {
    "a new rules key": [
        (f"sim/games/{game}/schema.py", "class Settings(Section):\n", "class Settings(Section):\n    later: int = 3\n")
        for game in ("fast111", "formula_c")
    ],
    "a new field of Entrant": [("sim/matches/strategy.py", "leaves out\n", "leaves out\n    later: int = 3\n")],
    "new members of the enums": [
        ("sim/games/fast111/state.py", "    LEADER = 5\n", "    LEADER = 5\n    LATER = 9\n"),
        ("sim/games/fast111/state.py", "    MOVE_LEADER = 3\n", "    MOVE_LEADER = 3\n    LATER = 4\n"),
        ("sim/games/formula_c/state.py", "    PITS = 3\n", "    PITS = 3\n    LATER = 4\n"),
        ("sim/games/formula_c/state.py", "    AFTER_MOVE = 3\n", "    AFTER_MOVE = 3\n    LATER = 4\n"),
        ("sim/games/formula_c/state.py", "    TRIM = 8\n", "    TRIM = 8\n    LATER = 9\n"),
    ],
    "a new outcome field": [
        ("sim/engine/outcome.py", "    winner: int", "    later: Array = field(INT, 3)\n    winner: int"),
        ("sim/games/fast111/state.py", "    moved_over_by: int", "    later: int = field(INT)\n    moved_over_by: int"),
    ],
    "a new built-in strategy": [
        (
            "strategies/fast111/basic.py",
            "random = ",
            'later = define("fast111", name="later", picks=True)(chance.random)\nrandom = ',
        )
    ],
}


@pytest.fixture(scope="module")
def later_version(tmp_path_factory):
    """Its command line."""
    copy = tmp_path_factory.mktemp("later")
    for package in ("sim", "strategies", "reports"):
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "cli.py", copy)
    for file, old, new in (edit for edits in CHANGES.values() for edit in edits):
        source = (copy / file).read_text()
        assert source.count(old) == 1, f"{file} has changed, so this edit must follow it"
        (copy / file).write_text(source.replace(old, new))
    return [sys.executable, str(copy / "cli.py")]


needs_311 = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the stored fingerprints are of 3.11's bytecode")


@pytest.mark.parametrize("name", ["tournament", "tune", "compare", "balance", pytest.param("plug-in", marks=needs_311)])
def test_an_old_folder_resumes_and_plays_nothing_again(later_version, name):
    line, kept = unpack(name), games_kept()
    done = subprocess.run([*later_version, *line.split(), "--json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert lost_from(json.loads(done.stdout), json.loads(Path("run/printed.json").read_text())) == []
    assert games_kept() == kept


@needs_311
def test_a_formula_c_plug_in_that_names_the_enums_and_helpers_is_not_taken_for_edited(later_version):
    """Without playing, which would compile that game once more."""
    unpack("plug-in-formula-c")
    script = (
        "import sim, strategies, strategies.formula_c as game\n"
        "assert game.Kind.LATER\n"
        "print(strategies.find('formula-c', 'patient.py').entrant().code)"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(later_version[1]).parent)}
    printed = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert printed.stdout.strip() == sim.open_run("run").setup.entrants[0].code, printed.stderr


def test_other_numbers_from_prepare_count_as_an_edit():
    unpack("plug-in")
    line = "simulate fast111 -s spiteful.py -s greedy --out new --resume --no-report -n"
    run(f"{line} 8")
    run(f"{line} 16")
    # Too small a change to alter these few games, so only the fingerprint can show it.
    Path("spiteful.py").write_text(Path("spiteful.py").read_text().replace('"skid": 2.0', '"skid": 2.000001'))
    assert "the strategy spiteful has been edited" in refusal(f"{line} 24")


def edit_description(**changes):
    Path("run/run.json").write_text(json.dumps(json.loads(Path("run/run.json").read_text()) | changes))


def test_a_corrected_engine_is_told_from_an_edited_plug_in():
    line = unpack("simulate")
    edit_description(behaviour=0)
    assert "insidelane has corrected how this game is played" in refusal(line)
    assert run_json("report run")["games"] == 60 and run("replay run --game 3").stdout
    edit_description(seed=2)  # stands for the correction: the games now come out otherwise
    assert "No strategy was edited: insidelane has corrected" in run("replay run --game 3", code=1).stderr


def test_another_pythons_bytecode_is_no_edit():
    line = unpack("plug-in")
    entrants = json.loads(Path("run/run.json").read_text())["strategies"]
    edit_description(strategies=[entrant | {"code": "other"} for entrant in entrants])
    assert "has been edited" in refusal(line)
    edit_description(python="3.0")
    assert run_json(line)["games"] == 48
