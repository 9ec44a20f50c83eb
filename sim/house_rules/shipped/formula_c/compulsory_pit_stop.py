from typing import Any

from sim.house_rules.formula_c import (
    Now,
    Parameter,
    Race,
    When,
    count,
    draw,
    hand_of,
    house_rule,
    must_visit,
    set_count,
)


@house_rule(
    "formula-c",
    on=[When.SET_UP, When.PIT_STOP],
    counters=["has stopped"],
    by_lap=Parameter(0, 0, 99, "the lap that cannot be completed without a stop; 0 for the last"),
    draws=Parameter(2, 0, 9, "cards drawn at a cart's first stop"),
)
def compulsory_pit_stop(race: Race, now: Now, params: Any) -> None:
    """Every cart must make one pit stop, and draws two cards at it."""
    if now.when == When.SET_UP:
        lap = params.by_lap if 0 < params.by_lap < race.rules.laps else race.rules.laps
        for car in range(race.players):
            must_visit(race, car, "pits", lap)
    elif count(race, "has stopped", now.car) == 0:
        set_count(race, "has stopped", now.car, 1)
        for _ in range(params.draws):
            draw(race, hand_of(now.car))
