"""What a game's state is declared with: single values."""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from sim.common.errors import quoted, suggest
from sim.games.own.cards import Card, card_of, kind_of
from sim.games.own.cells import (
    EVERYONE,
    KINDS,
    ME,
    MOST_NUMBER,
    PLAYERS,
    TEAMS,
    GameCells,
    require_playing,
    require_seat,
)
from sim.games.own.settings import Amount, amount_in
from sim.jit.translating.workspace import Slip, as_seat, expect, word_code, word_of

T = TypeVar("T")
NO_OWNER = -1
SEEN_BY = "all", "owner", "team", "others", "nobody"


class Leaf(NamedTuple):
    """One value or pile of a state."""

    path: tuple[Any, ...]  # the field's name, and then a seat, an index or a space for each level
    field: "Field[Any]"
    at: int
    owner: int
    label: str  # as in "life of seat 2"


def seers_of(m: GameCells, seen_by: str, owner: int) -> int:
    """A bit for each seat."""
    if seen_by in ("all", "nobody"):
        return EVERYONE if seen_by == "all" else 0
    if seen_by == "team":
        return m[TEAMS + owner]
    return 1 << owner if seen_by == "owner" else EVERYONE & ~(1 << owner)


def hidden_from(m: GameCells, what: str) -> Slip:
    return Slip(
        f"This reads {what}, which seat {m[ME] + 1} cannot see. A condition, a list of options or a strategy may read "
        "only what its seat sees, such as len(pile) and pile.known(). Only a move itself may look at the rest."
    )


class Field(Generic[T]):
    name = ""
    seen_by = "all"
    at: Any = 0  # its first cell, or an Amount where that follows from the rules
    amounts: tuple[Any, ...] = ()  # all that may be settings
    lengths: tuple[Any, ...] = ()
    is_fixed_size = True

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def _set_seen_by(self, seen_by: str) -> None:
        if seen_by not in SEEN_BY:
            raise Slip(f"seen_by cannot be {quoted(seen_by)}. {suggest(str(seen_by), SEEN_BY)}")
        self.seen_by = seen_by

    @property
    def innermost(self) -> "Field[Any]":
        return self

    def __get__(self, s: Any, owner: type) -> T:
        return self.read(s._m, amount_in(s._m, self.at), NO_OWNER)

    def __set__(self, s: Any, value: Any) -> None:
        require_playing(s._m)
        self.write(s._m, amount_in(s._m, self.at), NO_OWNER, value)

    def size(self, m: GameCells) -> int:
        return 1

    def leaves(self, m: GameCells, leaf: Leaf) -> Iterator[Leaf]:
        yield leaf._replace(field=self)

    def read(self, m: GameCells, at: int, owner: int) -> T:
        if m.is_looking and self.seen_by != "all" and not seers_of(m, self.seen_by, owner) >> m[ME] & 1:
            raise hidden_from(m, m.game.label_at(m, at))
        return self.decoded(m, m[at])

    def write(self, m: GameCells, at: int, owner: int, value: Any) -> None:
        m[at] = self.encoded(m, value)

    def decoded(self, m: GameCells, number: int) -> T:
        raise NotImplementedError

    def encoded(self, m: GameCells, value: Any) -> int:
        raise NotImplementedError

    def first(self, m: GameCells) -> int:
        """What its cell holds before the set-up."""
        return 0

    def bounds(self, m: GameCells) -> tuple[int, int]:
        """Of what its cell may hold."""
        raise NotImplementedError


class Number(Field[int]):
    """A whole number. One that is hidden needs `low` and `high`, within which other seats guess it."""

    def __init__(self, start: Any = None, *, low: Any = None, high: Any = None, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)
        if seen_by != "all" and (low is None or high is None):
            raise Slip("A hidden number needs its low and its high, as in Number(low=1, high=6, seen_by=...).")
        self.low, self.high = -MOST_NUMBER if low is None else low, MOST_NUMBER if high is None else high
        self.start, self.amounts = start, (0 if start is None else start, self.low, self.high)
        if not all(
            isinstance(each, Amount) or (type(each) is int and abs(each) <= MOST_NUMBER) for each in self.amounts
        ):
            raise Slip(f"A Number takes whole numbers or settings, up to {MOST_NUMBER:,}.")

    def decoded(self, m: GameCells, number: int) -> int:
        return number

    def encoded(self, m: GameCells, value: Any) -> int:
        if not amount_in(m, self.low) <= value <= amount_in(m, self.high):
            raise Slip(
                f"{self.name} would become {value:,}, and must be from {amount_in(m, self.low):,} to "
                f"{amount_in(m, self.high):,}. Keep it within that with min() or max(), or widen its low or high."
            )
        if value != int(value):
            raise Slip(f"{self.name} would become {value:g}, and holds whole numbers. Divide with //, or use round().")
        return int(value)

    def first(self, m: GameCells) -> int:
        low, high = self.bounds(m)
        return self.encoded(m, min(max(0, low), high) if self.start is None else amount_in(m, self.start))

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return amount_in(m, self.low), amount_in(m, self.high)


class Count(Number):
    """Something to count for the report, as in busts = Count() and then s.busts += 1. `label` is its title there."""

    def __init__(self, label: str = "") -> None:
        if not isinstance(label, str):
            raise Slip('A Count begins at 0, and takes only a title, as in Count("Cards drawn").')
        super().__init__()
        self.label = label


class Flag(Field[bool]):
    """True or False."""

    def __init__(self, start: bool = False, *, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)
        self.start, self.amounts = start, (start,)

    def decoded(self, m: GameCells, number: int) -> bool:
        return number != 0

    def encoded(self, m: GameCells, value: Any) -> int:
        if value != 0 and value != 1:
            raise Slip(f"{self.name} is True or False, and cannot become {value}. Declare it as a Number.")
        return int(value)

    def first(self, m: GameCells) -> int:
        return self.encoded(m, amount_in(m, self.start))

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return 0, 1


class Word(Field[Any]):
    """One of some words, the first to begin with. None may be among them."""

    def __init__(self, *words: str | None, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)
        if not words or not all(word is None or isinstance(word, str) for word in words):
            raise Slip('A Word takes all that it can be, as in Word("draw", "play") or Word(*SUITS).')
        self.words = tuple(dict.fromkeys(words))
        self.codes = tuple(-1 if word is None else word_code(word) for word in self.words)
        self.indexes = {code: index for index, code in enumerate(self.codes)}

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.word_kind = name

    def decoded(self, m: GameCells, number: int) -> Any:
        if None in self.words and self.codes[number] < 0:
            return None
        return word_of(self.codes[number], self.word_kind)

    def encoded(self, m: GameCells, value: Any) -> int:
        expect(self.word_kind, value)
        index = self.indexes.get(-1 if value is None else word_code(value), -1)
        if index < 0:
            raise Slip(f"{self.name} cannot be {value!r}. {suggest(str(value), map(str, self.words))}")
        return index

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return 0, len(self.words) - 1


class Seat(Field[Any]):
    """A seat, or None, as it is to begin with."""

    def __init__(self, start: int | None = None, *, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)
        self.start = start

    def decoded(self, m: GameCells, number: int) -> int | None:
        return as_seat(number - 1) if number else None

    def encoded(self, m: GameCells, value: Any) -> int:
        return 0 if value is None else require_seat(m, value) + 1

    def first(self, m: GameCells) -> int:
        return self.encoded(m, self.start)

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return 0, m[PLAYERS]


class OneCard(Field[Any]):
    """A note of a card, or None. The card itself stays in its pile."""

    def __init__(self, *, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)

    def decoded(self, m: GameCells, number: int) -> Card | None:
        return card_of(m, number - 1) if number else None

    def encoded(self, m: GameCells, value: Any) -> int:
        return 0 if value is None else kind_of(m, value) + 1

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return 0, m[KINDS]
