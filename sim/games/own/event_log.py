"""A compiled log of what happens in a designer's game."""

from sim.engine.referee import Referee, untold
from sim.games.own.cells import Event, State
from sim.jit.records import FLAG, LONG, Array, address_of, buffer, copy_bytes, field, record, record_at
from sim.jit.translating.stored_values import STORED_CELLS

_REFEREE_AT = vars(State)["referee"].offset


@record
class Row:
    game: int = field(LONG)
    turn: int = field(LONG)
    seat: int = field(LONG)
    event: int = field(LONG)
    numbers: Array = field(LONG, STORED_CELLS)  # the event's own or, of a move or an answer, its option


@record
class Log:
    rows: Array = buffer(Row, scratch=True)
    count: int = field(LONG)  # It goes on past the end of the rows.
    wanted: int = field(LONG)  # a bit for each Event
    keeps_lists: bool = field(FLAG)  # for options that hold one


def note_event(referee_address: int, log_address: int, told: int) -> int:
    log, event = record_at(Log, log_address), untold(told)[0]
    if event < 0 or not log.wanted >> event & 1:
        return 0
    view = record_at(State, referee_address - _REFEREE_AT).seen
    if log.count < len(log.rows):
        row = log.rows[log.count]
        row.game, row.turn, row.seat, row.event = record_at(Referee, referee_address).row, view.turn, view.seat, event
        if event == Event.MOVED or event == Event.ANSWERED:
            row.seat = view.event[1]
            copy_bytes(address_of(row.numbers), address_of(view) + 8 * view.event[0], 8 * STORED_CELLS)
            if log.keeps_lists:
                view.lists_at = view.workspace.next_list
        else:
            copy_bytes(address_of(row.numbers), address_of(view.event), 8 * len(view.event))
    log.count += 1
    return 0
