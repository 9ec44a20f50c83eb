"""What `simulate` finds of a series."""

from typing import TypedDict

from sim.results.parts import Ranged


class WinsAfter(TypedDict):
    races: int
    win_rate: float
    low: float
    high: float


class RacesNeeded(TypedDict):
    """For the better player to win three series in four. None is more than were tried."""

    player: str
    among: list[str]
    games: int
    races: int | None
    fewest: int | None  # These two allow for luck.
    most: int | None
    by_races: list[WinsAfter]


class SeatOrder(Ranged):
    """The seat advantage under one order of play."""

    order: str
    games: int
    seats: list[float]  # their shares of the finished series
    par: float


class SeriesFacts(TypedDict):
    races_needed: RacesNeeded | None  # None in a game that has no better player to try
    seats_by: str  # the strategy in every seat of `seat_orders`
    seat_orders: list[SeatOrder]
    settled_early: Ranged
