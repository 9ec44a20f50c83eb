from typing import Any

from sim.house_rules.fast111 import (
    DISCARDS,
    Decision,
    Effect,
    Now,
    Race,
    When,
    cancel,
    card_named,
    cards_in,
    house_rule,
    in_play,
    move_card,
    say,
    worth_to,
)


@house_rule("fast111", on=[When.CARD_DRAWN, When.CARD_PLAYED, Decision.USE_CARD], cards={"shield": {"count": 3}})
def shield_card(race: Race, now: Now, params: Any) -> None:
    """A new card, shield, which is kept and cancels the next No Gas, Flat or Skid on its holder."""
    if race.effect not in (Effect.RULE, Effect.OFF, Effect.SKID):
        return
    shield = card_named(race, "shield")
    if now.when == When.CARD_DRAWN:
        if now.card == shield:
            say(race, "{car} keeps it", now.car)
            move_card(race, shield, DISCARDS, in_play(now.car))
            cancel(race)
    elif race.effect != Effect.RULE and cards_in(race, in_play(now.car), shield):
        if now.when == When.OPTION:
            worth_to(race, now.car, 1)  # It is spared about three steps, and loses a shield worth about two.
        else:
            say(race, "{car} is saved by its shield", now.car)
            move_card(race, shield, in_play(now.car), DISCARDS)
            cancel(race)
