"""The points tables of many series at once. A player is known by its seat in the first race."""

import math
from collections.abc import Sequence

import numpy as np

from sim.common.limits import MAX_PLAYERS
from sim.engine.outcome import SeatResult
from sim.engine.series import MAX_RACES, Teams

_PARTS = math.lcm(*range(1, MAX_PLAYERS + 1))  # of a point, so that shared points are whole numbers


class Table:
    """Its arrays are by player and then by series."""

    def __init__(self, points: Sequence[int], teams: Teams, count: int) -> None:
        players = len(points)
        self.teams = [list(team) for team in teams] or [[seat] for seat in range(players)]
        self._up_to = _PARTS * np.cumsum([0, *points])  # what the first so many places get together
        self._parts, self._wins = np.zeros((2, players, count), np.int64)
        self._team_of = [next(n for n, team in enumerate(self.teams) if seat in team) for seat in range(players)]
        self.finished = np.ones(count, bool)  # whether every race was

    def add(self, places: np.ndarray, results: np.ndarray) -> None:
        """Level players share the points of the places that they take up. An unfinished race gives none."""
        finished = results[0] != SeatResult.UNFINISHED
        ahead = (places[:, None] > places).sum(axis=1)
        level = (places[:, None] == places).sum(axis=1)
        self._parts += (self._up_to[ahead + level] - self._up_to[ahead]) // level * finished
        self._wins += results == SeatResult.WON
        self.finished &= finished

    @property
    def points(self) -> np.ndarray:
        """Each player's own."""
        return self._parts / _PARTS

    @staticmethod
    def _merit(parts: np.ndarray | int, wins: np.ndarray | int) -> np.ndarray:
        """Points come first, and then races won."""
        return np.asarray(parts * (MAX_RACES + 1) + wins)

    @property
    def team_merits(self) -> np.ndarray:
        """By team: more is better."""
        return np.array([self._merit(self._parts[team].sum(0), self._wins[team].max(0)) for team in self.teams])

    @property
    def merits(self) -> np.ndarray:
        """Of each player's team."""
        return self.team_merits[self._team_of]

    @property
    def places(self) -> np.ndarray:
        """Partners share one, as do those who are level."""
        merits = self.merits
        return 1 + (merits > merits[:, None]).sum(axis=1)

    @property
    def leaders(self) -> np.ndarray:
        """The first seat, from 1, of the team that leads alone; or 0."""
        merits = self.team_merits
        is_alone = (merits == merits.max(axis=0)).sum(axis=0) == 1
        return np.array([team[0] + 1 for team in self.teams])[merits.argmax(axis=0)] * is_alone

    @property
    def results(self) -> np.ndarray:
        """If the series ended now. Those who are level at the top draw."""
        on_top = np.where(self.leaders > 0, SeatResult.WON, SeatResult.DREW)
        return np.where(self.places == 1, on_top, SeatResult.LOST) * self.finished

    def is_settled(self) -> np.ndarray:
        """Whether the leader would still win if it came last in one more race, whoever won that."""
        merits, up_to = self.team_merits, self._up_to
        worst = merits + np.array([self._merit(up_to[-1] - up_to[-1 - len(team)], 0) for team in self.teams])[:, None]
        best = merits + np.array([self._merit(up_to[len(team)], 1) for team in self.teams])[:, None]
        return np.any([worst[n] > np.delete(best, n, axis=0).max(axis=0) for n in range(len(self.teams))], axis=0)
