"""A game that is stepped through from Python."""

import functools
import operator
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import SupportsIndex

from sim.common.display import Shown
from sim.common.errors import InputError, quoted
from sim.common.limits import MAX_SEED
from sim.common.trust import trusting
from sim.engine.referee import NOBODY
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.engine.words import Data
from sim.games.registry import game_keys
from sim.matches.options import Described, Option, described
from sim.positions.files import Situation, read_position, write_position
from sim.positions.stepper import Snapshot, Stepper
from sim.rules.loading import RulesSource, built_in_rules, load_rules


class _Shared:
    """The stepper of all the positions under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.stepper, self.lock = Stepper(rules), threading.Lock()
        self.encoding = self.stepper.game.encoding(self.stepper.views)
        self.standing_at: Snapshot | None = None

    @contextmanager
    def moving(self) -> Iterator[Stepper]:
        """The stepper, to play on. If that raises or is interrupted, it is left standing at no position."""
        with self.lock:
            self.standing_at = None
            yield self.stepper

    def position_after(self, snapshot: Snapshot, *choices: int) -> "Position":
        with self.moving() as stepper:
            return Position(self, stepper.go_on(snapshot, *choices))


_shared = functools.lru_cache(maxsize=16)(_Shared)


class Position(Shown):
    """A game at a decision, or at its end. It never changes: `play` gives the next one. Seats count from 0."""

    __slots__ = ("_count", "_described", "_ended", "_shared", "_snapshot", "is_over", "seat", "turn")

    def __init__(self, shared: _Shared, snapshot: Snapshot) -> None:
        """Of a stepper that has just stopped at the snapshot. Use `new_game` or `load_position`."""
        view, shared.standing_at = shared.stepper.view, snapshot
        self._shared, self._snapshot = shared, snapshot
        self._described: Described | None = None
        self.is_over: bool = not shared.stepper.control.is_paused
        self.seat: int | None = None if self.is_over else view.me
        self.turn: int = view.turn
        self._ended = shared.stepper.results() if self.is_over else None
        self._count: int = 0 if self.is_over else view.option_count

    @property
    def rules(self) -> Rules:
        return self._shared.stepper.rules

    @property
    def results(self) -> tuple[str, ...] | None:
        """By seat: "won", "drew" or "lost". None until the game is over, and if it is unfinished then."""
        return self._ended.results if self._ended else None

    @property
    def places(self) -> tuple[int, ...] | None:
        return self._ended.places if self._ended else None

    @property
    def scores(self) -> tuple[int, ...] | None:
        return self._ended.scores if self._ended else None

    @property
    def winner(self) -> int | None:
        """The seat that won alone."""
        return self._ended.winner if self._ended else None

    @property
    def options(self) -> list[Option]:
        """Two or more, until the game is over."""
        describe = self._describe
        return [Option(index, describe) for index in range(self._count)]

    def _describe(self) -> Described:
        if self._described is None:
            with stepped_to(self) as shared:
                self._described = described(shared.stepper.words)
        return self._described

    def play(self, option: SupportsIndex) -> "Position":
        """The position after one of `options`, or its index. The same option always meets the same luck."""
        index = operator.index(option)
        if isinstance(option, Option) and not option._is_from(self._describe) and option not in self.options:
            raise InputError(f"{option!r} is an option of another position.")
        if not 0 <= index < self._count:
            offer = "The game is over" if self.is_over else f"The options are 0 to {self._count - 1}"
            raise InputError(f"{offer}, so {index} cannot be played.")
        return self._shared.position_after(self._snapshot, index)

    def redeal(self, seed: int) -> "Position":
        """The same to the deciding seat, with all that it cannot see and all luck to come drawn afresh."""
        return self if self.is_over else self._shared.position_after(self._snapshot, -1 - fresh_seed(seed, "redeal"))

    def view(self, seat: int | None = None) -> Data:
        """All that a seat may see, and no more; by default, the deciding seat."""
        if seat is not None and seat not in range(self.rules.players):
            raise InputError(f"The seats are 0 to {self.rules.players - 1}, not {quoted(seat)}.")
        with stepped_to(self) as shared:
            return shared.stepper.views.of(self.seat if seat is None else seat, not self.is_over)

    def save(self, path: str | Path) -> Path:
        """As a position file, which holds what is hidden too."""
        return write_position(self.rules, self._snapshot, os.path.expanduser(path))

    def __reduce__(self) -> tuple[object, ...]:
        return position_at, (self.rules, self._snapshot)

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def __repr__(self) -> str:
        if self.winner is not None:
            now = f"won by seat {self.winner}"
        elif self._ended:
            now = self._ended.in_words([f"seat {seat}" for seat in range(self.rules.players)])
        elif self.is_over:
            now = "unfinished"
        else:
            now = f"seat {self.seat} has {self._count} options ({self.view()['decision']})"
        return f"<Position of {self.rules.name}, turn {self.turn}: {now}>"


@contextmanager
def stepped_to(position: Position) -> Iterator[_Shared]:
    """The shared stepper, standing at the position."""
    shared = position._shared
    with shared.lock:
        if shared.standing_at is not position._snapshot:
            shared.standing_at = None
            shared.stepper.go_on(position._snapshot)
            shared.standing_at = position._snapshot
        yield shared


def position_at(rules: Rules, snapshot: Snapshot) -> Position:
    """Or at the first decision after it."""
    return _shared(rules).position_after(snapshot)


def situation_of(position: Position) -> Situation:
    return Situation(position.rules, position._snapshot, NOBODY if position.seat is None else position.seat)


def new_game(rules: RulesSource, seed: int | None = None, *, trust: bool = False) -> Position:
    """At its first decision. It has the deal and the luck of that seed's first game in `simulate`."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {quoted(seed)}.")
    shared = _shared(built_in_rules(rules) if rules in game_keys() else load_rules(rules, trust=trust))
    with shared.moving() as stepper:
        return Position(shared, stepper.deal(int(seed)))


def load_position(path: str | Path, seed: int = 0, *, trust: bool = False) -> Position:
    """A position file, played on to a decision. `seed` deals the hands that it leaves unknown, and the luck to come."""
    with trusting(trust):
        situation = read_position(os.path.expanduser(path), seed=seed)
    return position_at(situation.rules, situation.snapshot)
