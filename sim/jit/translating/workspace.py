"""The memory that translated code works in, and the few functions that have a translation of their own."""

import ctypes
import hashlib
from typing import Any, NamedTuple, Self

from sim.jit.records import LONG, Array, field, record

MOST_LOOPS = 1_000_000  # rounds of one `while`
MOST_DEPTH = 200  # calls of a function within itself
LIST_CELLS = 1 << 20  # for all the lists that are made in one move
SIGNAL = 1 << 40  # An entry point gives this plus a status in place of its answer.
FAULT = 1
TEXT_VALUES = 64  # the numbers that can go into one text
USERS_LINES = "__lines__"  # A user's text is among its own globals, as that of a stored run has no file.
_ENTRY = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)
_words = {0: ""}


@record
class Workspace:
    """The first cells."""

    error_slot: int = field(LONG)  # where Numba's code, if it is called and raises, describes the error
    next_list: int = field(LONG)  # the address
    lists_end: int = field(LONG)
    depth: int = field(LONG)
    line: int = field(LONG)  # of a fault, in the user's own code
    text: int = field(LONG)  # a fault's message or another text, which Python puts together from `values`
    values: Array = field(LONG, TEXT_VALUES)


ERROR_SLOT, NEXT_LIST, LISTS_END, DEPTH, LINE, TEXT, VALUES = range(7)


class Place(NamedTuple):
    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" + (f":\n    {self.text}" if self.text else "")


def place_in(file: str, line: int, names: dict[str, Any]) -> Place:
    """`names` are the globals of a user's file."""
    return Place(file, line, "".join(names.get(USERS_LINES, [])[line - 1 : line]).strip())


class Slip(Exception):
    """A mistake in the user's code. The message says what to write instead."""

    place: Place | None = None


def place_of(function: Any) -> Place:
    """Of its def, below any decorators."""
    first, lines = function.__code__.co_firstlineno, function.__globals__.get(USERS_LINES, [])
    below = enumerate(lines[first - 1 :], first) if function.__name__ != "<lambda>" else ()
    line = next((number for number, text in below if text.lstrip().startswith("def ")), first)
    return place_in(function.__code__.co_filename, line, function.__globals__)


def blame(function: Any, message: str) -> Slip:
    """For what a user's function gives, once none of its lines is running."""
    slip = Slip(message)
    slip.place = place_of(function)
    return slip


class Signal(Exception):
    """Leaves all functions at once, and is no fault."""

    status = FAULT


class Cells:
    """Whole numbers from an address on. Other attributes must not change while translated code runs."""

    text: object  # see `keep_text`
    shapes: dict[str, Any]  # see stored_values.py

    def __init__(self, address: int = 0) -> None:
        self.address, self._cells = address, ctypes.cast(address, ctypes.POINTER(LONG))

    def __getitem__(self, index: int) -> int:
        return self._cells[index]

    def __setitem__(self, index: int, value: int) -> None:
        self._cells[index] = value

    def like(self, other: Self) -> Self:
        """These cells, in place of those that were named when the code was translated."""
        return self


def address(cells: Cells, index: int = 0) -> int:
    return cells.address + 8 * index


def load(at: int) -> int:
    return LONG.from_address(at).value


def store(at: int, number: int) -> None:
    LONG.from_address(at).value = number


def load_fraction(at: int) -> float:
    return ctypes.c_double.from_address(at).value


def call(cells: Cells, code: int, a: int, b: int, c: int) -> int:
    """An entry point or a strategy, by its address. Its errors and signals pass through."""
    answer = _ENTRY(code)(cells[ERROR_SLOT], a, b, c)
    if not 0 <= answer < SIGNAL:
        passing = Signal()
        passing.status = answer - SIGNAL if answer > 0 else answer
        raise passing
    return answer


def word_code(word: str) -> int:
    """The same in every process, so that code and positions need no list of words."""
    code = int.from_bytes(hashlib.sha256(word.encode(errors="replace")).digest()[:7]) if word else 0
    _words[code] = word
    return code


def word_of(code: int, kind: str = "") -> str:
    """Each text that the code compares a word of some `kind` with is noted, to be checked against the rules."""
    return _words[code]


def expect(kind: str, word: Any) -> None:
    """Notes a text in the same way."""


def as_seat(number: int) -> int:
    """Marks a number, so that options that are made of it are told as seats."""
    return number


def keep_text(cells: Cells, text: object) -> None:
    """For Python to read when it is next called. Translated code keeps only the values that go into the text."""
    cells.text, cells[TEXT] = text, 0
