from typing import Any

from sim.house_rules.formula_c import Now, Race, When, card_named, count, house_rule, say, set_count, stop


@house_rule(
    "formula-c",
    on=[When.CARD_PLAYED, When.SPACE_ENTERED],
    cards={"banana": {"count": 4, "kind": "one-shot"}},
    symbols={"N": "peel"},
    worth={"banana": 0.4, "peel": -0.6},
)
def banana(race: Race, now: Now, params: Any) -> None:
    """A new ONE SHOT, banana, which leaves a peel (N) on the cart's square. The next cart to enter it stops."""
    if now.when == When.CARD_PLAYED and now.card == card_named(race, "banana"):
        say(race, "a peel is left at {space}", now.space)
        set_count(race, "peel", now.space, 1)
    elif now.when == When.SPACE_ENTERED and count(race, "peel", now.space):
        say(race, "{car} slips on the peel, and stops", now.car)
        set_count(race, "peel", now.space, 0)
        if now.car == race.me:
            stop(race)
