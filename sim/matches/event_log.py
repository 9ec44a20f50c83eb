"""Play a match's games with a compiled listener, which logs their events."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sim.engine.parts import required
from sim.games.racing.events import EventLog, EventRow, Happened, listener
from sim.games.registry import game_named
from sim.jit.compiler import Compiled, compiled
from sim.jit.records import address_of, rows_of
from sim.matches.series import Race
from sim.matches.simulator import Simulator

_CHUNK_ROWS = 250_000  # about 14 MB


@functools.cache
def compile_listener(game: str) -> Compiled:
    described = game_named(game)
    return compiled(listener(described.state, required(described.events).note), "the event log", is_strategy=True)


class Chunk(NamedTuple):
    games: range
    events: np.ndarray  # of EventRow; it is overwritten by the next chunk
    columns: dict[str, np.ndarray]  # the games' outcomes
    traffic: np.ndarray  # the visits to each cell, if they were counted; it is overwritten too


def logged(
    simulator: Simulator,
    games: range,
    wanted: Iterable[int] = Happened,
    surveying: bool = False,
    race: Race | None = None,
) -> Iterator[Chunk]:
    """In chunks of whole games, so that memory stays flat. `surveying` adds the counters' columns and the traffic.

    Of a series it logs one `race`, or else the first.
    """
    state, log = simulator.new_state(), EventLog()
    state.referee.surveying = surveying
    state.referee.traffic = traffic = np.zeros(required(simulator.game.board).cells, np.int64)
    state.referee.watcher, state.referee.log = compile_listener(simulator.game.key).address, address_of(log)
    log.rows = rows = rows_of(EventRow, _CHUNK_ROWS)
    log.wanted, count = sum(1 << kind for kind in set(wanted)), 16
    while games:
        log.count = log.games = traffic[:] = 0
        chunk = games[:count]
        columns = simulator.play(chunk.start, chunk.stop, state, race=race)
        if log.count < len(rows):
            games = games[count:]
            yield Chunk(chunk, rows[: log.count], columns, traffic)
        elif len(chunk) == 1:
            log.rows = rows = rows_of(EventRow, log.count + 1)
        count = max(int(0.8 * len(chunk) * len(rows) / max(log.count, len(chunk))), 1)
