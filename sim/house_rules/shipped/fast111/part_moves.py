from typing import Any

from sim.house_rules.fast111 import Effect, Now, Race, When, can_move, change_to, house_rule


@house_rule("fast111", on=When.STEPS)
def part_moves(race: Race, now: Now, params: Any) -> None:
    """A car that cannot take all of a card's steps takes as many as it can."""
    steps, way = now.number, -1 if race.effect == Effect.BACK else 1
    while steps > 0 and not can_move(race, now.car, way * steps):
        steps -= 1
    if steps > 0:
        change_to(race, steps)
