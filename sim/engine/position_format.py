"""A game's position files: the keys that give a turn's start, and `so_far`, which tells it in a replay's words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar

import numpy as np
from pydantic import BeforeValidator

from sim.common.errors import quoted, suggest
from sim.engine.outcome import SeatResult
from sim.engine.record_data import copy_of, fields_of
from sim.engine.schema import RulesProblem, Section, to_flag, to_whole
from sim.engine.views import Views
from sim.engine.words import Data, plain_words

Sections = list[tuple[str, Data]]  # each after its heading, such as "[state]"
# The rules give the first, and the engine sets the rest before anything reads them.
_NOT_IN_A_FILE = (
    *("seen.players", "seen.decision", "seen.option_count"),
    *(f"referee.outcome.{name}" for name in ("strategy", "turns", "decisions")),
)


def _to_words(value: object) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return items
    raise ValueError(f"must be a list of texts in quotes, not {quoted(value)}.")


class Turn(Section):
    """The keys of every position file, beside `format` and `rules`."""

    so_far: Annotated[list[str], BeforeValidator(_to_words)] = []  # noqa: RUF012


class _WholeState(Turn):
    state: Data


def _by_path(table: Data, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        yield from _by_path(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


class PositionFormat:
    """Make it from a new state. By default a file has each field that differs from that, and `so_far` only choices."""

    schema: ClassVar[type[Turn]] = _WholeState
    seats_key: ClassVar[str] = ""  # of a section that comes once a seat. Without one, a file has `players`.
    starter: ClassVar[str] = ""  # a commented file
    luck_events: ClassVar[Mapping[int, str]] = {}  # event -> what it is, as in "a draw". If any is here, all must be.
    secret_draw: ClassVar[int | None] = None  # the event of a card that goes into a hand
    steering: ClassVar[str] = ""  # a decision that comes many times in a move, and is often left out

    def __init__(self, views: Views) -> None:
        self.views, self.rules, self.state, self.view = views, views.rules, views.state, views.view
        self.words, self._new = views.words, copy_of(views.state)

    def limits(self) -> dict[str, tuple[int, int]]:
        """By a field's path. Kernels trust their indexes, so a game adds each field of its own that it uses as one."""
        players = self.rules.players
        counts = {each.counted_by: (0, each.room) for each in fields_of(self.state).values() if each.counted_by}
        return counts | {
            "seen.me": (0, players - 1),
            "seen.turn": (0, self.rules.house.max_turns - 1),
            "referee.outcome.result": (0, max(SeatResult)),
            **dict.fromkeys(("referee.outcome.winner", "referee.outcome.place"), (0, players)),
        }

    def _numbers(self, memory: bytearray | None = None) -> dict[str, np.ndarray]:
        fields = fields_of(self.state, memory)
        return {path: each.numbers for path, each in fields.items() if len(each.numbers) and path not in _NOT_IN_A_FILE}

    def at_turn_start(self) -> tuple[Data, Sections]:
        """The keys and the sections of a file, from a state as a turn begins."""
        new, changed = self._numbers(self._new), {}
        for path, numbers in self._numbers().items():
            if len(differing := np.flatnonzero(numbers != new[path])):
                changed[path] = numbers[: differing[-1] + 1].tolist() if len(numbers) > 1 else numbers.item()
        return {"players": self.rules.players}, [("[state]", changed)]

    def _set_field(self, path: str, numbers: np.ndarray, values: Sequence[object]) -> None:
        if len(values) > len(numbers):
            raise ValueError(f"has {len(values)} values, and room for {len(numbers)}.")
        for index, value in enumerate(values):
            if numbers.dtype == bool:
                numbers[index] = to_flag(value)
            elif numbers.dtype.kind != "f":
                held = np.iinfo(numbers.dtype)
                numbers[index] = to_whole(value, *self.limits().get(path, (held.min, held.max)))
            elif isinstance(value, int | float) and abs(value) <= float(np.finfo(numbers.dtype).max):
                numbers[index] = value
            else:
                raise ValueError(f"must be a number, not {quoted(value)}.")

    def set_turn(self, given: Turn, luck: int) -> None:
        """Set the new state as the turn of `view.me` begins."""
        assert isinstance(given, _WholeState)
        known = self._numbers()
        for path, value in _by_path(given.state):
            if path not in known:
                raise RulesProblem(("state", path), f"is not a known key. {suggest(path, known)}")
            try:
                self._set_field(path, known[path], value if isinstance(value, list) else [value])
            except ValueError as error:
                raise RulesProblem(("state", path), str(error)) from None

    def deal(self, given: Turn, so_far: Sequence[str], luck: int) -> set[int]:
        """Then set what depends on how the turn has gone. Return the seats whose hands are dealt by `luck`."""
        return set()

    def as_compared(self, clause: str, seat: int) -> str:
        return re.sub(rf"^(turn \d+ )?seat {seat + 1}:? ", "", plain_words(clause))

    def items_of(self, so_far: Sequence[str], seat: int) -> list[str]:
        """One clause each, so that whole lines can be pasted from a replay."""
        return [item for line in so_far for each in line.split(";") if (item := self.as_compared(each, seat))]

    def as_told(self, option: object) -> str:
        """The clause in which a replay may tell of a choice."""
        return self.words.deed(option)

    def luck_in(self, item: str, event: int) -> int | None:
        """The card or roll that an item gives for one of the `luck_events`."""
        return None

    def why_impossible(self, event: int) -> str:
        """Of luck that was named and did not come."""
        return "That cannot come up."
