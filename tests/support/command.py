import json
import subprocess
import sys
import time
from pathlib import Path

from typer.testing import CliRunner

import cli

COMMAND = [sys.executable, str(Path(cli.__file__))]


def run(line, code=0, typed=None):
    """In this process, which saves loading the engines again."""
    result = CliRunner().invoke(cli.app, line, input=typed)
    assert result.exit_code == code, result.output
    return result


def run_json(line):
    return json.loads(run(f"{line} --json").stdout)


def refusal(line):
    before = set(Path().rglob("*"))
    result = run(line, code=2)
    assert "Traceback" not in result.output and not result.stdout
    assert set(Path().rglob("*")) - {Path("runs")} <= before, "bad input must leave nothing behind"
    return result.stderr


def spawn(line, **options):
    return subprocess.Popen(
        [*COMMAND, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
