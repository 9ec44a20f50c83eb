from typing import Any

from sim.house_rules.formula_c import (
    NOBODY,
    Now,
    Race,
    When,
    are_partners,
    declare_draw,
    declare_winner,
    give_place,
    house_rule,
    partner_of,
    place_of,
    say,
)


def total_of(race: Race, car: int) -> tuple[int, int]:
    """The places of its team added up, and their number."""
    total, size = 0, 0
    for other in range(race.players):
        if other == car or are_partners(race, car, other):
            total, size = total + place_of(race, other), size + 1
    return total, size


def mean_of(race: Race, car: int) -> float:
    total, size = total_of(race, car)
    return total / size


@house_rule("formula-c", on=[When.FINISH, When.GAME_ENDS])
def team_places(race: Race, now: Now, params: Any) -> None:
    """Every cart finishes, and partners add up their places. The lowest total wins, and level teams draw. Teams of
    different sizes go by their average.
    """
    has_teams = False
    for car in range(race.players):
        has_teams = has_teams or partner_of(race, car) != NOBODY
    if not has_teams or now.car == NOBODY:
        return
    if now.when == When.FINISH:
        give_place(race, now.car)
        return
    best, lowest = now.car, mean_of(race, now.car)
    for car in range(race.players):
        if mean_of(race, car) < lowest:
            best, lowest = car, mean_of(race, car)
    level = 0  # a bit for each cart whose team has the lowest
    for car in range(race.players):
        level |= int(mean_of(race, car) == lowest) << car
        if partner_of(race, car) == NOBODY or partner_of(race, car) <= car:  # once for each team
            say(race, "the places of the team of {car} add up to {number}", car, total_of(race, car)[0])
    if level == race.teams[best]:
        declare_winner(race, best)
        return
    for car in range(race.players):
        if level >> car & 1:
            declare_draw(race, car)
