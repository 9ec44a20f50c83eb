from typing import Any

from sim.house_rules.fast111 import Now, Race, When, card_named, house_rule, is_off, say, swap


@house_rule("fast111", on=When.CARD_PLAYED, cards={"swap": {"count": 2, "target": "next-ahead"}}, worth={"swap": -4})
def swap_card(race: Race, now: Now, params: Any) -> None:
    """A new card, swap: change places with the next car ahead."""
    if now.card == card_named(race, "swap") and not is_off(race, race.me):
        say(race, "{car} changes places with {car}", race.me, now.car)
        swap(race, race.me, now.car)
