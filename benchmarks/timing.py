"""Time two things against each other."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
HEAD_STARTS = "--target seat_advantage=0 " + " ".join(f"--vary rules.head_start.{seat}=0:3:1" for seat in (2, 3, 4))
_PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Ratio(NamedTuple):
    median: float
    lowest: float
    highest: float
    ours: float
    theirs: float


Rows = Iterator[tuple[str, Ratio, str]]  # what, the ratio, the unit of its two sides


def side_by_side(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Ratio:
    """The two take turns, so that a machine whose speed drifts slows both alike."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    ratios = [a / b for a, b in pairs]
    return Ratio(statistics.median(ratios), min(ratios), max(ratios), *map(statistics.median, zip(*pairs, strict=True)))


def times_faster(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Ratio:
    """From the seconds that each takes."""
    ratio = side_by_side(theirs, ours, rounds)
    return ratio._replace(ours=ratio.theirs, theirs=ratio.ours)


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and its children."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _output_of(line: str, source: Path, starter: tuple[str, ...], environment: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [*starter, sys.executable, str(source / "cli.py"), *line.split()]
        return subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=True
        ).stdout


def run_command(line: str, source: Path = ROOT, **environment: str) -> float:
    """The seconds of an insidelane command, run in an empty folder."""
    return seconds(lambda: _output_of(line, source, (), environment))


def peak_megabytes(line: str) -> float:
    """A small process starts the command, as a child's peak is never below the size of its parent."""
    return int(_output_of(line, ROOT, (sys.executable, "-c", _PEAK_OF_CHILD), {}).split()[-1]) / 1024
