from typing import Any

from sim.house_rules.formula_c import Now, Race, When, give_place, house_rule


@house_rule("formula-c", on=When.FINISH)
def run_to_the_end(race: Race, now: Now, params: Any) -> None:
    """The race goes on until every cart has a place. The first one home still wins."""
    give_place(race, now.car)
