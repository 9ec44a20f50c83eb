from typing import Any

from sim.house_rules.formula_c import (
    TABLE,
    Now,
    Race,
    When,
    cards_in,
    choose,
    house_rule,
    in_play,
    move_card,
    offer,
    say,
    size_of,
)


@house_rule("formula-c", on=When.SET_UP)
def powerup_draft(race: Race, now: Now, params: Any) -> None:
    """The opening POWERUPs are picked in turn from a face-up row, the last seat first."""
    say(race, "the opening POWERUPs are laid out in a row")
    for seat in range(race.players):
        for card in range(race.rules.kinds):
            while move_card(race, card, in_play(seat), TABLE):
                pass
    for pick in range(size_of(race, TABLE)):
        seat = race.players - 1 - pick % race.players
        for card in range(race.rules.kinds):
            if cards_in(race, TABLE, card):
                mods = race.rules.cards[card].mods
                steering = mods.steer_first + mods.steer_twice + 0.2 * mods.brake
                offer(race, card, mods.dv + 0.6 * mods.roll + 0.3 * steering + 0.1 * mods.attack + 0.05 * mods.defense)
        move_card(race, choose(race, seat, "picks {card}"), TABLE, in_play(seat))
