"""A card or a move that one seat must do without, which shows what it is worth."""

from sim.engine.streams import Stream, word_after
from sim.jit.bits import high_product
from sim.jit.kernels import subroutine
from sim.jit.records import LONG, Array, field, record

MOST_BARRED_CHOICES = 4
_TRIES = 200


@record
class Bar:
    # From 1, or 0 for no bar. A player's own is 1, as it moves round the seats.
    # So it is constant only where nobody has one.
    seat: int = field(LONG, constant=True)
    card: int = field(LONG)
    is_inverted: int = field(LONG)  # whether it is all the other choices that are barred
    # In a designer's game: the moves and questions that take a card, each with its cell that holds the card, or with 0
    # to bar it whole. Without any, the seat draws another card instead.
    codes: Array = field(LONG, MOST_BARRED_CHOICES)
    cells: Array = field(LONG, MOST_BARRED_CHOICES)


@subroutine
def other_place(bar: Bar, pile: Array, first: int, end: int, stream: Stream, otherwise: int) -> int:
    """A random one that holds another card. The stream stays as it is, so that the rest of the deal is the same."""
    for attempt in range(_TRIES):
        place = first + high_product(word_after(stream, 1000 + attempt), end - first)
        if pile[place] != bar.card:
            return place
    return otherwise
