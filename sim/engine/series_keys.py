"""The settings of a series, which every game has."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from sim.common.errors import quoted
from sim.common.words import counted, listed
from sim.engine.schema import PLAYERS, Rules, RulesProblem, Section, about, one_of, to_whole, whole
from sim.engine.series import FIXED, GRIDS, MAX_RACES, ORDERS, can_seat

_MOST_POINTS = 1000
ABOUT_RACES = "More than 1 plays a championship of so many races as one game."
ABOUT_POINTS = "Of a championship, by place, as in [9, 6, 4, 3]. With [], a point for each player beaten."
ABOUT_ORDER = f"The order of play from race to race: {listed(ORDERS, 'or')}."
ABOUT_GRID = f"The starts from race to race: {listed(GRIDS, 'or')}."


def _points(value: object) -> list[int]:
    """A list, or a text such as "9,6,4,3" or "9-6-4-3"."""
    if not isinstance(value, list | tuple):
        text = str(value).strip("[]() ")
        given: list[object] = [*re.split(r"\s*[-,+/;\s]\s*", text)] if text else []
    else:
        given = list(value)
    try:
        points = [to_whole(each, 0, _MOST_POINTS) for each in given]
    except ValueError:
        wanted = f"a whole number from 0 to {_MOST_POINTS:,} for each place, as in [9, 6, 4, 3]"
        raise ValueError(f"must give {wanted}, not {quoted(value)}.") from None
    if points != sorted(points, reverse=True):
        raise ValueError("gives a lower place more than a higher one. Begin with the winner's, as in [9, 6, 4, 3].")
    if points[1:] and points[0] == points[-1]:
        raise ValueError("gives every place the same. Give the winner more than the last.")
    return points


Races = Annotated[int, whole(1, MAX_RACES)]
Points = Annotated[list[int], BeforeValidator(_points)]
Order = Annotated[str, one_of(ORDERS)]
Grid = Annotated[str, one_of(GRIDS)]


class SeriesSettings(Section):
    """Of a game that has no board, and so no grid."""

    races: Races = about(1, ABOUT_RACES)
    points: Points = about([], ABOUT_POINTS)
    order: Order = about(FIXED, ABOUT_ORDER)


def check_series(rules: Rules) -> None:
    keys, players, versus = rules.series_keys, rules.players, tuple(PLAYERS.split("."))
    points = getattr(rules.house, keys["points"], ()) if keys else ()
    if points and len(points) != players:
        remedy = "with 0 for one that scores nothing" if len(points) < players else "or set rules.players too"
        message = f"gives points for {counted(len(points), 'place')}, but the game has {counted(players, 'player')}."
        raise RulesProblem(("rules", keys["points"]), f"{message} Give one number a place, {remedy}.", versus=versus)
    if (series := rules.series) is None:
        return
    if rules.is_cooperative:
        message = f"is {series.races}, but a championship needs rivals, and this game has none. Set it to 1."
        raise RulesProblem(("rules", keys["races"]), message, versus=versus)
    if not can_seat(series.order, players, rules.teams):
        possible = listed((order for order in ORDERS if can_seat(order, players, rules.teams)), "or")
        message = f"cannot be {series.order} with these teams, as it would part partners. It can be {possible}."
        raise RulesProblem(("rules", keys["order"]), message, versus=("rules", "teams"))
