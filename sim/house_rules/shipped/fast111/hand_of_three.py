from typing import Any

from sim.house_rules.fast111 import (
    NOBODY,
    Now,
    Parameter,
    Race,
    When,
    card_gain,
    cards_in,
    choose,
    draw,
    hand_of,
    house_rule,
    offer,
    play_from,
)


@house_rule("fast111", on=[When.SET_UP, When.PLAY_BEGINS], size=Parameter(3, 1, 8, "cards in a hand"))
def hand_of_three(race: Race, now: Now, params: Any) -> None:
    """Each player holds three cards, chooses which to use, and draws another."""
    if now.when == When.SET_UP:
        for seat in range(race.players):
            for _ in range(params.size):
                draw(race, hand_of(seat))
        return
    for card in range(race.rules.kinds):
        if cards_in(race, hand_of(now.car), card):
            offer(race, card, card_gain(race, card))
    card = choose(race, now.car, "takes {card} from its hand")
    if card != NOBODY:
        draw(race, hand_of(now.car))
        play_from(race, hand_of(now.car), card)
