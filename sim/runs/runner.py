"""Hand out the blocks of some matches to workers, a part at a time."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Protocol

from sim.common.cpus import usable_cpus
from sim.matches.simulator import Simulator
from sim.runs.parts import Part, play_part

log = logging.getLogger("insidelane")
# A part is sized to take about this long, which is the most that an interruption loses.
_PART_SECONDS, _SHORTEST_SECONDS = 1.0, 0.05
# With a power of two games, a part's columns would all compete for the same lines of the cache.
_FIRST_PART_GAMES, _LARGEST_PART_GAMES = 2048, 130_000
_SILENT_SECONDS = 90  # longer than a worker takes to compile


@dataclass
class Backlog:
    simulator: Simulator
    gaps: deque[range]  # the blocks still to play
    keep_rows: bool
    accept: Callable[[Part], None]

    @property
    def games_left(self) -> int:
        return sum(map(len, self.gaps)) * self.simulator.setup.block_size


class Workers(Protocol):
    if_stuck: str  # what to know about a strategy's endless loop

    @property
    def slots(self) -> int:
        """How many parts to keep under way."""

    def submit(self, backlog: Backlog, blocks: range) -> Any: ...

    def finished(self, futures: Iterable[Any]) -> Iterable[Any]:
        """Wait a short while, and return those that are done."""

    def expect(self, backlog: Backlog, seconds: float) -> None:
        """Hear how long the rest of a backlog would take on one core."""

    def close(self) -> None: ...


class Threads:
    """A thread a part. They are daemons, so a strategy that never returns cannot keep Python from exiting."""

    if_stuck = "Ctrl-C stops the run."

    def __init__(self, count: int | None) -> None:
        self.slots = count or usable_cpus()

    def submit(self, backlog: Backlog, blocks: range) -> Future[Part]:
        future: Future[Part] = Future()

        def work() -> None:
            try:
                future.set_result(play_part(backlog.simulator, blocks.start, blocks.stop, backlog.keep_rows))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return future

    def finished(self, futures: Iterable[Future[Part]]) -> Iterable[Future[Part]]:
        return wait(futures, 0.25, FIRST_COMPLETED).done

    def expect(self, backlog: Backlog, seconds: float) -> None:
        backlog.simulator.expect(seconds)

    def close(self) -> None:
        """Threads end with their parts."""


def _part_games(seconds_a_game: float | None, games_left: int, slots: int) -> float:
    if seconds_a_game is None:
        return _FIRST_PART_GAMES
    # Parts shrink towards the end, so that all workers finish together.
    fair_share = max(games_left / slots / 2, _SHORTEST_SECONDS / seconds_a_game) if slots > 1 else games_left
    return min(_PART_SECONDS / seconds_a_game, _LARGEST_PART_GAMES, fair_share)


def play_backlogs(backlogs: Sequence[Backlog], workers: Workers, advance: Callable[[int], None]) -> None:
    """Play every gap. `advance` hears of the games in each finished part."""
    waiting = deque(backlog for backlog in backlogs if backlog.gaps)
    games_left = sum(backlog.games_left for backlog in waiting)
    running: dict[Any, Backlog] = {}

    def fill_slots() -> None:
        nonlocal games_left
        while len(running) < workers.slots and waiting:
            backlog = waiting[0]
            size, gap = backlog.simulator.setup.block_size, backlog.gaps.popleft()
            count = max(1, int(_part_games(backlog.simulator.pace, games_left, workers.slots) / size))
            if gap[count:]:
                backlog.gaps.appendleft(gap[count:])
            if not backlog.gaps:
                waiting.popleft()
            games_left -= len(gap[:count]) * size
            running[workers.submit(backlog, gap[:count])] = backlog

    fill_slots()
    warn_at = time.monotonic() + _SILENT_SECONDS
    while running:
        if time.monotonic() > warn_at:
            silence = f"No games have come in for {_SILENT_SECONDS} seconds"
            log.warning("%s. A strategy may be very slow, or in an endless loop. %s", silence, workers.if_stuck)
            warn_at = math.inf
        for future in workers.finished(running):
            backlog, part = running.pop(future), future.result()
            games = (part.end - part.first) * backlog.simulator.setup.block_size
            backlog.simulator.pace = pace = max(part.seconds, 1e-6) / games
            workers.expect(backlog, backlog.games_left * pace)
            fill_slots()
            backlog.accept(part)
            advance(games)
            warn_at = time.monotonic() + _SILENT_SECONDS
        fill_slots()  # A cluster may have grown.
