import importlib
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout():
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("site")
    assert {path.name for path in Path("site").iterdir() if "dist-info" not in path.name} == {
        "cli.py",
        "sim",
        "strategies",
        "reports",
    }
    script = "import cli, sim; assert 'site' in sim.__file__.split('/'); cli.main()"
    for line in ("new strategy fast111 my.py", "check formula-c", "simulate fast111 -s my.py -s greedy -n 100 --out r"):
        subprocess.run(
            [sys.executable, "-c", script, *line.split()],
            env=os.environ | {"PYTHONPATH": str(Path("site").resolve())},
            check=True,
        )
    assert Path("r/replays/typical.html").exists()


@pytest.mark.parametrize("name", ["sim", "strategies", "strategies.fast111", "strategies.formula_c", "reports"])
def test_every_public_name_exists(name):
    package = importlib.import_module(name)
    assert all(getattr(package, public) is not None for public in package.__all__)


@pytest.mark.parametrize("package", ["sim", "reports"])
def test_few_files_lie_outside_the_rooms(package):
    assert 0 < len(list((ROOT / package).glob("*.py"))) <= 5
