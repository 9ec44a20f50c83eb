from typing import Any

from sim.house_rules.formula_c import (
    NOBODY,
    Kind,
    Now,
    Race,
    When,
    cards_in,
    choose_secretly,
    every_card,
    hand_of,
    house_rule,
    is_out,
    kind_of,
    move_card,
    offer,
    partner_of,
    show_card,
    size_of,
)


def worth_of_passing(race: Race, card: int, seat: int, partner: int) -> float:
    """Speed is of most use to the cart that is ahead, and a POWERUP to one that has a place for it."""
    held, cart = race.rules.cards[card], race.carts[partner]
    is_ahead = race.steps_left[partner] < race.steps_left[seat]
    if kind_of(race, card) == Kind.POWERUP and held.mods.dv > 0 and cart.mods.dv < cart.powerup_limit:
        return 2.0
    if kind_of(race, card) == Kind.ONE_SHOT and is_ahead and (held.mods.dv > 0 or held.extra_turn or held.cancel):
        return 1.0
    return -1.0


@house_rule("formula-c", on=When.TURN_ENDS)
def pass_a_card(race: Race, now: Now, params: Any) -> None:
    """As a turn ends, the player may pass one card face down to a partner who is not over the hand limit."""
    partner = partner_of(race, now.car)
    if partner == NOBODY or is_out(race, partner) or size_of(race, hand_of(now.car)) == 0:
        return
    if size_of(race, hand_of(partner)) > race.carts[partner].hand_limit:
        return
    offer(race, NOBODY, 0)
    for card in every_card(race):
        if cards_in(race, hand_of(now.car), card):
            offer(race, card, worth_of_passing(race, card, now.car, partner))
    card = choose_secretly(race, now.car, "passes {card} to its partner")
    if card != NOBODY:
        move_card(race, card, hand_of(now.car), hand_of(partner))
        show_card(race, card, partner, now.car)
