from typing import Any

from sim.house_rules.fast111 import Now, Parameter, Race, When, house_rule, is_off, move, row_of, say, space_of


@house_rule("fast111", on=When.MOVE_ENDS, steps=Parameter(2, 0, 10, "how much further"))
def neck_and_neck(race: Race, now: Now, params: Any) -> None:
    """A car that ends a move level with another goes further."""
    # `on` says when the rule is called, and `now` describes this moment: now.car has just moved to now.space.
    if now.by_rule:  # This move came from a rule, such as this one.
        return
    for other in range(race.players):
        if other != now.car and not is_off(race, other) and row_of(space_of(race, other)) == row_of(now.space):
            say(race, "{car} draws level with {car}", now.car, other)
            move(race, now.car, params.steps)
            return
