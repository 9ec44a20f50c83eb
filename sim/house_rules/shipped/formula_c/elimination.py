from typing import Any

from sim.house_rules.formula_c import NOBODY, TABLE, Now, Race, When, count, house_rule, last, say, set_count, take_out


@house_rule("formula-c", on=When.LAP, counters=["laps led"])
def elimination(race: Race, now: Now, params: Any) -> None:
    """When a lap is first completed, the last cart is out. If two are level in last place, both stay."""
    if now.number > count(race, "laps led", TABLE):
        set_count(race, "laps led", TABLE, now.number)
        if last(race) not in (NOBODY, now.car):
            say(race, "{car} is last as lap {number} is completed", last(race), now.number)
            take_out(race, last(race))
