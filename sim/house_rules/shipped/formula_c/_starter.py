from typing import Any

from sim.house_rules.formula_c import Now, Parameter, Race, When, house_rule, lose_turns, say


@house_rule("formula-c", on=When.ATTACK_SETTLED, turns=Parameter(1, 0, 5, "that a miss costs"))
def price_of_a_miss(race: Race, now: Now, params: Any) -> None:
    """An attack that misses costs the attacker a turn."""
    # `on` says when the rule is called, and `now` describes this moment: now.car has attacked now.other.
    if now.number == 0:  # 1 is a hit
        say(race, "{car} bounces off {car}", now.car, now.other)
        lose_turns(race, now.car, params.turns)
