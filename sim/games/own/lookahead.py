"""Try an option out in a scratch state, with all that the deciding seat cannot see dealt afresh.

A move is straight-line code, so one that has asked a question is played again from its start with the answers so far.
"""

from sim.engine.players import Player
from sim.engine.streams import below, open_stream
from sim.games.own.cells import ME, OWN, State, View
from sim.games.own.kernels import redeal, state_of
from sim.games.own.piles import FIRST, LENGTH
from sim.jit.bits import call_strategy
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import FLAG, INT, LONG, address_of, copy_bytes, field, record, record_at
from sim.jit.translating.stored_values import STORED_CELLS
from sim.jit.translating.workspace import SIGNAL

STOPPED = SIGNAL + 3  # what a stand-in answers to end the try
NO_ANSWER = -1


@record
class Lookahead:
    stand_in: Player = field(Player)  # first, so that its code finds the rest
    state_at: int = field(LONG)
    scratch_at: int = field(LONG)
    imagined_at: int = field(LONG)  # the position as the deciding seat imagines it
    # Addresses of code.
    answer_at_random: int = field(LONG)
    stop_at_question: int = field(LONG)
    stop_at_luck: int = field(LONG)
    # From the rules.
    hides_something: bool = field(FLAG)
    has_lists_to_change: bool = field(FLAG)  # among its options, which a try must not share with the game itself
    # Of one try.
    option: int = field(INT)
    answers_fed: int = field(INT)
    is_tried: bool = field(FLAG)
    luck_at: int = field(LONG)  # what takes the place of luck once the option is taken, or 0
    has_met_a_question: bool = field(FLAG)
    owner_at: int = field(LONG)  # for the player that has put in a stand-in of its own


@kernel
def lookahead_of(view: View) -> Lookahead:
    return record_at(Lookahead, state_of(view).lookahead_at)


@kernel
def scratch_of(lookahead: Lookahead) -> View:
    return record_at(State, lookahead.scratch_at).seen


@subroutine
def copy_position(view: View, target: int, source: int) -> None:
    """From the address of one `me` to that of another. Piles are mostly empty room, which is left out."""
    copy_bytes(target, source, 8 * (view.first_pile - ME))
    cells = record_at(View, source - 8 * ME).own
    for pile in range(view.first_pile, view.end, FIRST + view.room):
        at = 8 * (pile - ME)
        copy_bytes(target + at, source + at, 8 * (FIRST + cells[pile - OWN + LENGTH]))


@kernel
def position_of(view: View) -> int:
    return address_of(view) + 8 * ME


@subroutine
def imagine(view: View, luck: int) -> View:
    """The position as it might be, for all that the deciding seat knows. The tries that follow begin from it."""
    imagined = record_at(State, lookahead_of(view).imagined_at)
    copy_position(view, position_of(imagined.seen), position_of(view))
    imagined.seen.chosen, imagined.seen.answer_count = view.chosen, 0
    redeal(imagined, view.me, luck)
    return imagined.seen


@kernel
def scripted_answer(lookahead: Lookahead) -> int:
    """The answers so far and then the option, or NO_ANSWER after that."""
    view, scratch = record_at(State, lookahead.state_at).seen, record_at(State, lookahead.scratch_at)
    while lookahead.answers_fed < view.answer_count:
        answer = view.answers[lookahead.answers_fed]
        lookahead.answers_fed += 1
        if answer >= 0:
            return answer
        redeal(scratch, (-1 - answer & 15) - 1, -1 - answer >> 4)
    if lookahead.is_tried:
        lookahead.has_met_a_question = True
        return NO_ANSWER
    imagined = record_at(State, lookahead.imagined_at).seen
    copy_position(view, position_of(scratch.seen), position_of(imagined))
    lookahead.is_tried, scratch.seen.chosen, scratch.seen.luck_at = True, imagined.chosen, lookahead.luck_at
    return lookahead.option


def answer_at_random(view_address: int, lookahead_address: int, count: int) -> int:
    lookahead = record_at(Lookahead, lookahead_address)
    answer = scripted_answer(lookahead)
    return below(lookahead.stand_in.stream, count) if answer == NO_ANSWER else answer


def stop_at_question(view_address: int, lookahead_address: int, count: int) -> int:
    answer = scripted_answer(record_at(Lookahead, lookahead_address))
    return STOPPED if answer == NO_ANSWER else answer


def stop_at_luck(view_address: int, stream: int, bound: int) -> int:
    record_at(View, view_address).event[0] = bound
    return STOPPED


@kernel
def prepare_tries(lookahead: Lookahead, stand_in: int, luck_at: int, luck: int) -> None:
    lookahead.stand_in.code[0], lookahead.luck_at = stand_in, luck_at
    open_stream(lookahead.stand_in.stream, luck, 0)


@subroutine
def try_out(view: View, option: int, steps: int) -> int:
    """After `imagine` and `prepare_tries`. It plays so many steps, or with 0 to the end, and gives how that stopped."""
    lookahead = lookahead_of(view)
    scratch = scratch_of(lookahead)
    lookahead.option, lookahead.has_met_a_question = option, False
    if view.is_listing_moves and not lookahead.has_lists_to_change:
        # Nothing has happened in this move yet, so it need not be played again, nor its options listed.
        imagined, row = record_at(State, lookahead.imagined_at).seen, 8 * STORED_CELLS
        copy_position(view, position_of(scratch), position_of(imagined))
        copy_bytes(address_of(scratch.rows), address_of(view.rows) + option * row, row)
        lookahead.answers_fed, lookahead.is_tried = view.answer_count, True
        scratch.moves, scratch.is_forced, scratch.luck_at = scratch.moves - 1, 1, lookahead.luck_at
    else:
        copy_position(view, position_of(scratch), view.before_at)
        lookahead.answers_fed, lookahead.is_tried, scratch.is_forced, scratch.luck_at = 0, False, 0, 0
    return call_strategy(scratch.play_at, address_of(scratch), steps, 0)
