from typing import Any

from sim.house_rules.fast111 import (
    NOBODY,
    Effect,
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


def offer_hand(race: Race, seat: int, partner: int) -> None:
    """A player must use a card on their own car in most turns, so the long moves belong with the car that is ahead."""
    for card in every_card(race):
        if cards_in(race, hand_of(seat), card):
            steps = race.rules.cards[card].spaces if kind_of(race, card) == Effect.AHEAD else 0
            is_ahead = race.steps_left[partner] < race.steps_left[seat]
            offer(race, card, steps - 3.5 if is_ahead else -1.0 - steps)


@house_rule("fast111", on=When.TURN_ENDS)
def pass_a_card(race: Race, now: Now, params: Any) -> None:
    """As a turn ends, the player may pass one card face down to a partner, who passes one back. It needs a rule that
    gives hands, such as hand-of-three.
    """
    partner = partner_of(race, now.car)
    if partner == NOBODY or is_out(race, partner) or size_of(race, hand_of(now.car)) == 0:
        return
    offer(race, NOBODY, 0)
    offer_hand(race, now.car, partner)
    card = choose_secretly(race, now.car, "passes {card} to its partner")
    if card != NOBODY:
        move_card(race, card, hand_of(now.car), hand_of(partner))
        show_card(race, card, partner, now.car)
        offer_hand(race, partner, now.car)
        back = choose_secretly(race, partner, "passes {card} back")
        move_card(race, back, hand_of(partner), hand_of(now.car))
        show_card(race, back, now.car, partner)
