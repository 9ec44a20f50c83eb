from typing import Any

from sim.house_rules.fast111 import (
    NOBODY,
    Decision,
    Now,
    Race,
    When,
    car_on,
    count,
    find_symbol,
    house_rule,
    put_on,
    say,
    worth_to,
)


@house_rule("fast111", on=[When.MOVE_ENDS, When.OPTION], symbols={"J": "jump", "L": "landing"})
def shortcut(race: Race, now: Now, params: Any) -> None:
    """A car that ends a move exactly on a jump (J on the map) goes to the next landing (L) ahead, if that is empty."""
    if not count(race, "jump", now.space):
        return
    landing = find_symbol(race, "landing", now.space)
    if landing == NOBODY or car_on(race, landing) != NOBODY:
        return
    if now.when == When.MOVE_ENDS:
        say(race, "{car} takes the shortcut", now.car)
        put_on(race, now.car, landing)
    elif race.decision in (Decision.USE_CARD, Decision.MOVE_LEADER):
        worth_to(race, now.car, race.track.to_go[now.space] - race.track.to_go[landing])
