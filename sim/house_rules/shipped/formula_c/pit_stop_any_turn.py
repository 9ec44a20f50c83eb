from typing import Any

from sim.house_rules.formula_c import Now, Race, When, count, house_rule, is_pit, pit_stop, say, set_count, space_of


@house_rule("formula-c", on=[When.TURN_BEGINS, When.DV_ENDS, When.TURN_ENDS], counters=["in the pits"])
def pit_stop_any_turn(race: Race, now: Now, params: Any) -> None:
    """Another reading: any whole turn spent in the pits is a pit stop, even if the cart drives within them."""
    stayed = now.when == When.TURN_BEGINS or count(race, "in the pits", now.car) > 0
    stayed = stayed and is_pit(race, space_of(race, now.car)) and (now.when != When.DV_ENDS or is_pit(race, now.origin))
    set_count(race, "in the pits", now.car, int(stayed and now.when != When.TURN_ENDS))
    if now.when == When.TURN_ENDS and stayed and race.carts[now.car].pits.size > 0:
        say(race, "{car} has spent the turn in the pits", now.car)
        pit_stop(race, now.car)
