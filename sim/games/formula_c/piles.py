"""Moving cards between the draw pile, hands, the table and the discards."""

from sim.engine.bar import other_place
from sim.engine.referee import NOBODY, tell
from sim.engine.streams import below
from sim.games.formula_c.moments import queue_for_rules
from sim.games.formula_c.state import PILE_SLACK, Cards, Cart, Event, Mods, Race, State, pack
from sim.house_rules.hooks.state import When
from sim.jit.bits import count_bits, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import clear, copy


@kernel
def add(cards: Cards, card: int) -> None:
    cards.kinds |= 1 << card
    cards.count[card] += 1
    cards.size += 1


@kernel
def take(cards: Cards, card: int) -> None:
    cards.count[card] -= 1
    cards.kinds ^= (cards.count[card] == 0) << card
    cards.size -= 1


@kernel
def add_mods(total: Mods, mods: Mods, times: int) -> None:
    total.dv += times * mods.dv
    total.roll += times * mods.roll
    total.attack += times * mods.attack
    total.defense += times * mods.defense
    total.brake += times * mods.brake
    total.steer_first += times * mods.steer_first
    total.steer_twice += times * mods.steer_twice
    total.mandatory += times * mods.mandatory


@kernel
def put_in_play(race: Race, cart: Cart, cards: Cards, card: int) -> None:
    add(cards, card)
    add_mods(cart.mods, race.rules.cards[card].mods, 1)


@kernel
def take_out_of_play(race: Race, cart: Cart, cards: Cards, card: int) -> None:
    take(cards, card)
    add_mods(cart.mods, race.rules.cards[card].mods, -1)


@kernel
def lowest_cap(race: Race, kinds: int) -> int:
    """The lowest `max_roll` among some kinds of card."""
    kinds &= race.rules.capping_cards
    cap = race.rules.caps[lowest_bit(kinds)]  # with no jump for none or one
    while rarely(kinds & (kinds - 1) != 0):
        kinds &= kinds - 1
        cap = min(cap, race.rules.caps[lowest_bit(kinds)])
    return cap


@kernel
def pick_up_hand(state: State, seat: int) -> None:
    """Strategies see `race.hand` alone, so it holds the cards of whoever is deciding."""
    state.seen.me = seat
    copy(state.seen.hand, state.hands[seat])


@kernel
def put_down_hand(state: State) -> None:
    copy(state.hands[state.seen.me], state.seen.hand)
    state.seen.carts[state.seen.me].hand_size = state.seen.hand.size


@kernel
def take_from_pile(state: State, index: int) -> int:
    card = state.pile[index]
    state.seen.cards_left -= 1
    state.pile[index] = state.pile[state.seen.cards_left]
    return card


@kernel
def pull(state: State, first: int, seat: int) -> int:
    """A random card of the pile from `first` on, which is the same as the top card of a shuffled pile."""
    bar, end = state.referee.bar, state.seen.cards_left
    index = first + below(state.deck_stream, end - first)
    if rarely(bar.seat == seat + 1) and state.pile[index] == bar.card:
        index = other_place(bar, state.pile, first, end, state.deck_stream, index)
    return take_from_pile(state, index)


@subroutine
def reshuffle(state: State) -> None:
    race = state.seen
    for card in range(race.rules.kinds):
        first, race.cards_left = race.cards_left, race.cards_left + race.discards.count[card]
        for index in range(PILE_SLACK):  # Past the end if need be, as in list_kinds.
            state.pile[first + index] = card
        for index in range(first + PILE_SLACK, race.cards_left):
            state.pile[index] = card
    clear(race.discards)


@kernel
def draw_up_to(state: State, size: int) -> None:
    race = state.seen
    while race.hand.size < size:
        if rarely(race.cards_left == 0):
            reshuffle(state)
            if race.cards_left == 0:
                return
        card = pull(state, 0, race.me)
        add(race.hand, card)
        tell(state.referee, Event.DREW, card, 0, 0)
        queue_for_rules(race, When.CARD_DRAWN, card, NOBODY)


@kernel
def list_kinds(race: Race, listed: int, kinds: int, option: int, step: int) -> int:
    """List `option + kind * step` for each of some kinds of card, and return the new number of options."""
    total = listed + count_bits(kinds)
    while True:
        # In batches, past the end if need be: a loop of the true length is mispredicted.
        for index in range(4):
            race.options[listed + index] = option + lowest_bit(kinds) * step
            kinds &= kinds - 1
        listed += 4
        if not rarely(kinds != 0):
            return total


@kernel
def list_cards(race: Race, listed: int, kinds: int) -> int:
    return list_kinds(race, listed, kinds, pack(0, NOBODY, NOBODY), pack(0, NOBODY, NOBODY))


@kernel
def list_powerups(race: Race, listed: int, kinds: int, card: int, target: int) -> int:
    """List a card together with each POWERUP that it may replace or destroy."""
    return list_kinds(race, listed, kinds, pack(card, target, 0), pack(NOBODY, NOBODY, 0))
