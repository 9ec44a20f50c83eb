from typing import Any

from sim.house_rules.formula_c import Now, Race, When, change_to, house_rule, offer_cards


@house_rule("formula-c", on=When.DV_BEGINS)
def cards_between_dvs(race: Race, now: Now, params: Any) -> None:
    """Another reading: cards may be played between DVs too, and their modifiers hold for the DVs that are left."""
    if now.dv > 1:
        squares = race.squares
        offer_cards(race)
        change_to(race, now.number + race.squares - squares)
