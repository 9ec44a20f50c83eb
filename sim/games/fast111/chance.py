"""The draw pile, for positions: a draw that a file names, and a pile that nobody has seen."""

from sim.engine.director import Chance
from sim.engine.streams import DECK, open_stream
from sim.games.fast111.cards import settle_top_card, turn_up
from sim.games.fast111.state import Event, State
from sim.jit.kernels import kernel


@kernel
def is_scripted(event: int) -> bool:
    return event == Event.DREW


@kernel
def overrule(state: State, event: int, number: int, wanted: int) -> int:
    """Swap the card just drawn for the wanted one, if the pile has it."""
    race = state.race
    for index in range(race.cards_left):
        if state.pile[index] == wanted:
            state.pile[index], state.pile[race.cards_left] = race.card, wanted
            race.discards[race.card] -= 1
            turn_up(race, wanted)
            settle_top_card(state)
            break
    return number


@kernel
def deal_afresh(state: State, viewer: int, luck: int) -> None:
    """The pile is rebuilt from the discards, so nothing of its order is left."""
    race = state.race
    unseen, seen = 0, race.cards_left
    for card in range(race.rules.kinds):
        for _ in range(race.rules.cards[card].count - race.discards[card]):
            state.pile[unseen], unseen = card, unseen + 1
        for _ in range(race.discards[card]):
            state.pile[seen], seen = card, seen + 1
    open_stream(state.deck_stream, luck, DECK)
    settle_top_card(state)


CHANCE = Chance(is_scripted, overrule, deal_afresh)
