"""A state that can be stopped at any decision, and played on from there."""

import ctypes
import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from sim.common.errors import InputError, ReplayMismatch
from sim.common.limits import MAX_PLAYERS
from sim.engine.loop import Schedule
from sim.engine.narrator import Narrator
from sim.engine.players import MAX_DECISIONS
from sim.engine.referee import NOBODY
from sim.engine.results import Results
from sim.engine.schema import Rules
from sim.engine.stepping import MOST_CHOICES, NEVER, StepControl, entries
from sim.games.registry import game_named, game_of
from sim.house_rules.compiling import rule_at_fault
from sim.jit.bits import call_strategy
from sim.jit.compiler import Compiled, compiled
from sim.jit.records import Layout, address_of, fill, int_at
from sim.matches.engines import engine_of
from sim.matches.match import Setup
from sim.matches.simulator import Simulator, Watcher, cells_of, listening, set_bar, state_for
from sim.matches.strategy import Barred

EVERYONE = (1 << MAX_PLAYERS) - 1


class Snapshot(NamedTuple):
    """A point in a game. It holds no addresses, so any stepper with its rules can go on from it."""

    start: bytes  # the state as the turn began
    choices: tuple[int, ...] = ()  # since then; see StepControl
    luck: tuple[int, ...] = ()


def _spans(layout: Layout, at: int = 0) -> Iterator[tuple[int, int]]:
    ends = [each.offset for each in layout.fields[1:]] + [layout.size]
    for each, end in zip(layout.fields, ends, strict=True):
        if each.temporary or each.held != "inline":
            continue
        if isinstance(each.item, Layout) and not each.shape:
            yield from _spans(each.item, at + each.offset)
        else:
            yield at + each.offset, end - each.offset


@functools.cache
def _copied(game: str) -> list[tuple[int, int]]:
    """The offset and size of each stretch of a state that is part of the position."""
    joined: list[tuple[int, int]] = []
    for offset, size in _spans(game_named(game).state.layout):
        if joined and sum(joined[-1]) == offset:
            offset, size = joined[-1][0], joined.pop()[1] + size
        joined.append((offset, size))
    return joined


@functools.cache
def _entries(game: str) -> list[Compiled]:
    described = game_named(game)
    return [compiled(each, "positions", is_strategy=True) for each in entries(described.state, described.chance)]


def require_one_race(rules: Rules, what: str, remedy: str = "Set {key}=1.") -> None:
    if series := rules.series:
        remedy = remedy.format(key=f"rules.{rules.series_keys['races']}")
        raise InputError(f"{what} is of a single race, and these rules make a series of {series.races}. {remedy}")


class Stepper:
    """For one thread at a time. Without a simulator there are no strategies, and every decision pauses the game."""

    def __init__(self, rules: Rules, simulator: Simulator | None = None) -> None:
        require_one_race(rules, "A position")
        self.rules, self.game, self._simulator = rules, game_of(rules), simulator
        self.state = state = simulator.new_state() if simulator else state_for(rules, False)
        if not simulator:
            for player in state.referee.by_lineup:
                player.opening_card = NOBODY
        self.view, self.control = state.seen, StepControl()
        self.views = self.game.views_of(rules, state)
        self.words = self.views.words
        rewind, watch, choose = _entries(rules.game)
        kept = (state.hooks.status, state.hooks.counts) if rules.has_hooks else ()
        self._spans = _copied(rules.game) + [
            (address_of(each) - address_of(state), ctypes.sizeof(each)) for each in kept
        ]
        self._spans += self.game.own_text.spans(state) if self.game.own_text else []
        control, self._size = self.control, sum(size for _, size in self._spans)
        control.state_at, control.spans = address_of(state), np.array(self._spans)
        control.start, control.reached = np.zeros((2, self._size), np.uint8)
        control.choices, control.made = np.zeros((2, MOST_CHOICES), np.int64)
        control.luck, control.watcher = np.zeros(MOST_CHOICES, np.int32), watch.address
        control.scripted_seats, control.pausing_seats, control.hand_over_at = EVERYONE, EVERYONE, NEVER
        fill(control.stand_in.code, [choose.address] * MAX_DECISIONS)
        state.referee.log = address_of(control)
        # Looked up once, as a step from Python costs only a few such look-ups.
        self._start, self._reached = control.start, control.reached
        self._choices, self._made, self._luck = control.choices, control.made, control.luck
        self._engine, self._rewind = engine_of(rules.game, rules.has_hooks).call, rewind.address
        self._one_game, self._blank = self._going_on(0, range(1)), self.copy_state()

    def _going_on(self, seed: int, games: range) -> Schedule:
        schedule = Schedule()
        schedule.seed, schedule.game, schedule.end = seed, games.start, games.stop
        schedule.seatings, schedule.play_on, schedule.rewind = np.arange(self.rules.players), True, self._rewind
        return schedule

    def _play(self, schedule: Schedule) -> None:
        try:
            self._engine(self.control.state_at, address_of(schedule))
        except Exception as error:
            if self.control.is_paused:
                return
            if self.game.own_text and (slip := self.game.own_text.fault(self.state, "this game")):
                raise slip from None
            if self._simulator and self.control.choices_fed == self.control.choice_count:
                raise self._simulator.blame(self.state, error, schedule.game) from error
            if fault := rule_at_fault(self.state, self.rules, error, "this game"):
                raise fault from error
            raise ReplayMismatch("A stored move is not on offer, so the moves belong to another game.") from None

    def _set_script(self, choices: Sequence[int], luck: Sequence[int]) -> None:
        if len(choices) > len(self._choices):
            self.control.choices = np.zeros(2 * len(choices), np.int64)
            self._choices = self.control.choices
        self._choices[: len(choices)], self._luck[: len(luck)] = choices, luck
        self.control.choice_count, self.control.luck_count = len(choices), len(luck)

    def _snapshot_reached(self, start: Snapshot | None) -> Snapshot:
        made = tuple(self._made[: self.control.made_count])
        if start and self.control.turns_begun == 1:
            return Snapshot(start.start, made, start.luck)
        return Snapshot(bytes(self._reached), made)

    def _set_snapshot(self, snapshot: Snapshot, more: tuple[int, ...]) -> None:
        ctypes.memmove(self._start, snapshot.start, self._size)
        self._set_script(snapshot.choices + more, snapshot.luck)

    def go_on(self, snapshot: Snapshot, *more: int) -> Snapshot:
        """Play up to the snapshot, take some more choices, and go on until the game pauses or ends."""
        self._set_snapshot(snapshot, more)
        self._one_game.game = 0
        self._play(self._one_game)
        return self._snapshot_reached(snapshot)

    def seat(self, setup: Setup, labels: Sequence[str]) -> None:
        """Without a simulator: who sits where in a stored game, for its row and for any card fixed into its deal."""
        for player, label in zip(self.state.referee.by_lineup, labels, strict=False):
            entrant = setup.entrants[setup.labels.index(label)]
            card = entrant.opening_card
            set_bar(self.state, player, self.rules, Barred.from_json(entrant.barred))
            player.entrant = setup.names.index(label)
            player.opening_card = NOBODY if card is None else list(self.rules.cards).index(card)

    def deal(self, seed: int, block: int = 0, choices: Sequence[int] = (), after: Snapshot | None = None) -> Snapshot:
        """As `go_on`, from the deal of one of a seed's blocks. `after` is a finished game's state to deal over."""
        schedule = self._going_on(seed, range(block, block + 1))
        schedule.play_on = False
        # A deal clears what a finished game leaves, but not what a paused one does.
        self.rewind(after or self._blank)
        self._set_script(choices, ())
        self._play(schedule)
        return self._snapshot_reached(None)

    def roll_out(self, snapshot: Snapshot, option: int | None, seed: int, games: range) -> np.ndarray:
        """The last turn and then each seat's result, by game. `control.hand_over_at` says when they are handed over."""
        self._set_snapshot(snapshot, () if option is None else (option,))
        self.control.own_choices = len(snapshot.choices)
        schedule, first = self._going_on(seed, games), address_of(self.state.referee.outcome.result)
        columns = [cells_of(self.game, self.state)["turns"], *(first + 4 * seat for seat in range(self.rules.players))]
        schedule.columns = np.array(columns) - address_of(self.state)
        schedule.rows = rows = np.empty((len(columns), len(games)), np.int32)
        self._play(schedule)
        return rows

    def strategy_choice(self) -> int:
        """What the deciding seat's strategy would take, where the game has paused."""
        view, referee = self.view, self.state.referee
        player = referee.by_lineup[referee.player_in[view.me]]
        return call_strategy(player.code[view.decision], address_of(view), address_of(player), view.option_count)

    @contextmanager
    def watched_by(self, watcher: Watcher) -> Iterator[None]:
        with listening(watcher) as address:
            self.control.listener = address
            try:
                yield
            finally:
                self.control.listener = 0

    def copy_state(self) -> Snapshot:
        """Of a state that was set by hand as a turn begins."""
        return Snapshot(b"".join(ctypes.string_at(address_of(self.state) + at, size) for at, size in self._spans))

    def rewind(self, snapshot: Snapshot) -> None:
        """Set the state as the snapshot's turn began."""
        self._set_snapshot(snapshot, ())
        call_strategy(self._rewind, address_of(self.state), address_of(self.control), 0)

    def narrator(self, names: Sequence[str] = (), viewer: int | None = None) -> Narrator:
        return self.game.narrator(self.views, names, viewer)

    def results(self) -> Results | None:
        """None unless the game is finished."""
        return None if self.control.is_paused else self.game.results_of(self.state)

    def row(self) -> dict[str, int]:
        """Of a game that has ended."""
        return {name: int_at(address) for name, address in cells_of(self.game, self.state).items()}
