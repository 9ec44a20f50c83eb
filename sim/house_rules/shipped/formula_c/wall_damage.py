from typing import Any

from sim.house_rules.formula_c import (
    DISCARDS,
    NOBODY,
    Now,
    Parameter,
    Race,
    When,
    card_named,
    cards_in,
    house_rule,
    in_play,
    move_card,
    say,
)


@house_rule(
    "formula-c",
    on=When.CRASH,
    squares=Parameter(3, 1, 40, "the fewest lost squares that do damage"),
    card=Parameter("upshift", about="the POWERUP that is lost"),
)
def wall_damage(race: Race, now: Now, params: Any) -> None:
    """A cart that loses three or more squares of a DV to a wall discards an Upshift."""
    card = card_named(race, params.card)
    if now.other == NOBODY and now.number >= params.squares and cards_in(race, in_play(now.car), card):
        say(race, "the wall wrecks one {card}", card)
        move_card(race, card, in_play(now.car), DISCARDS)
