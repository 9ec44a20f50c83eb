"""A player: one of a line-up's strategies, with what it needs while a game is played."""

import functools
from typing import Any

from sim.common.limits import MAX_PARAMETERS
from sim.engine.streams import Stream
from sim.jit.records import DOUBLE, INT, LONG, Array, buffer, field, record

MAX_DECISIONS = 12
MEMORY_CELLS = 16


@functools.cache
def params_record(names: tuple[str, ...]) -> Any:
    """What a strategy has to itself, with names for its parameters. The layout is the same whatever the names."""
    members = {
        **{name: field(DOUBLE) for name in names},
        "_values": field(DOUBLE, MAX_PARAMETERS - len(names)),
        "chance": field(DOUBLE),  # from 0 to 1, new at each decision
        "luck": field(LONG),  # the same number as 64 bits
        "memory": field(DOUBLE, MEMORY_CELLS, scratch=True),
        "table": buffer(DOUBLE),
    }
    return record(type("Params", (), members))


@record
class Player:
    code: Array = field(LONG, MAX_DECISIONS)  # decision -> address of compiled code
    stream: Stream = field(Stream)
    entrant: int = field(INT)  # which of the line-up's distinct strategies
    opening_card: int = field(INT)  # a kind of card fixed into the opening deal, or NOBODY
    params: Any = field(params_record(()))
