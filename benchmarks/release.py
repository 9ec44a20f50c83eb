"""The present code against earlier releases, which git unpacks beside it."""

import io
import os
import secrets
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import ROOT, Ratio, Rows, one_core, run_command, side_by_side

FIRST_RELEASE, LAST_RELEASE = "b4e806d", "50e0d45"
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
def unpacked(commit: str = FIRST_RELEASE) -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(folder, filter="data")
        yield Path(folder)


@contextmanager
def _rate(folder: Path, *arguments: str) -> Iterator[Callable[[], float]]:
    script = _PLAYER.format(imports=_IMPORTS if (folder / "sim" / "matches").exists() else _OLD_IMPORTS)
    environment, pipe = os.environ | {"PYTHONPATH": str(folder)}, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as player:

        def rate() -> float:
            print(file=player.stdin, flush=True)
            return float(player.stdout.readline())

        rate()
        yield rate


def _against(ours: tuple[str, ...], theirs: tuple[str, ...], folder: Path) -> Ratio:
    with _rate(ROOT, *ours) as our_rate, _rate(folder, *theirs) as their_rate:
        return side_by_side(our_rate, their_rate, _ROUNDS)


def release() -> Rows:
    cases = [
        ("fast111", "random", "15000"),
        ("fast111", "greedy", "10000"),
        ("fast111", "expert", "1000"),
        ("formula-c", "random", "2000", "rules.max_turns=150"),
        ("formula-c", "greedy", "1200"),
        ("formula-c", "expert", "300"),
        ("fast111", "greedy", "6000", "house_rules.slipstream=true"),
        ("formula-c", "greedy", "800", "house_rules.banana=true"),
    ]
    with unpacked(LAST_RELEASE) as folder, one_core():
        for case in cases:
            yield (
                f"{' '.join([*case[:2], *case[3:]])}, against {LAST_RELEASE}",
                _against(case, case, folder),
                "decisions/s",
            )


def skilled() -> Rows:
    with unpacked() as folder, one_core():
        for game, games, champions in (("fast111", "1000", "400"), ("formula-c", "300", "80")):
            for name, own in (("expert", games), ("champion", champions)):
                ratio = _against((game, name, own), (game, "expert", games), folder)
                yield f"{game}: {name} against release 0.1.0's expert", ratio, "decisions/s"


def _seconds_of(line: str, folder: Path) -> Callable[[], float]:
    return lambda: run_command(line, folder, PYTHONPATH=str(folder))


def studies() -> Rows:
    """Whole default commands, reports included. The release plays greedy alone, and as many games of it."""
    with unpacked() as folder:
        for game, key in (("fast111", "rules.trailer_bonus"), ("formula-c", "rules.trailer_dv")):
            head_starts = " ".join(f"--vary rules.head_start.{seat}=0:3:1" for seat in (2, 3, 4))
            lines = {"simulate": "", "compare": f"--change {key}=2", "sweep": f"--vary {key}=0:3:1", "cards": ""}
            lines |= {"balance": f"--target seat_advantage=0 {head_starts}", "tournament": "", "tune": "-s expert"}
            for name, rest in lines.items():
                line = f"{name} {game} {rest} --seed 1"
                for side in (ROOT, folder):  # compiles
                    _seconds_of(f"{line} -n 40 --no-report" + (" --generations 1" if name == "tune" else ""), side)()
                ratio = side_by_side(_seconds_of(line, ROOT), _seconds_of(line, folder), 3 if name == "simulate" else 1)
                yield f"{game}: time of {name} against release 0.1.0", ratio, "s"


def first_training() -> Rows:
    """A seed that the cache has not met makes `champion` learn afresh, with all its code compiled already."""
    with unpacked(LAST_RELEASE) as folder:
        checkup = _seconds_of("checkup fast111 --seed 1", folder)
        _seconds_of("checkup fast111 -n 40 --no-report", folder)()
        for game in ("pig", "duel"):

            def training(game: str = game, effort: float = 1) -> float:
                player = f"champion:seed={secrets.randbelow(10**9)},effort={effort}"
                return run_command(f"simulate {game} -s {player} -n 10 --no-report")

            training(effort=0.01)
            yield (
                f"{game}: training champion against a checkup of fast111 by {LAST_RELEASE}",
                side_by_side(training, checkup, 1),
                "s",
            )


def _after_the_games(line: str, side: Path) -> float:
    """The seconds from when a command stores its results until it ends."""
    with tempfile.TemporaryDirectory() as folder:
        _seconds_of(f"{line} --out {folder}/run", side)()
        return time.time() - Path(folder, "run", "results.json").stat().st_mtime


def report() -> Rows:
    """The time that a report adds to a command. The games are left out, as their time varies by more than that."""
    with unpacked() as folder:
        for game in ("fast111", "formula-c"):

            def added(side: Path, game: str = game) -> Callable[[], float]:
                line = f"simulate {game} -s expert -s greedy -n 4k --seed 1"
                _after_the_games(line, side)  # compiles
                return lambda: _after_the_games(line, side) - _after_the_games(f"{line} --no-report", side)

            ratio = side_by_side(added(ROOT), added(folder), 15)
            yield f"{game}: time of a simulate report against release 0.1.0", ratio, "s"
