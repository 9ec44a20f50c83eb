from typing import Any

from sim.house_rules.fast111 import Now, Race, When, give_place, house_rule


@house_rule("fast111", on=When.FINISH)
def run_to_the_end(race: Race, now: Now, params: Any) -> None:
    """The race goes on until every car has a place. The first one home still wins."""
    give_place(race, now.car)
