"""The present code against the last release, which git unpacks beside it."""

import compileall
import io
import os
import secrets
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.timing import HEAD_STARTS, ROOT, Ratio, Rows, one_core, run_command, side_by_side, times_faster
from strategies.catalogue import players_of

LAST_RELEASE = "50e0d45"
_ROUNDS = 61
_STYLES = {"fast111": "greedy casual attacker expert", "formula-c": "greedy casual saboteur expert"}
# Each side is a process that stays alive, and plays a short batch whenever it is given a line.
_PLAYER = """
import sys, time
import sim, strategies
from sim.matches.match import Match
from sim.matches.simulator import Simulator
is_long, game, name, games, *settings = sys.argv[1:]
simulator = Simulator(Match(sim.load_rules(game, settings, warn=False), [strategies.find(game, name)], 1))
if is_long:
    simulator.specialised().begin()
    simulator.specialised().collect(wait=True)
for _ in sys.stdin:
    began = time.perf_counter()
    decisions = simulator.play(0, int(games))["decisions"].sum()
    print(decisions / (time.perf_counter() - began), flush=True)
"""


@contextmanager
def unpacked() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=1)  # as an installed package is
        yield Path(folder)


@contextmanager
def _rate(folder: Path, *arguments: str) -> Iterator[Callable[[], float]]:
    environment, pipe = os.environ | {"PYTHONPATH": str(folder)}, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", _PLAYER, *arguments], cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as player:

        def rate() -> float:
            print(file=player.stdin, flush=True)
            return float(player.stdout.readline())

        rate()
        yield rate


def _against(case: tuple[str, ...], folder: Path, is_long: bool = False) -> Ratio:
    """A long run has a specialised engine, which the release lacks."""
    with _rate(ROOT, "yes" * is_long, *case) as our_rate, _rate(folder, "", *case) as their_rate:
        return side_by_side(our_rate, their_rate, _ROUNDS)


def release() -> Rows:
    cases = [
        ("fast111", "random", "15000"),
        ("fast111", "greedy", "10000"),
        ("fast111", "expert", "1000"),
        ("fast111", "champion", "500"),
        ("formula-c", "random", "2000", "rules.max_turns=150"),
        ("formula-c", "greedy", "1200"),
        ("formula-c", "expert", "300"),
        ("formula-c", "champion", "30"),
        ("fast111", "greedy", "6000", "house_rules.slipstream=true"),
        ("formula-c", "greedy", "800", "house_rules.banana=true"),
    ]
    with unpacked() as folder, one_core():
        for case in cases:
            what = f"{' '.join([*case[:2], *case[3:]])}, against {LAST_RELEASE}"
            yield what, _against(case, folder), "decisions/s"
            if case[1] in ("expert", "champion"):
                yield f"{what}, in a long run", _against(case, folder, is_long=True), "decisions/s"


def _seconds_of(line: str, folder: Path) -> Callable[[], float]:
    return lambda: run_command(line, folder, PYTHONPATH=str(folder))


def _checkups(game: str) -> dict[str, str]:
    """The release has no `champion` among its styles, so it has the players of the first."""
    styles = "".join(f" --style {name}" for name in _STYLES[game].split())
    return {"checkup with the same players": f"checkup {game}{styles}", "checkup with champion too": f"checkup {game}"}


def first_run() -> Rows:
    def with_no_cache(line: str, side: Path) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return run_command(f"{line} -n 1000 --seed 1", side, PYTHONPATH=str(side), INSIDELANE_CACHE=cache)

    with unpacked() as folder:
        for game in _STYLES:
            for (name, line), rounds in zip(_checkups(game).items(), (3, 1), strict=True):
                theirs, ours = partial(with_no_cache, f"checkup {game}", folder), partial(with_no_cache, line, ROOT)
                yield f"{game}: a first {name}, times faster", times_faster(ours, theirs, rounds), "s"


def studies() -> Rows:
    """Whole default commands, reports included."""
    with unpacked() as folder:
        for game in _STYLES:
            name, checkup = next(iter(_checkups(game).items()))
            lines = {name: checkup, "cards": f"cards {game}", "habits": f"habits {game}"}
            lines["balance"] = f"balance {game} {HEAD_STARTS}"
            habits = "+".join(habit.name for habit in players_of(game).habits)
            for side in (ROOT, folder):  # compiles
                _seconds_of(f"{checkup} -n 40 --no-report", side)()
                _seconds_of(f"simulate {game} -s {habits} -n 4 --no-report", side)()
                _seconds_of(f"habits {game} -n 40 --no-report", side)()
            for name, line in lines.items():
                ours, theirs = (_seconds_of(f"{line} --seed 1", side) for side in (ROOT, folder))
                yield f"{game}: a default {name}, times faster", times_faster(ours, theirs, 1), "s"


def first_training() -> Rows:
    """A seed that the cache has not met makes `champion` learn afresh, with all its code compiled already."""
    with unpacked() as folder:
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
