"""A series: several races of any game, played for points as one game."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_RACES = 50
SERIES_KEYS = "races", "points", "order", "grid"
FIXED, ROTATED, REVERSED, LEADER_FIRST, LEADER_LAST = "fixed", "rotated", "reversed", "leader-first", "leader-last"
BY_STANDINGS = LEADER_FIRST, LEADER_LAST
ORDERS = FIXED, ROTATED, REVERSED, *BY_STANDINGS
DRAWN = "drawn"
GRIDS = DRAWN, *ORDERS
Teams = Sequence[Sequence[int]]  # of seats from 0


class Series(NamedTuple):
    races: int
    points: tuple[int, ...]  # by place
    order: str  # of play
    grid: str


def usual_points(players: int) -> tuple[int, ...]:
    """One for each player beaten."""
    return tuple(reversed(range(players)))


def _keeps_teams(moves: Sequence[int], teams: Teams) -> bool:
    return {frozenset(moves[seat] for seat in team) for team in teams} == set(map(frozenset, teams))


def seat_moves(order: str, players: int, teams: Teams = ()) -> list[int] | None:
    """For each seat, the one whose player takes it in the next race. None if partners would be parted.

    A rotation goes by as few seats as keeps every team together.
    """
    seats = list(range(players))
    if order == ROTATED:
        ways = [seats[shift:] + seats[:shift] for shift in seats[1:]]
    else:
        ways = [seats[::-1] if order == REVERSED else seats]
    return next((moves for moves in ways if _keeps_teams(moves, teams)), None)


def can_seat(order: str, players: int, teams: Teams) -> bool:
    """By the standings, each team takes another's seats, so they must be of one size."""
    return len(set(map(len, teams))) < 2 if order in BY_STANDINGS else seat_moves(order, players, teams) is not None


def races_a_rotation(players: int, teams: Teams) -> int | None:
    """After so many races of a rotated series, each team has had every team's seats. None if it never has."""
    moves = seat_moves(ROTATED, players, teams)
    if moves is None or not all(any(seat % moves[0] == 0 for seat in team) for team in teams):
        return None
    return players // moves[0]
