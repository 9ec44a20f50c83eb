"""What joins any designer's game to the core. It is compiled once for them all, and calls each by its address."""

from sim.engine.outcome import set_places, set_results
from sim.engine.referee import DEALT, end_game, referee_of, tell
from sim.engine.streams import DECK, MOVEMENT_DIE, Stream, below, open_stream, scramble
from sim.games.own.cells import ME, MOST_ANSWERS, OVER, OWN, State, View
from sim.games.own.piles import FIRST, GROUP, KIND, KNOWN, LENGTH
from sim.jit.bits import call_strategy
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, copy, copy_bytes, record_at
from sim.jit.translating.workspace import FAULT, SIGNAL

_LUCK_BITS = (1 << 56) - 1
_LEAD_OFFSET = 1 << 38
NO_LEAD = -_LEAD_OFFSET
_SEEN_AT = vars(State)["seen"].offset


@kernel
def unpack(option: int) -> int:
    return option


@kernel
def state_of(view: View) -> State:
    return record_at(State, address_of(view) - _SEEN_AT)


@kernel
def _open_streams(view: View, luck: int) -> None:
    view.dice, view.shuffles = scramble(luck + MOVEMENT_DIE), scramble(luck - DECK)


@kernel
def deal(state: State, luck: int) -> None:
    """The set-up itself is the first step of play, as it may ask questions."""
    view = state.seen
    copy_bytes(address_of(view) + 8 * ME, address_of(state.blank), 8 * len(state.blank))
    _open_streams(view, luck)
    if state.referee.bar.seat:
        copy(view.bar, state.referee.bar)
    tell(state.referee, DEALT, 0, 0, 0)


@kernel
def require_no_fault(view: View, answer: int) -> int:
    if answer == SIGNAL + FAULT:
        view.has_fault = 1
        raise RuntimeError("the game has a slip")
    return answer


@kernel
def play_steps(view: View, steps: int) -> None:
    """With 0, to the end."""
    require_no_fault(view, call_strategy(view.play_at, address_of(view), steps, 0))


@kernel
def lead_of(view: View, seat: int) -> int:
    return require_no_fault(view, call_strategy(view.lead_at, address_of(view), seat, _LEAD_OFFSET)) - _LEAD_OFFSET


@kernel
def lead_or_none(view: View, seat: int) -> int:
    """NO_LEAD where the score cannot be worked out, as may be so in the middle of a move."""
    answer = call_strategy(view.lead_at, address_of(view), seat, _LEAD_OFFSET)
    return NO_LEAD if answer >= SIGNAL else answer - _LEAD_OFFSET


@kernel
def play_game(state: State) -> None:
    view, outcome = state.seen, state.referee.outcome
    play_steps(view, 0)
    if view.stage == OVER:
        set_results(outcome, view.players, view.winners, view.drawn)
        set_places(outcome, view.players, view.points, 1)
        for seat in range(view.players):
            outcome.score[seat] = view.scores[seat]
    end_game(state.referee, view.turn)


def tell_watcher(view_address: int, event: int, number: int) -> int:
    tell(referee_of(record_at(View, view_address)), event, number, 0, 0)
    return 0


@kernel
def _shuffle_cells(state: State, first: int, end: int, mask: int, stream: Stream) -> None:
    """Those listed in a stretch of `unseen`. They are sorted first, so that the result owes nothing to the truth."""
    own, cells = state.seen.own, state.unseen
    values = len(cells) // 2
    for index in range(first, end):
        value, place = own[cells[index]] & mask, index
        while place > first and cells[values + place - 1] > value:
            cells[values + place] = cells[values + place - 1]
            place -= 1
        cells[values + place] = value
    for index in range(first, end):
        other = values + index + below(stream, end - index)
        own[cells[index]] = own[cells[index]] & ~mask | cells[other]
        cells[other] = cells[values + index]


@kernel
def _redeal_cards(state: State, seers: int, stream: Stream) -> None:
    view, cells, count = state.seen, state.unseen, 0
    for pile in range(view.first_pile - OWN, view.end - OWN, FIRST + view.room):
        for at in range(pile + FIRST, pile + FIRST + view.own[pile + LENGTH]):
            if view.own[at] >> KNOWN & seers != seers:
                cells[count] = at
                count += 1
    first = 0
    while first < count:
        group, end = view.own[cells[first]] >> GROUP, first
        for index in range(first, count):
            if view.own[cells[index]] >> GROUP == group:
                cells[end], cells[index] = cells[index], cells[end]
                end += 1
        _shuffle_cells(state, first, end, KIND, stream)
        first = end


@kernel
def _redeal_values(state: State, seers: int, stream: Stream) -> None:
    view, hidden, sides, has_hidden_sides = state.seen, state.hidden, 0, False
    for row in range(0, len(hidden), 4):
        is_a_side = 0 <= hidden[row] + OWN - view.sides_at < view.side_count
        has_hidden_sides |= is_a_side
        if hidden[row + 1] & seers == seers:
            continue
        if is_a_side:
            state.unseen[sides] = hidden[row]
            sides += 1
        else:
            view.own[hidden[row]] = hidden[row + 2] + below(stream, hidden[row + 3] - hidden[row + 2] + 1)
    for undealt in range(view.players, view.side_count if has_hidden_sides else 0):
        state.unseen[sides] = view.sides_at - OWN + undealt
        sides += 1
    _shuffle_cells(state, 0, sides, -1, stream)


@subroutine
def redeal(state: State, viewer: int, luck: int) -> None:
    view, luck = state.seen, luck & _LUCK_BITS
    seers, stream = (1 << view.players) - 1 if viewer < 0 else 1 << viewer, state.redealing
    open_stream(stream, luck, DECK)
    _redeal_cards(state, seers, stream)
    _redeal_values(state, seers, stream)
    _open_streams(view, luck)
    view.chosen &= 0 if viewer < 0 else seers
    if view.answer_count < MOST_ANSWERS:
        view.answers[view.answer_count] = -1 - (luck << 4 | viewer + 1)
        view.answer_count += 1
