"""Deal the starts of a board to the seats."""

from sim.common.limits import MAX_PLAYERS, MAX_STARTS
from sim.engine.streams import STARTS, Stream, open_stream, swap_in
from sim.jit.bits import rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import BYTE, INT, Array, buffer, field, record


@record
class Starts:
    start: Array = field(INT, MAX_PLAYERS)  # by seat, from 1
    given: Array = buffer(BYTE)  # by seat, from 1 or 0 for any; empty if none is given
    stream: Stream = field(Stream, temporary=True)
    order: Array = field(BYTE, MAX_STARTS, temporary=True)


@subroutine
def _give_starts(starts: Starts, players: int, count: int) -> None:
    """By swapping, which leaves the other seats every other start with equal chance."""
    for seat in range(players):
        for place in range(count):
            if starts.order[place] == starts.given[seat] - 1:
                starts.order[seat], starts.order[place] = starts.order[place], starts.order[seat]


@kernel
def deal_starts(starts: Starts, luck: int, players: int, count: int) -> None:
    open_stream(starts.stream, luck, STARTS)
    for start in range(count):
        starts.order[start] = start
    for seat in range(players):
        swap_in(starts.stream, starts.order, seat, seat, count)
    if rarely(len(starts.given) > 0):
        _give_starts(starts, players, count)
    for seat in range(players):
        starts.start[seat] = starts.order[seat] + 1
