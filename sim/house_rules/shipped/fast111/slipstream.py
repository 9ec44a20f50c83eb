from typing import Any

from sim.house_rules.fast111 import (
    FINISH,
    NOBODY,
    Decision,
    Now,
    Parameter,
    Race,
    When,
    can_move,
    car_on,
    house_rule,
    move,
    say,
    space_ahead,
    worth_to,
)


@house_rule("fast111", on=[When.MOVE_ENDS, Decision.USE_CARD], steps=Parameter(1, 1, 20, "how many more"))
def slipstream(race: Race, now: Now, params: Any) -> None:
    """A car that ends a move right behind another, in its lane, goes on by its steps, usually one, if it can."""
    if (
        now.by_rule
        or now.space in (NOBODY, FINISH)
        or car_on(race, space_ahead(race, now.space, 0)) in (NOBODY, now.car)
    ):
        return
    if now.when == When.OPTION:
        worth_to(race, now.car, params.steps)
    elif can_move(race, now.car, params.steps):
        say(race, "{car} gets a tow", now.car)
        move(race, now.car, params.steps)
