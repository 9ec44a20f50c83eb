"""Both games with random players in tuned C: the yardstick for speed and a second opinion on results."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from sim.engine.schema import Rules
from sim.rules.writing import toml_key, toml_value

_NOT_IN_C = ("head_start", "extra_cards")


def play_in_c(rules: Rules, games: int, seed: int) -> dict[str, Any]:
    data = rules.as_dict()
    left_out = [data["rules"].pop(key) for key in _NOT_IN_C]
    if any(left_out):
        raise ValueError(f"The C programs have no {' or '.join(_NOT_IN_C)}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.toml")
        path.write_text("".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in data.items()), "utf-8")
        command = [sys.executable, str(Path(__file__).with_name("run.py")), str(path), str(games), str(seed)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
