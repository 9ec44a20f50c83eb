"""Cards and dice, for positions: a draw or roll that a file names, and cards that a seat has not seen."""

from sim.engine.stepping import Chance
from sim.engine.streams import ATTACK_DICE, DECK, MOVEMENT_DIE, open_stream
from sim.games.formula_c.piles import add, pick_up_hand, pull, put_down_hand, take
from sim.games.formula_c.state import Event, State
from sim.house_rules.hooks.chance import with_rules_luck
from sim.house_rules.hooks.shown import keep_common_knowledge, known_copies
from sim.jit.kernels import kernel
from sim.jit.records import clear


@kernel
def is_scripted(event: int) -> bool:
    return event == Event.DREW or event == Event.ROLLED


@kernel
def overrule(state: State, event: int, number: int, sides: int, wanted: int) -> int:
    """Turn the die to the wanted roll, or swap the card just drawn for the wanted one if the pile has it."""
    race = state.seen
    if event == Event.ROLLED:
        race.roll = wanted
        return number
    for index in range(race.cards_left):
        if state.pile[index] == wanted:
            state.pile[index] = number
            take(race.hand, number)
            add(race.hand, wanted)
            return wanted
    return number


@kernel
def open_streams(state: State, luck: int) -> None:
    open_stream(state.deck_stream, luck, DECK)
    open_stream(state.attack_dice, luck, ATTACK_DICE)
    for seat in range(state.seen.players):
        open_stream(state.movement_dice[seat], luck, MOVEMENT_DIE + seat)


@kernel
def redeal(state: State, viewer: int, luck: int) -> None:
    """The cards that the viewer cannot place are gathered and sorted first, so nothing is left of where each lay."""
    race, unseen = state.seen, state.seen.hand  # While the hand is down, its place is free.
    put_down_hand(state)
    clear(unseen)
    for index in range(race.cards_left):
        unseen.count[state.pile[index]] += 1
    race.cards_left = 0
    for card in range(race.rules.kinds):
        for seat in range(race.players):
            held = state.hands[seat].count[card]
            for _ in range(held - known_copies(race, viewer, seat, card, held)):
                take(state.hands[seat], card)
                unseen.count[card] += 1
        for _ in range(unseen.count[card]):
            state.pile[race.cards_left] = card
            race.cards_left += 1
    open_streams(state, luck)
    for seat in range(race.players):
        for _ in range(race.carts[seat].hand_size - state.hands[seat].size):
            add(state.hands[seat], pull(state, 0, seat))
    keep_common_knowledge(race, viewer)
    pick_up_hand(state, race.me)
    race.aim.known = False


CHANCE = with_rules_luck(Chance(redeal, is_scripted, overrule))
