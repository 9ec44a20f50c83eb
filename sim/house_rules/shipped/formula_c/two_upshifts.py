from typing import Any

from sim.house_rules.formula_c import (
    PILE,
    Decision,
    Now,
    Parameter,
    Race,
    When,
    cancel,
    card_named,
    cards_in,
    house_rule,
    in_play,
    move_card,
    say,
)


@house_rule(
    "formula-c",
    on=[When.SET_UP, Decision.PLACE],
    most=Parameter(2, 0, 50, "copies that a cart may have in play"),
    card=Parameter("upshift", about="the POWERUP that is limited"),
)
def two_upshifts(race: Race, now: Now, params: Any) -> None:
    """Nobody may have more than two Upshifts in play. Any more that are dealt go back into the pile."""
    limited = card_named(race, params.card)
    if now.when == When.OPTION:
        if now.card == limited and cards_in(race, in_play(now.car), limited) >= params.most:
            cancel(race)
        return
    for seat in range(race.players):
        while cards_in(race, in_play(seat), limited) > params.most:
            say(race, "{car} gives back one {card}", seat, limited)
            move_card(race, limited, in_play(seat), PILE)
