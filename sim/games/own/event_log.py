"""A compiled log of what happens in a designer's game."""

from sim.engine.referee import CHOSE, TURN_BEGINS, Referee, untold
from sim.games.own.cells import MOVING, Event, State
from sim.games.own.kernels import lead_or_none
from sim.games.own.keys import PARTS_WIDTH, parts_row
from sim.jit.kernels import kernel
from sim.jit.records import FLAG, LONG, Array, address_of, buffer, copy_bytes, field, record, record_at
from sim.jit.translating.stored_values import STORED_CELLS

MOST_MOVES_TOLD = 62  # Later ones share its bit.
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


@kernel
def _move_number(state: State, option: int) -> int:
    return min(parts_row(state, state.seen.rows[option * STORED_CELLS]) // PARTS_WIDTH, MOST_MOVES_TOLD)


def note_event(referee_address: int, log_address: int, told: int) -> int:
    log, (event, chosen, _, _) = record_at(Log, log_address), untold(told)
    state = record_at(State, referee_address - _REFEREE_AT)
    view = state.seen
    if event == CHOSE and view.is_listing_moves | view.is_together:
        event = int(Event.OFFERED)
    elif event == TURN_BEGINS and view.stage == MOVING and view.moves == 0 and (view.turn - 1) % view.players == 0:
        event = int(Event.ROUND_BEGAN)
    if event < 0 or not log.wanted >> event & 1:
        return 0
    if log.count < len(log.rows):
        row = log.rows[log.count]
        row.game, row.turn, row.seat, row.event = record_at(Referee, referee_address).row, view.turn, view.seat, event
        if event == Event.MOVED or event == Event.ANSWERED:
            row.seat = view.event[1]
            copy_bytes(address_of(row.numbers), address_of(view) + 8 * view.event[0], 8 * STORED_CELLS)
            if log.keeps_lists:
                view.lists_at = view.workspace.next_list
        elif event == Event.OFFERED:
            row.numbers[0], row.numbers[1] = 0, _move_number(state, chosen)
            for option in range(view.option_count):
                row.numbers[0] |= 1 << _move_number(state, option)
        elif event == Event.ROUND_BEGAN:
            for seat in range(view.players):
                row.numbers[seat] = lead_or_none(view, seat)
        else:
            copy_bytes(address_of(row.numbers), address_of(view.event), 8 * len(view.event))
    log.count += 1
    return 0
