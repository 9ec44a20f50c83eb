from typing import Any

from sim.house_rules.formula_c import Now, Race, When, agrees, cancel, house_rule


@house_rule("formula-c", on=When.TURN_BEGINS)
def optional_extra_turn(race: Race, now: Now, params: Any) -> None:
    """Another reading: an extra turn may be declined. The built-in players always take it."""
    if now.number == 1 and not agrees(race, now.car, "accepts it", 1):
        cancel(race)
