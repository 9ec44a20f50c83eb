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


def run_command(line: str, source: Path = Path(__file__).parents[1], **environment: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of an insidelane command, run in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, str(source / "cli.py"), *line.split()],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"insidelane {line} failed")
        return time.perf_counter() - began, usage.ru_maxrss / 1024
