"""The draw pile, for positions: a draw that a file names, and a pile that nobody has seen."""

from sim.engine.stepping import Chance
from sim.engine.streams import DECK, open_stream, swap_in
from sim.games.fast111.cards import shuffle_top_card, turn_up
from sim.games.fast111.state import Event, State
from sim.house_rules.hooks.chance import with_rules_luck
from sim.house_rules.hooks.counts import kept_at
from sim.house_rules.hooks.shown import keep_common_knowledge, known_copies
from sim.house_rules.hooks.state import HAND, IN_PLAY, PLACES, TABLE
from sim.jit.kernels import kernel

EVERY_SEAT = -2  # as a viewer, who sees all hands


@kernel
def is_scripted(event: int) -> bool:
    return event == Event.DREW


@kernel
def overrule(state: State, event: int, number: int, sides: int, wanted: int) -> int:
    """Swap the card just drawn for the wanted one, if the pile has it."""
    race = state.seen
    for index in range(race.cards_left):
        if state.pile[index] == wanted:
            state.pile[index], state.pile[race.cards_left] = race.card, wanted
            race.discards[race.card] -= 1
            turn_up(race, wanted)
            shuffle_top_card(state)
            break
    return number


@kernel
def _kept(state: State, card: int, viewer: int) -> int:
    """The copies that house rules keep where a seat knows them to be."""
    hooks, copies = state.hooks, 0
    for place in range(TABLE, PLACES * (hooks.kinds > 0)):
        held = hooks.counts[kept_at(hooks, place, card)]
        is_hidden = held > 0 and HAND <= place < IN_PLAY and viewer != EVERY_SEAT
        copies += known_copies(state.seen, viewer, place - HAND, card, held) if is_hidden else held
    return copies


@kernel
def _deal_hand(state: State, seat: int, viewer: int, unseen: int) -> int:
    """Replace the cards that the viewer does not know, from the first `unseen` of the pile. Return how many remain."""
    hooks, size = state.hooks, 0
    for card in range(hooks.kinds):
        index = kept_at(hooks, HAND + seat, card)
        known = known_copies(state.seen, viewer, seat, card, hooks.counts[index])
        size, hooks.counts[index] = size + hooks.counts[index] - known, known
    for left in range(unseen, unseen - size, -1):
        swap_in(state.deck_stream, state.pile, left - 1, 0, left)
        hooks.counts[kept_at(hooks, HAND + seat, state.pile[left - 1])] += 1
    return unseen - size


@kernel
def redeal(state: State, viewer: int, luck: int) -> None:
    """The pile is rebuilt from the cards that can be seen, so nothing of its order is left."""
    race, end = state.seen, 0
    open_stream(state.deck_stream, luck, DECK)
    for card in range(race.rules.kinds):
        for _ in range(race.rules.cards[card].count - race.discards[card] - _kept(state, card, viewer)):
            state.pile[end], end = card, end + 1
    for seat in range(race.players):
        if viewer not in (seat, EVERY_SEAT):
            end = _deal_hand(state, seat, viewer, end)
    if viewer != EVERY_SEAT:
        keep_common_knowledge(race, viewer)
    for card in range(race.rules.kinds):
        for _ in range(race.discards[card]):
            state.pile[end], end = card, end + 1
    shuffle_top_card(state)


CHANCE = with_rules_luck(Chance(redeal, is_scripted, overrule))
