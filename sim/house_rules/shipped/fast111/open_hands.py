from typing import Any

from sim.house_rules.fast111 import (
    TABLE,
    Now,
    Parameter,
    Race,
    When,
    are_partners,
    hand_of,
    house_rule,
    open_hand,
    size_of,
)


@house_rule("fast111", on=When.ROUND_BEGINS, partners_only=Parameter(False, about="whether only partners see a hand"))
def open_hands(race: Race, now: Now, params: Any) -> None:
    """Hands lie face up, for everyone or for partners alone. It needs a rule with hands, such as hand-of-three."""
    for seat in range(race.players):
        if size_of(race, hand_of(seat)) == 0:
            continue
        if not params.partners_only:
            open_hand(race, seat, TABLE)
        for other in range(race.players):
            if are_partners(race, seat, other):
                open_hand(race, seat, other)
