"""How many threads are worth starting."""

import math
import os
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path

from sim.common.context import set_to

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
