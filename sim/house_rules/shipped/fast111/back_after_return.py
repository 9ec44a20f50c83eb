from typing import Any

from sim.house_rules.fast111 import Effect, Now, Race, When, can_move, change_to, count, house_rule, set_count


@house_rule("fast111", on=[When.MOVE_ENDS, When.STEPS], counters=["has moved"])
def back_after_return(race: Race, now: Now, params: Any) -> None:
    """Another reading: Back 2 may be used on a car that has left its start and come back to one."""
    if now.when == When.MOVE_ENDS:
        set_count(race, "has moved", now.car, 1)
    elif race.effect == Effect.BACK and now.number == 0 and count(race, "has moved", now.car):
        if can_move(race, now.car, -race.spaces):
            change_to(race, race.spaces)
