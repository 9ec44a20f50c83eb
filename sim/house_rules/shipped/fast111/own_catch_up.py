from typing import Any

from sim.house_rules.fast111 import Effect, Now, Parameter, Race, When, change_to, house_rule, last, say


@house_rule("fast111", on=[When.STEPS, When.CARD_PLAYED], steps=Parameter(1, 0, 20, "how much further"))
def own_catch_up(race: Race, now: Now, params: Any) -> None:
    """The last car goes one further on a numbered card, but only when its owner plays it."""
    if race.effect == Effect.AHEAD and now.car == race.me and now.car == last(race):
        if now.when == When.STEPS:
            change_to(race, now.number + params.steps)
        else:
            say(race, "{car} is last, and goes {number} further", now.car, params.steps)
