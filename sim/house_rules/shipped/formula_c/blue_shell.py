from typing import Any

from sim.house_rules.formula_c import Now, Parameter, Race, When, card_named, house_rule, lose_turns, say


@house_rule(
    "formula-c",
    on=When.CARD_PLAYED,
    cards={"blue-shell": {"count": 3, "kind": "whammy", "target": "leader"}},
    worth={"blue-shell": -1},
    turns=Parameter(1, 0, 20, "that the leader loses"),
)
def blue_shell(race: Race, now: Now, params: Any) -> None:
    """A new WHAMMY, blue-shell, which can only hit the leader, who loses a turn."""
    if now.card == card_named(race, "blue-shell"):
        say(race, "{car} is hit, and will sit out {number}", now.car, params.turns)
        lose_turns(race, now.car, params.turns)
