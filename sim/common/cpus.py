"""How many threads are worth starting."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from sim.common.context import set_to

T = TypeVar("T")
_limit: ContextVar[int | None] = ContextVar("cpu_limit", default=None)


def cpu_limit(threads: int | None) -> AbstractContextManager[None]:
    """Hold all that a study does on the side, such as planning, to its --threads."""
    return set_to(_limit, threads)


def usable_cpus() -> int:
    """The CPUs that this process may run on, within its container's quota if it has one."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join(Path("/sys/fs/cgroup", name).read_text() for name in files).split())
        except (OSError, ValueError):  # no such file, or "max"
            continue
        if quota > 0:
            cpus = min(cpus, math.ceil(quota / period))
    return min(cpus, _limit.get() or cpus)


def in_shares(work: Callable[[range], T], games: range) -> list[T]:
    """What a thread for each CPU makes of its share of the games, in their order."""
    threads = max(min(usable_cpus(), len(games)), 1)
    shares = [
        games[first:end] for first, end in pairwise(len(games) * count // threads for count in range(threads + 1))
    ]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, shares))
