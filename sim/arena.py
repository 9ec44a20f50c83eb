"""Play a job's games on the compiled engine."""

import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sim.blocks import Schedule
from sim.choosers import chooser, params_view
from sim.errors import StrategyError
from sim.games import game_named
from sim.job import Job
from sim.native.bits import WATCHER
from sim.native.compiler import Compiled, compiled
from sim.native.records import address_of, fill, record_at
from sim.referee import MARKS, NOBODY, Driver
from sim.rules.loading import built_in_rules
from sim.seating import seatings
from sim.strategy import Strategy
from sim.strategy_errors import explain_failure

Watcher = Callable[[int, int, int, int], None]


@functools.cache
def _engine(game: str) -> Compiled:
    return compiled(game_named(game).engine, built_in_rules(game).name)


def _cells(section: Any, players: int) -> Iterator[tuple[str, int]]:
    """The name and address of each column that a record of outcomes holds."""
    for field in section.layout.fields:
        address = address_of(section) + field.offset
        if not field.shape:
            yield field.name, address
            continue
        suffixes = MARKS if field.shape == (len(MARKS),) else range(1, players + 1)
        yield from ((f"{field.name}_{suffix}", address + 4 * index) for index, suffix in enumerate(suffixes))


def _prepared(strategy: Strategy, job: Job) -> np.ndarray:
    try:
        return np.asarray(strategy.prepare(job.setup.rules) if strategy.prepare else [], dtype=float)
    except Exception as error:  # It is the user's code, and may raise anything.
        raise StrategyError(f"The strategy {strategy.label} failed to prepare its table: {error!r}.") from error


class Arena:
    """A job, compiled. Any number of threads may play it at once, each at a table of its own."""

    def __init__(self, job: Job) -> None:
        self.job, self.setup, self.game = job, job.setup, job.setup.game
        strategies = dict(zip(self.setup.labels, job.lineup, strict=True))
        self._choosers = {label: self._addresses(strategy) for label, strategy in strategies.items()}
        self._tables = {label: _prepared(strategy, job) for label, strategy in strategies.items()}
        self._engine = _engine(self.game.key)
        self._seatings = seatings(self.setup.labels, self.setup.fixed_seats)
        self.new_table()  # Builds the board's tables once, before threads race to.

    def _addresses(self, strategy: Strategy) -> list[int]:
        own = chooser(strategy).address
        if strategy.decisions >= set(self.game.decisions) or strategy.fallback is None:
            return [own] * len(self.game.decisions)
        others = self._addresses(strategy.fallback)
        return [own if decision in strategy.decisions else others[decision] for decision in self.game.decisions]

    def _brief(self, driver: Driver, strategy: Strategy) -> None:
        fill(driver.choosers, self._choosers[strategy.label])
        fill(driver.params.values, list(strategy.values.values()))
        driver.params.table = self._tables[strategy.label]
        driver.entrant = self.setup.names.index(strategy.label)
        cards = list(self.setup.rules.cards)
        driver.opening_card = NOBODY if strategy.opening_card is None else cards.index(strategy.opening_card)

    def new_table(self) -> Any:
        table = self.game.table()
        self.game.set_table(table, self.setup.rules)
        table.referee.players = self.setup.players
        for place, strategy in enumerate(self.job.lineup):
            table.referee.sitter[place] = place
            self._brief(table.referee.drivers[place], strategy)
        return table

    def play(self, first: int, end: int, table: Any = None, play_on: bool = False) -> dict[str, np.ndarray]:
        """The outcome columns of games `first` to `end` - 1. With `play_on`, from the table's position."""
        table = table or self.new_table()
        players = self.setup.players
        cells = dict([*_cells(table.referee.outcome, players), *_cells(table.extras, players)])
        if table.referee.surveying:
            for counter in ("seen", "chances"):
                for habit in range(len(self.game.habits)):
                    row = address_of(getattr(table.referee.habits, counter)[habit])
                    cells |= {f"{counter}_{habit}_{seat + 1}": row + 4 * seat for seat in range(players)}
        if play_on:  # The table may be a copy, whose addresses are still those of the original.
            referee = table.referee
            fill(referee.driver_at, [address_of(referee.drivers[place]) for place in referee.sitter[:players]])
        schedule = Schedule()
        schedule.seed, schedule.game, schedule.end, schedule.play_on = self.setup.seed, first, end, play_on
        schedule.seatings, schedule.shuffled = np.array(self._seatings[0]), self._seatings[1]
        schedule.columns = np.array(list(cells.values())) - address_of(table)
        schedule.rows = rows = np.empty((len(cells), end - first), np.int32)
        try:
            self._engine.call(address_of(table), address_of(schedule))
        except Exception as error:  # The engine raises nothing of its own.
            raise self._blame(table, error, schedule.game) from error
        return {"game": np.arange(first, end), **dict(zip(cells, rows, strict=True))}

    def watch(self, game: int, table: Any, watcher: Watcher, play_on: bool = False) -> dict[str, int]:
        """Play one game, telling the watcher of every event, and return its row."""
        failures: list[BaseException] = []

        def relay(event: int, a: int, b: int, c: int) -> None:
            try:
                if not failures:
                    watcher(event, a, b, c)
            except BaseException as failure:  # ctypes would print it and carry on.
                failures.append(failure)

        callback = WATCHER(relay)
        table.referee.watcher = ctypes.cast(callback, ctypes.c_void_p).value
        try:
            columns = self.play(game, game + 1, table, play_on)
        finally:
            table.referee.watcher = 0
        if failures:
            raise failures[0]
        return {name: int(values[0]) for name, values in columns.items()}

    def _blame(self, table: Any, error: Exception, game: int) -> StrategyError:
        race, place = table.race, table.referee.sitter[table.race.me]
        strategy = self.job.lineup[place]
        params = record_at(params_view(tuple(strategy.parameters)), address_of(table.referee.drivers[place].params))

        def rerun() -> object:
            if strategy.picks:
                return strategy.function(race, params)
            return [strategy.function(race, self.game.option_at(race, i), params) for i in range(race.option_count)]

        decision = self.game.decisions(race.decision).name
        moment = f"It was turn {race.turn}, at the decision {decision}, with {race.option_count} options."
        return explain_failure(strategy, error, game, self.setup.seed, moment, rerun)
