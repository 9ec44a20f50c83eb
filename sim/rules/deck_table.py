"""A deck's sheet as a table: which key each column holds, and the rows under the header, tidied and joined."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, Protocol

from sim.common.errors import InputError, nearest, quoted
from sim.common.limits import MAX_CARD_KINDS
from sim.common.words import key_spelling, listed
from sim.rules.sheets import Date, Position, Rows, Sheet

# Each counts only where the sheet lacks our own name, and the game has the key.
OTHER_NAMES = {
    **dict.fromkeys(["name", "title", "card_name"], "card"),
    **dict.fromkeys(["qty", "quantity", "copies", "num", "#"], "count"),
    "type": "kind",
}
HEADER_WITHIN = 100  # rows
_DASHES = re.compile("[-\u2010-\u2015\u2212\uff0d]+")
_SCIENTIFIC = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]{1,18})?E[-+]?[0-9]{1,2}", re.IGNORECASE)


def spelt(heading: str) -> str:
    return key_spelling(heading).removesuffix(".")


def header_in(rows: Rows, keys: Sequence[str]) -> tuple[tuple[bool, int], int]:
    """How good a header the best row is, and its index. It must name two columns that we know."""

    def merit(cells: list[str]) -> tuple[bool, int]:
        words = set(map(spelt, cells))
        return {"card", "count"} <= words, len({OTHER_NAMES.get(word, word) for word in words}.intersection(keys))

    merits = [(False, 1), *(merit(cells) for _, cells in rows[:HEADER_WITHIN])]
    return max(merits), merits.index(max(merits)) - 1


def read_header(cells: list[str], place: str, keys: Sequence[str]) -> dict[int, str]:
    columns, words = dict[int, str](), [*map(spelt, cells)]
    for column, (cell, word) in enumerate(zip(cells, words, strict=True)):
        key = OTHER_NAMES[word] if word in OTHER_NAMES and OTHER_NAMES[word] not in words else word
        if twin := next((cells[other] for other in columns if columns[other] == key), None):
            if spelt(twin) == word:
                raise InputError(f"{place}: there are two columns called {quoted(cell)}.")
            raise InputError(
                f"{place}: the columns {quoted(twin)} and {quoted(cell)} could both be {key!r}. Call one that."
            )
        if key in keys:
            columns[column] = key
        elif word and (match := nearest(word, keys, cutoff=0.75)):
            raise InputError(
                f"{place}: the column {quoted(cell)} is nearly {match!r}. "
                "Correct it or, if it is not meant as that, call it 'notes'."
            )
    if "card" not in columns.values():
        raise InputError(f"{place}: the header has no column for the cards' names. Call it 'card' or 'name'.")
    return columns


class Columns(Protocol):
    """How to find a deck's header, and which key each of its columns holds."""

    most_kinds: ClassVar[int]

    def header_in(self, rows: Rows) -> tuple[tuple[bool, int], int]: ...
    def no_header(self) -> str: ...
    def read_header(self, sheet: Sheet, start: int, place: str) -> dict[int, str]: ...


@dataclass(frozen=True)
class KnownColumns:
    """Of a racing game."""

    most_kinds: ClassVar[int] = MAX_CARD_KINDS
    keys: Sequence[str]

    def header_in(self, rows: Rows) -> tuple[tuple[bool, int], int]:
        return header_in(rows, self.keys)

    def no_header(self) -> str:
        return f"The columns are {listed(self.keys)}."

    def read_header(self, sheet: Sheet, start: int, place: str) -> dict[int, str]:
        return read_header(sheet.rows[start][1], place, self.keys)


@dataclass
class Row:
    line: int
    cells: list[str]
    values: dict[str, str]  # the filled cells, by key
    positions: list[Position]  # of every cell under a key, filled or not
    follows_a_gap: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def first_column(self) -> int:
        return next((column for column, cell in enumerate(self.cells) if cell), 0)


def _tidied(key: str, cell: str) -> str:
    if key == "card":
        return cell
    cell = unicodedata.normalize("NFKC", cell)  # as a Japanese keyboard's digits
    if _DASHES.fullmatch(cell):
        return "0" if key == "count" else ""
    if _SCIENTIFIC.fullmatch(cell) and (number := Decimal(cell.replace(",", "."))) == int(number):
        return str(int(number))
    return re.sub(r"(?i)^[x×] ?(?=\d)|(?<=\d) ?[x×]$", "", cell) if key == "count" else cell


def _values(sheet: Sheet, line: int, cells: list[str], columns: dict[int, str]) -> dict[str, str]:
    values = {}
    for column, key in columns.items():
        cell = cells[column] if column < len(cells) else ""
        if isinstance(cell, Date):
            raise sheet.refusal(
                (line, column),
                f"the {key} has become the date or time {cell}. "
                "Give the cell the format Text or Number, and type it again.",
            )
        if value := _tidied(key, cell):
            values[key] = value
    return values


def _top_line(sheet: Sheet, position: Position) -> int:
    return sheet.marks.merged.get(position, position)[0]


def _join(sheet: Sheet, row: Row, below: Row, columns: dict[int, str]) -> None:
    """Add to a card a further line that its name is merged over."""
    for column, key in columns.items():
        if key not in below.values or _top_line(sheet, (below.line, column)) < below.line:
            continue
        # Where a line may stand for a copy, a value that is typed again may mean a second copy.
        may_be_a_copy = key == "count" or "count" not in columns.values()
        if key in row.values and (may_be_a_copy or row.values[key].casefold() != below.values[key].casefold()):
            raise sheet.refusal(
                (below.line, column),
                f"{quoted(row.values['card'])} is merged over several rows, so it is one card, but its {key} is given "
                "twice. Empty this cell, or unmerge the name and type it in each row.",
            )
        row.values[key] = below.values[key]
    row.positions += below.positions


def deck_rows(sheet: Sheet, lines: Rows, columns: dict[int, str]) -> list[Row]:
    """Those that are not empty."""
    names = next(column for column, key in columns.items() if key == "card")
    rows, follows_a_gap = list[Row](), False
    for line, cells in lines:
        positions = [(line, column) for column in columns]
        if not any(cells) and sheet.marks.unworked.isdisjoint(positions):
            follows_a_gap = True
            continue
        row = Row(line, cells, _values(sheet, line, cells, columns), positions, follows_a_gap)
        follows_a_gap = False
        if rows and _top_line(sheet, (line, names)) == rows[-1].line:
            _join(sheet, rows[-1], row, columns)
        else:
            rows.append(row)
    return rows
