"""Play some of a match's series, race by race. Each race is one call of the engine for them all."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sim.engine.game import Columns
from sim.engine.outcome import SeatResult
from sim.engine.parts import required
from sim.engine.series import BY_STANDINGS, DRAWN, LEADER_FIRST, seat_moves
from sim.engine.series_game import HALFWAY_LEADER, SETTLED
from sim.engine.series_table import Table
from sim.engine.streams import fresh_seed, scrambled
from sim.games.registry import race_of
from sim.house_rules.source.needs import PLACING, SHARING, uses
from sim.matches.match import Setup

_NOT_ADDED = "game", "strategy", "start", "winner", "result", "place"
_OF_STANDINGS = "steps_left", "lead_changes", "leader", "last", "worst_deficit"


class Race(NamedTuple):
    """One race of some consecutive series. Its arrays are by seat and then by series."""

    number: int  # from 1
    seed: int
    first: int  # the number of the first series
    players: np.ndarray  # each known by its seat in the first race, from 0
    places: np.ndarray | None  # in the line-up; None in the first race, which is seated as any game is
    starts: np.ndarray | None  # from 1; None where they are dealt as in any game

    def of(self, by_seat: np.ndarray | None, first: int, end: int) -> np.ndarray:
        """One of its arrays, for the engine to play these series."""
        return np.zeros(0) if by_seat is None else by_seat[:, first - self.first : end - self.first].T


Play = Callable[[Race], Columns]


def _by_seat(columns: Columns, name: str, players: int) -> np.ndarray:
    return np.array([columns[f"{name}_{seat + 1}"] for seat in range(players)])


def _taken(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.take_along_axis(values, rows, axis=0)


class Championships:
    """The series `first` to `end` - 1 of a match, as far as they have been played."""

    def __init__(self, setup: Setup, first: int, end: int) -> None:
        self._setup, self._series, self._games = setup, required(setup.rules.series), np.arange(first, end)
        self.table = Table(self._series.points, setup.rules.teams, end - first)
        self.race = Race(1, setup.seed, first, np.indices((setup.players, end - first))[0], None, None)
        self._first_race: Columns = {}
        self._sums: dict[str, np.ndarray] = {}
        self._marks: dict[str, np.ndarray] = {}
        self._starts = np.zeros(0)  # by player, in the latest race
        game = race_of(setup.rules)
        # A race's own places put the winner's partner second wherever its car is, so no scale of points would matter.
        is_placed_by_rules = game.progress and uses(setup.rules, PLACING | SHARING | {"take_out"})
        self._places_by_road = bool(setup.rules.teams and game.progress and not is_placed_by_rules)
        self._not_added = {*_NOT_ADDED, *_OF_STANDINGS, *game.of_one_race, *(each.column for each in game.breakdowns)}

    @property
    def entrants(self) -> np.ndarray:
        """Each player's strategy, once the first race has been played."""
        return _by_seat(self._first_race, "strategy", self._setup.players)

    def races(self, play: Play, count: int | None = None) -> Iterator[Race]:
        """Each, once it has been played and is in the table."""
        for number in range(1, (count or self._series.races) + 1):
            if number > 1:
                self.race = self._next_race()
            self._add(play(self.race))
            yield self.race

    def _add(self, columns: Columns) -> None:
        players, number = self._setup.players, self.race.number
        seats = np.argsort(self.race.players, axis=0)

        def by_player(name: str) -> np.ndarray:
            return _taken(_by_seat(columns, name, players), seats)

        self._first_race = self._first_race or columns
        places = by_player("place")
        if self._places_by_road:
            steps = by_player("steps_left")
            places = (1 + (steps[None] < steps[:, None]).sum(axis=1)) * (places > 0)
        self.table.add(places, by_player("result"))
        if self._series.grid != DRAWN:
            self._starts = by_player("start")
        added = {name: values for name, values in columns.items() if not {name, _stem(name)} & self._not_added}
        for stem in {_stem(name) for name in added}:
            if all(name in added for name in _names(stem, players)):
                added |= dict(zip(_names(stem, players), by_player(stem), strict=True))
        for name, values in added.items():  # Each race uses the same cards again.
            join = np.maximum if name.startswith("needed_") else np.add
            self._sums[name] = join(self._sums.get(name, 0), values)
        if number == self._series.races // 2:
            self._marks[HALFWAY_LEADER] = self.table.leaders
        if number == self._series.races - 1:
            self._marks[SETTLED] = self.table.is_settled()

    def _ranked(self, merits: np.ndarray, way: str, purpose: str) -> np.ndarray:
        """The rows of `merits` in order. Level ones draw lots, which are the same for all of a block."""
        seed = np.uint64(fresh_seed(self._setup.seed, f"{purpose} after race {self.race.number}"))
        blocks = (self._games // self._setup.block_size).astype(np.uint64)
        lots = scrambled(scrambled(scrambled(blocks) + seed) + np.arange(len(merits), dtype=np.uint64)[:, None])
        return np.lexsort((lots, -merits if way == LEADER_FIRST else merits), axis=0)

    def _next_players(self) -> np.ndarray:
        order, rules = self._series.order, self._setup.rules
        if order not in BY_STANDINGS:
            return self.race.players[required(seat_moves(order, rules.players, rules.teams))]
        teams, players = np.array(self.table.teams), np.empty_like(self.race.players)
        for seats, ranked in zip(teams, self._ranked(self.table.team_merits, order, "order"), strict=True):
            players[seats] = teams[ranked].T
        return players

    def _next_starts(self) -> np.ndarray:
        """By player. The starts of the first race are used in them all, and count in the map's order."""
        grid, in_use = self._series.grid, np.sort(self._starts, axis=0)
        if grid in BY_STANDINGS:
            holders = self._ranked(self.table.merits, grid, "grid")
        else:
            holders = np.argsort(self._starts, axis=0)[required(seat_moves(grid, self._setup.players))]
        return _taken(in_use, np.argsort(holders, axis=0))

    def _next_race(self) -> Race:
        setup, number, players = self._setup, self.race.number + 1, self._next_players()
        # The places of one strategy in the line-up are alike, so any way to share them out plays the same.
        places = np.argsort([setup.names.index(label) for label in setup.labels], kind="stable")
        entrants = _taken(self.entrants, players)
        seated = places[np.argsort(np.argsort(entrants, axis=0, kind="stable"), axis=0)]
        starts = None if self._series.grid == DRAWN else _taken(self._next_starts(), players)
        return Race(number, fresh_seed(setup.seed, f"race {number}"), self.race.first, players, seated, starts)

    def columns(self) -> dict[str, np.ndarray]:
        """The rows, once all the races have been played."""
        table, players, results = self.table, self._setup.players, self.table.results
        has_won = results == SeatResult.WON
        whole = {name: values for name, values in self._first_race.items() if _stem(name) in ("strategy", "start")}
        whole["winner"] = (has_won.argmax(axis=0) + 1) * (has_won.sum(axis=0) == 1)
        whole |= self._sums
        for stem, values in (("result", results), ("place", table.places * table.finished)):
            whole |= dict(zip(_names(stem, players), values, strict=True))
        whole |= {name: self._marks[name] for name in (HALFWAY_LEADER, SETTLED)}
        points = dict(zip(_names("points", players), table.points, strict=True))
        return {"game": self._games, **{name: values.astype(np.int32) for name, values in whole.items()}, **points}


def _stem(column: str) -> str:
    """Without the seat or the mark that it ends in."""
    stem, _, last = column.rpartition("_")
    return stem if last.isdigit() else column


def _names(stem: str, players: int) -> list[str]:
    return [f"{stem}_{seat + 1}" for seat in range(players)]
