from typing import Any

from sim.house_rules.formula_c import Now, Parameter, Race, When, cancel, house_rule


@house_rule("formula-c", on=When.TARGET, rounds=Parameter(1, 0, 1000, "that the truce lasts"))
def opening_truce(race: Race, now: Now, params: Any) -> None:
    """No harmful card may be played in the first round."""
    if now.round <= params.rounds and now.car != race.me:
        cancel(race)
