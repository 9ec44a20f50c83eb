from typing import Any

from sim.house_rules.formula_c import TABLE, Now, Parameter, Race, When, are_partners, house_rule, open_hand


@house_rule("formula-c", on=When.SET_UP, partners_only=Parameter(False, about="whether only partners see a hand"))
def open_hands(race: Race, now: Now, params: Any) -> None:
    """Hands lie face up, for everyone or for partners alone."""
    for seat in range(race.players):
        if not params.partners_only:
            open_hand(race, seat, TABLE)
        for other in range(race.players):
            if are_partners(race, seat, other):
                open_hand(race, seat, other)
