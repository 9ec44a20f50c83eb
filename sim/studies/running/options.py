"""The options that every study takes."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from sim.common.counts import parse_count
from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_SEED, MAX_THREADS

NEW_FOLDER = Path("runs", "<new>")
"""As `out`: a new folder under runs/."""


class Progress(NamedTuple):
    title: str
    done: int  # games
    total: int
    folder: Path | None  # that keeps what has been played, if any does


class Options(TypedDict, total=False):
    games: int | str | None  # rounded up to whole blocks
    precision: float | None  # in place of games: the ± wanted on win rates, in percentage points
    seed: int | None  # drawn when absent
    margin: float  # the largest gap from par that counts as fair, in percentage points
    threads: int | None
    scheduler: str | None  # the address of a dask.distributed scheduler
    out: str | Path | None  # a folder to write; without one, nothing is written
    resume: bool
    trust: bool  # agree to run Python that a data file or a run folder holds or names
    uncompiled: bool  # play a designer's game in plain Python, on one thread, for print() and a debugger
    progress: Callable[[Progress], None] | None
    command: str | None  # recorded in run.json


def require_range(name: str, value: Any, low: float, high: float, whole: bool = False, unit: str = "") -> None:
    is_number = (isinstance(value, int | float) and not isinstance(value, bool)) or hasattr(value, "dtype")
    if not (is_number and math.isfinite(min(value, 1e300)) and low <= value <= high and not (whole and value % 1)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {kind} from {low:,} to {high:,}{unit}, not {quoted(value)}.")


def check_options(options: Options) -> None:
    for key in options:
        if key not in Options.__annotations__:
            raise InputError(f"Unknown option {key!r}. {suggest(key, Options.__annotations__)}")
    if (games := options.get("games")) is not None:
        parse_count(games)
        if options.get("precision") is not None:
            raise InputError("Give the number of games or the precision, not both.")
    for key, low, high, whole, unit in (
        ("precision", 0.001, 50, False, " percentage points"),
        ("margin", 0.001, 100, False, " percentage points"),
        ("seed", 0, MAX_SEED, True, ""),
        ("threads", 1, MAX_THREADS, True, ""),
    ):
        if options.get(key) is not None:
            require_range(f"The {key}", options.get(key), low, high, whole, unit)
    out = options.get("out")
    if options.get("resume") and (out is None or out == NEW_FOLDER):
        raise InputError("--resume needs --out, the folder of the run to go on with.")
    if out is not None and Path(out).is_file():
        raise InputError(f"{out} is a file, not a folder.")
