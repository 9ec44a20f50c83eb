from typing import Any

from sim.house_rules.formula_c import Now, Race, When, change_to, house_rule, roll, squares_for


@house_rule("formula-c", on=When.DV_BEGINS)
def die_per_dv(race: Race, now: Now, params: Any) -> None:
    """The die is rolled again for each DV."""
    if now.dv > 1:
        change_to(race, squares_for(race, roll(race, race.rules.die)))
