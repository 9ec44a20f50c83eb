from typing import Any

from sim.house_rules.fast111 import Now, Parameter, Race, When, count, house_rule, say, skid


@house_rule(
    "fast111",
    on=When.MOVE_ENDS,
    symbols={"O": "oil"},
    worth={"oil": -1.5},
    lanes=Parameter(1, 0, 7, "how far it skids"),
)
def oil_slicks(race: Race, now: Now, params: Any) -> None:
    """A car that ends a move on an oil space (O on the map) skids one lane."""
    if count(race, "oil", now.space):
        say(race, "{car} stops on oil", now.car)
        skid(race, now.car, params.lanes)
