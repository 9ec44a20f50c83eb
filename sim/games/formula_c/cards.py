"""Discarding, placing and playing cards."""

from sim.engine.referee import NOBODY, ask, tell
from sim.engine.streams import below
from sim.games.formula_c.counters import note_harmful_card
from sim.games.formula_c.moments import change_in, is_prevented, is_spared, queue_for_rules, spared_cards, struck_out
from sim.games.formula_c.piles import (
    add,
    list_cards,
    list_powerups,
    pick_up_hand,
    put_down_hand,
    put_in_play,
    take,
    take_out_of_play,
)
from sim.games.formula_c.state import PASS, Cards, Decision, Event, Kind, Option, Race, State, pack, unpack
from sim.games.formula_c.visits import note_stop
from sim.house_rules.hooks.moments import call_queued, has_rules
from sim.house_rules.hooks.shown import note_card_used
from sim.house_rules.hooks.state import When
from sim.jit.bits import lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine


@kernel
def choose(state: State, decision: int, count: int) -> Option:
    return unpack(ask(state.referee, state.seen, decision, count - struck_out(state, decision, count)))


@kernel
def choose_card_or_none(state: State, decision: int, kinds: int) -> Option:
    state.seen.options[0] = PASS
    return choose(state, decision, list_cards(state.seen, 1, kinds))


@kernel
def _lay_down(race: Race, card: int) -> None:
    take(race.hand, card)
    note_card_used(race, card)


@kernel
def discard(state: State, card: int) -> None:
    _lay_down(state.seen, card)
    add(state.seen.discards, card)
    tell(state.referee, Event.DISCARDED, card, 0, 0)


@kernel
def discard_from_play(race: Race, seat: int, cards: Cards, card: int) -> None:
    take_out_of_play(race, race.carts[seat], cards, card)
    add(race.discards, card)


@kernel
def place_powerup(state: State) -> bool:
    """Offer to place one, and return whether one was placed."""
    race, cart = state.seen, state.seen.carts[state.seen.me]
    held, count = race.hand.kinds & race.rules.powerup_cards, 1
    if held == 0:
        return False
    race.options[0] = PASS
    if cart.powerups.size < cart.powerup_limit:
        count = list_cards(race, count, held)
    else:
        while held:
            card = lowest_bit(held)
            held &= held - 1
            count = list_powerups(race, count, cart.powerups.kinds & ~(1 << card), card, NOBODY)
    option = choose(state, Decision.PLACE, count)
    if option.acts:
        if option.powerup != NOBODY:
            discard_from_play(race, race.me, cart.powerups, option.powerup)
        _lay_down(race, option.card)
        put_in_play(race, cart, cart.powerups, option.card)
        tell(state.referee, Event.PLACED, option.card, option.powerup, 0)
        queue_for_rules(race, When.POWERUP_PLACED, option.card, option.powerup)
    return option.acts


@kernel
def roll_die(state: State) -> None:
    race = state.seen
    race.roll = 1 + below(state.movement_dice[race.me], race.rules.die)
    tell(state.referee, Event.ROLLED, 0, 0, 0)
    if has_rules(race):
        race.roll += change_in(race, When.ROLLED, NOBODY, race.roll)


@subroutine
def _is_cancelled(state: State, target: int, card: int) -> bool:
    race, player = state.seen, state.seen.me
    put_down_hand(state)
    pick_up_hand(state, target)
    race.threat = card
    answer = choose_card_or_none(state, Decision.CANCEL, race.hand.kinds & race.rules.cancel_cards)
    if answer.acts:
        _lay_down(race, answer.card)
        add(race.discards, answer.card)
    put_down_hand(state)
    pick_up_hand(state, player)
    if answer.acts:
        tell(state.referee, Event.CANCELLED, answer.card, target, 0)
    return answer.acts


@subroutine
def play_harmful_card(state: State, option: Option) -> None:
    race = state.seen
    card, victim = race.rules.cards[option.card], race.carts[option.target]
    if rarely(state.referee.surveying):
        note_harmful_card(state, option.target)
    may_cancel = state.hands[option.target].kinds & race.rules.cancel_cards
    if (may_cancel and _is_cancelled(state, option.target, option.card)) or is_prevented(
        race, option.card, option.target, option.powerup
    ):
        add(race.discards, option.card)
    elif card.kind == Kind.PITS:
        put_in_play(race, victim, victim.pits, option.card)
    else:
        victim.owes += card.lose_turns
        victim.pose ^= 2 * card.spin
        if card.destroy:
            discard_from_play(race, option.target, victim.powerups, option.powerup)
        add(race.discards, option.card)


@subroutine
def play_one_shot(state: State, card: int) -> None:
    race = state.seen
    add(race.discards, card)
    if is_prevented(race, card, race.me, NOBODY):
        return
    put_in_play(race, race.carts[race.me], race.shots, card)
    race.extra_turns += race.rules.cards[card].extra_turn
    if race.rules.cards[card].reroll:
        roll_die(state)


@kernel
def _list_plays(race: Race, held: int) -> int:
    race.options[0] = PASS
    shots, aimed = held & ~race.rules.harmful_cards, held & race.rules.harmful_cards
    count = list_cards(race, 1, shots & ~spared_cards(race, shots))
    while aimed:
        card = lowest_bit(aimed)
        aimed &= aimed - 1
        for opponent in range(race.players - 1):
            target = opponent + (opponent >= race.me)
            if is_spared(race, card, target):
                continue
            if race.rules.destroy_cards >> card & 1:
                count = list_powerups(race, count, race.carts[target].powerups.kinds, card, target)
            else:
                race.options[count] = pack(card, target, NOBODY)
                count += 1
    return count


@kernel
def card_window(state: State, window: int) -> None:
    race = state.seen
    race.window = window
    while not call_queued(race) and race.hand.kinds & race.rules.playable[window]:
        option = choose(state, Decision.PLAY_CARD, _list_plays(race, race.hand.kinds & race.rules.playable[window]))
        if not option.acts:
            return
        _lay_down(race, option.card)
        tell(state.referee, Event.PLAYED, option.card, option.target, option.powerup)
        if option.target == NOBODY:
            play_one_shot(state, option.card)
        else:
            play_harmful_card(state, option)


@kernel
def end_one_shots(race: Race) -> None:
    while race.shots.kinds:
        take_out_of_play(race, race.carts[race.me], race.shots, lowest_bit(race.shots.kinds))


@subroutine
def make_pit_stop(state: State) -> None:
    race, pits = state.seen, state.seen.carts[state.seen.me].pits
    state.extras.pit_stops[race.me] += 1
    race.carts[race.me].best_steps, race.carts[race.me].moves_stuck = race.steps_left[race.me], 0
    while pits.kinds:
        discard_from_play(race, race.me, pits, lowest_bit(pits.kinds))
    note_stop(state)
    tell(state.referee, Event.PIT_STOP, 0, 0, 0)
    queue_for_rules(race, When.PIT_STOP, NOBODY, NOBODY)
