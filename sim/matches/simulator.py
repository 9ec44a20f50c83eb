"""Play a match's games on the compiled engine."""

import ctypes
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

import numpy as np

from sim.common.cpus import usable_cpus
from sim.common.errors import InputError
from sim.engine.game import Game
from sim.engine.loop import Schedule
from sim.engine.parts import required
from sim.engine.players import MAX_PARTS, Player, params_record
from sim.engine.progress import MARKS
from sim.engine.referee import NOBODY, State
from sim.engine.schema import Rules
from sim.games.registry import game_named, race_of
from sim.house_rules.compiling import compile_house_rules, install_hooks, rule_at_fault
from sim.house_rules.hooks.state import QUESTION
from sim.jit.bits import WATCHER
from sim.jit.records import CountedView, address_of, clear, copy, fill, many, record_at
from sim.jit.specialised import Specialised
from sim.jit.translating.workspace import word_code
from sim.learning.rule_features import seat_questions
from sim.matches.compiling import compile_strategy
from sim.matches.engines import engine_of
from sim.matches.match import Entry, Match
from sim.matches.plain_python import Callback
from sim.matches.player_code import answering, is_compiled_by_us, with_parts
from sim.matches.revision import TIES_BY_LOT
from sim.matches.seating import seatings
from sim.matches.series import Championships, Race
from sim.matches.strategy import Barred
from sim.matches.strategy_errors import explain_failure

log = logging.getLogger("insidelane")
# In seconds of one core. Compiling takes one to seven, or up to fifteen with a learned player, and saves 3 to 14%.
_WORTH_LOOKING_UP, _WORTH_COMPILING, _TIMES_IF_LEARNED = 0.3, 100, 5
Watcher = Callable[[int, int, int, int], None]


def state_for(rules: Rules, for_planners: bool) -> Any:
    """With no players yet."""
    game, rules = game_named(rules.game), rules.one_race
    state = game.state()
    game.build_state(state, rules, for_planners)
    state.referee.players = rules.players
    if game.board and rules.house.start:
        state.starts.given = np.array(rules.by_seat("start"))
    if rules.has_hooks:
        install_hooks(state, game, rules)
    return state


def set_bar(state: Any, player: Player, rules: Rules, barred: Barred | None) -> None:
    clear(player.bar)
    if barred:
        player.bar.seat, player.bar.card = 1, list(rules.cards).index(barred.card) if barred.card else NOBODY
        player.bar.is_inverted = barred.is_inverted
        fill(player.bar.codes, [*map(word_code, barred.choices)])
        fill(player.bar.cells, [state.built.choices[key] if barred.card else 0 for key in barred.choices])


@contextmanager
def listening(watcher: Watcher) -> Iterator[int]:
    """An address at which compiled code can call the watcher. What that raises is raised on leaving."""
    failures: list[BaseException] = []

    def relay(event: int, a: int, b: int, c: int) -> None:
        try:
            if not failures:
                watcher(event, a, b, c)
        except BaseException as failure:  # ctypes would print it and carry on.
            failures.append(failure)

    callback = WATCHER(relay)
    yield ctypes.cast(callback, ctypes.c_void_p).value or 0
    if failures:
        raise failures[0]


def cells_of(game: Game, state: State) -> dict[str, int]:
    """The address of each column of a game's row. An array is by seat, but for the leader and the last at each mark."""
    cells: dict[str, int] = {}
    for path in game.columns:
        owner, _, name = path.rpartition(".")
        record = attrgetter(owner)(state)
        entry = next(each for each in record.layout.fields if each.name == name)
        address = address_of(record) + entry.offset
        suffixes = MARKS if path in ("standings.leader", "standings.last") else range(1, state.referee.players + 1)
        names = [f"{name}_{suffix}" for suffix in suffixes] if entry.shape else [name]
        cells |= {each: address + 4 * index for index, each in enumerate(names)}
    return cells | (game.own_text.cells(state) if game.own_text else {})


class Simulator:
    """A match, compiled. Any number of threads may play it at once, each in a state of its own."""

    def __init__(self, match: Match) -> None:
        self.match, self.setup, self.game = match, match.setup, race_of(match.setup.rules)
        self._players = {}
        for label, strategy in {strategy.label: strategy for strategy in match.lineup}.items():
            if strategy.is_python:
                log.warning("%s is plain Python, so its games take a hundred times as long or more.", label)
            self._players[label] = with_parts(strategy)
            if self.setup.rules.in_force:
                self._players[label][0].code[QUESTION] = answering(strategy)
        compile_house_rules(self.game, self.setup.rules)  # Before the engine, so that a mistake in one is told at once.
        self._engine = engine_of(self.game.key, self.setup.rules.has_hooks)
        self._seatings = seatings(self.setup.labels, self.setup.fixed_seats)
        self._specialised: Specialised | None = None
        self.pace: float | None = None  # seconds a game: the matches of a study can differ a hundredfold
        self.new_state()  # Builds the board's records once, before several threads try to.

    def _seat(self, state: Any, place: int, entry: Entry) -> None:
        rules, strategy, referee = self.setup.rules.one_race, entry.strategy, state.referee
        player = referee.by_lineup[place]
        own, *parts = self._players[strategy.label]
        copy(player, own)
        for index, part in enumerate(parts):
            copy(referee.parts[place * MAX_PARTS + index], part)
        player.parts_at, player.part_count = address_of(referee.parts[place * MAX_PARTS]), len(parts)
        player.params.table, player.entrant = entry.prepared, self.setup.names.index(strategy.label)
        cards = list(rules.cards)
        player.opening_card = NOBODY if strategy.opening_card is None else cards.index(strategy.opening_card)
        set_bar(state, player, rules, strategy.barred)
        referee.player_in[place] = place
        if strategy.install:
            state.networks[place] = strategy.install(rules, state, player, strategy)
        elif strategy.weights:
            state.networks[place] = net = strategy.weights[0].network_for(rules)
            if self.setup.revision >= TIES_BY_LOT:
                net.draws_lots, net.seat_questions = True, seat_questions(rules)
            player.network = address_of(net)
        if strategy.is_python:
            state.callbacks[place] = Callback(strategy, rules, state, player)

    def new_state(self) -> Any:
        state = state_for(self.setup.rules, any(strategy.plans for strategy in self.match.lineup))
        state.referee.parts = many(Player, self.setup.players * MAX_PARTS)
        state.networks, state.callbacks = {}, {}  # Compiled code has only their addresses, so they are kept here.
        for place, entry in enumerate(self.match.entries):
            self._seat(state, place, entry)
        return state

    def specialised(self) -> Specialised:
        """Once its code is ready, `play` uses that for all games that it is given no state for."""
        if self._specialised is None:
            state, strategy = self.new_state(), self.match.lineup[0]
            players = state.referee.by_lineup[: self.setup.players]
            is_alone = len({code for player in players for code in player.code if code}) == 1
            inlined = compile_strategy(strategy) if is_alone and is_compiled_by_us(strategy) else None
            self._specialised = Specialised(self._engine, [state, Schedule(), *players], inlined, "code")
        return self._specialised

    def expect(self, seconds: float) -> None:
        """Say how much playing is still to come, which may be worth a specialised engine."""
        if seconds > _WORTH_COMPILING * (_TIMES_IF_LEARNED if self.match.lineup[0].weights else 1):
            self.specialised().begin()
        if seconds > _WORTH_LOOKING_UP or self._specialised:
            self.specialised().collect(wait=usable_cpus() == 1)

    def series(self, first: int, end: int) -> tuple[Championships, list[Race]]:
        """Played to the end, and each of their races, which `play` can play again."""
        series, state = Championships(self.setup, first, end), self.new_state()
        return series, list(series.races(lambda race: self.play(first, end, state, race=race)))

    def play(
        self, first: int, end: int, state: Any = None, play_on: bool = False, race: Race | None = None
    ) -> dict[str, np.ndarray]:
        """The outcome columns of games `first` to `end` - 1. With `play_on`, from the state's position.

        A state holds one race. So of a series it plays in that only the `race`, or else the first.
        """
        if state is not None:
            return self._play(first, end, state, play_on, race)
        state, specialised = self.new_state(), self._specialised.address if self._specialised else 0
        if not self.setup.rules.series:
            return self._play(first, end, state, play_on, race, specialised)
        series = Championships(self.setup, first, end)
        for _ in series.races(lambda race: self._play(first, end, state, False, race, specialised)):
            pass  # To keep the races would take memory for each.
        return series.columns()

    def _play(
        self, first: int, end: int, state: Any, play_on: bool, race: Race | None, specialised: int = 0
    ) -> dict[str, np.ndarray]:
        players, cells = self.setup.players, cells_of(self.game, state)
        if state.referee.surveying:
            for side in ("seen", "chances"):
                for counter in range(len(required(self.game.events).counters)):
                    row = address_of(getattr(state.referee.counters, side)[counter])
                    cells |= {f"{side}_{counter}_{seat + 1}": row + 4 * seat for seat in range(players)}
            for rule in range(len(self.setup.rules.in_force)):
                cells[f"acted_{rule}"] = address_of(state.hooks.status.turns_acted) + 4 * rule
        if play_on:  # The state may be a copy, whose addresses are still those of the original.
            referee = state.referee
            fill(referee.player_at, [address_of(referee.by_lineup[place]) for place in referee.player_in[:players]])
        schedule = Schedule()
        schedule.specialised = specialised
        schedule.seed, schedule.game, schedule.end = self.setup.seed, first, end
        schedule.seatings, schedule.shuffled = np.array(self._seatings[0]), self._seatings[1]
        schedule.play_on, schedule.columns = play_on, np.array(list(cells.values())) - address_of(state)
        schedule.rows = rows = np.empty((len(cells), end - first), np.int32)
        if race:
            schedule.seed, schedule.places = race.seed, race.of(race.places, first, end)
        if race and race.starts is not None:
            state.starts.given, schedule.starts = np.zeros(players), race.of(race.starts, first, end)
            schedule.starts_at = address_of(state.starts.given)
        try:
            self._engine.call(address_of(state), address_of(schedule))
        except Exception as error:  # The engine raises nothing of its own.
            where = f"race {race.number} of game {schedule.game} of seed {self.setup.seed}" if race else ""
            raise self.blame(state, error, schedule.game, where) from error
        return {"game": np.arange(first, end), **dict(zip(cells, rows, strict=True))}

    def watch(
        self, game: int, state: State, watcher: Watcher, play_on: bool = False, race: Race | None = None
    ) -> dict[str, int]:
        """Play one game, telling the watcher of every event, and return its row."""
        with listening(watcher) as address:
            state.referee.watcher = address
            try:
                columns = self.play(game, game + 1, state, play_on, race)
            finally:
                state.referee.watcher = 0
        return {name: int(values[0]) for name, values in columns.items()}

    def blame(self, state: Any, error: Exception, game: int, where: str = "") -> InputError:
        where, own = where or f"game {game} of seed {self.setup.seed}", self.game.own_text
        if fault := own.fault(state, where) if own else rule_at_fault(state, self.setup.rules, error, where):
            return fault
        view, place = CountedView(state.seen), state.referee.player_in[state.seen.me]
        strategy = self.match.lineup[place]
        params = record_at(params_record(tuple(strategy.parameters)), address_of(state.referee.by_lineup[place].params))

        def rerun() -> object:
            if strategy.is_python:
                raise error
            if strategy.picks:
                return strategy.function(view, params)
            return [
                strategy.function(view, self.game.unpack(each), params) for each in view.options[: view.option_count]
            ]

        if strategy.is_python:
            failure = state.callbacks[place].failure
            if not isinstance(failure, Exception):  # such as Ctrl-C
                raise failure or error
            error = failure
        decision = "of a house rule" if view.decision == QUESTION else self.game.decisions(view.decision).name
        moment = f"It was turn {view.turn}, at the decision {decision}, with {view.option_count} options."
        return explain_failure(strategy, error, game, self.setup.seed, moment, rerun)
