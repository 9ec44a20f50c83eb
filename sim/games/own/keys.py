"""Numbers that stand for an option or a position, for tables of them."""

from sim.engine.streams import scramble
from sim.games.own.cells import OWN, State, View
from sim.games.own.kernels import state_of
from sim.games.own.piles import FIRST, KIND, LENGTH
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import Array, long_at
from sim.jit.translating.stored_values import STORED_CELLS

# `State.parts` has a row for each key of an option: its code, how many cells it has, and what each of those holds.
PARTS_WIDTH = 2 + STORED_CELLS
NUMBER, CATEGORY, SEAT, CARD, LIST = range(5)  # A list adds what its items hold, and 16 for each cell of one.
_ODD = 0x2545F4914F6CDD1D


@kernel
def mixed(key: int, number: int) -> int:
    return (key ^ key >> 29) * _ODD + number


@kernel
def parts_row(state: State, code: int) -> int:
    row = 0
    while state.parts[row] != code:
        row += PARTS_WIDTH
    return row


@subroutine
def option_key(view: View, index: int) -> int:
    """The same for the same move with the same choices, wherever its lists lie."""
    state, first = state_of(view), index * STORED_CELLS
    row, key = parts_row(state, view.rows[first]), view.rows[first]
    for part in range(state.parts[row + 1]):
        holds, value = state.parts[row + 2 + part], view.rows[first + 1 + part]
        if holds < LIST:
            key = mixed(key, value)
        elif value:
            for cell in range(long_at(value) * (holds >> 4)):
                key = mixed(key, long_at(long_at(value + 16) + 8 * cell))
    return scramble(key)


@kernel
def _with_seats(key: int, by_seat: Array, players: int) -> int:
    for seat in range(players):
        key = mixed(key, by_seat[seat])
    return key


@subroutine
def position_key(view: View, held: View) -> int:
    """Of a position in a game that hides nothing, without its luck and its counts. `view` gives the layout."""
    state = state_of(view)
    key = mixed(mixed(mixed(held.seat, held.active), held.stage), held.direction)
    key = _with_seats(mixed(mixed(key, held.out), held.turn * state.reads_turn), held.skips, view.players)
    for index in range(len(state.shown)):
        key = mixed(key, held.own[state.shown[index]])
    for pile in range(view.first_pile - OWN, view.end - OWN, FIRST + view.room):
        key = mixed(key, held.own[pile + LENGTH])
        for at in range(pile + FIRST, pile + FIRST + held.own[pile + LENGTH]):
            key = mixed(key, held.own[at] & KIND)
    return scramble(key)
