"""The present code against release 0.1.0, which git unpacks beside it."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import Rows, one_core, side_by_side

RELEASE, _ROOT = "b4e806d", Path(__file__).parents[1]
_ROUNDS = 61
_IMPORTS = "from sim.matches.match import Match; from sim.matches.simulator import Simulator"
_OLD_IMPORTS = "from sim.job import Job as Match; from sim.arena import Arena as Simulator"
# Each side is a process that stays alive, and plays a short batch whenever it is given a line.
_PLAYER = """
import sys, time
import sim, strategies
{imports}
game, name, games, *settings = sys.argv[1:]
simulator = Simulator(Match(sim.load_rules(game, settings, warn=False), [strategies.find(game, name)], 1))
for _ in sys.stdin:
    began = time.perf_counter()
    decisions = simulator.play(0, int(games))["decisions"].sum()
    print(decisions / (time.perf_counter() - began), flush=True)
"""


@contextmanager
def unpacked() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=_ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(folder, filter="data")
        yield Path(folder)


@contextmanager
def _rate(folder: Path, *arguments: str) -> Iterator[Callable[[], float]]:
    script = _PLAYER.format(imports=_IMPORTS if folder == _ROOT else _OLD_IMPORTS)
    environment, pipe = os.environ | {"PYTHONPATH": str(folder)}, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as player:

        def rate() -> float:
            print(file=player.stdin, flush=True)
            return float(player.stdout.readline())

        rate()
        yield rate


def release() -> Rows:
    cases = [
        ("fast111", "random", "15000"),
        ("fast111", "greedy", "10000"),
        ("fast111", "expert", "1000"),
        ("formula-c", "random", "2000", "rules.max_turns=150"),
        ("formula-c", "greedy", "1200"),
        ("formula-c", "expert", "200"),
    ]
    with unpacked() as folder, one_core():
        for case in cases:
            with _rate(_ROOT, *case) as ours, _rate(folder, *case) as theirs:
                yield f"{case[0]}: {case[1]} against release 0.1.0", side_by_side(ours, theirs, _ROUNDS), "decisions/s"
