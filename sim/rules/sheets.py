"""A sheet as rows of text, with what the text does not show; and such rows from CSV."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sim.common.errors import InputError

SEPARATORS = ",;\t"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# How a formula's error is written as text, as in a CSV file: #REF!, #NAME?, #BEZUG!, #N/A, Err:502.
_ERROR = re.compile(r"#(N/[ABD]|NV|Н/Д|[^\s#a-z]{3,}[!?])|Err:\d{3}")  # noqa: RUF001
Rows = list[tuple[int, list[str]]]  # each with its line
Position = tuple[int, int]  # a line from 1, and a column from 0


@dataclass
class Marks:
    """What a workbook says of its cells besides their text."""

    errors: set[Position] = field(default_factory=set)
    unworked: set[Position] = field(default_factory=set)  # formulas with no saved value
    struck: set[Position] = field(default_factory=set)
    hidden_lines: set[int] = field(default_factory=set)  # by hand, not by a filter
    hidden_columns: set[int] = field(default_factory=set)
    tells_of_filters: bool = True  # If not, `hidden_lines` has those that a filter hides too.
    # A merged cell's text stands in its first column, on each of its lines. Here are its top line and last column.
    merged: dict[Position, Position] = field(default_factory=dict)


@dataclass
class Sheet:
    source: str  # for messages
    rows: Rows
    marks: Marks = field(default_factory=Marks)
    name: str = ""  # in its workbook
    separator: str = ""  # of a text

    def refusal(self, position: Position, message: str) -> InputError:
        return InputError(f"{self.source}, cell {cell_name(position)}: {message}")

    def check_formula(self, position: Position, text: str) -> None:
        if position in self.marks.unworked:
            raise self.refusal(
                position,
                "the formula has never been worked out. Open the workbook in a spreadsheet, recalculate and save it.",
            )
        if position in self.marks.errors or _ERROR.fullmatch(text):
            raise self.refusal(position, f"the formula shows the error {text}. Mend it, or type the value.")

    def check_shown(self, position: Position, what: str, to_leave_out: str) -> None:
        """Someone who strikes a thing through or hides it may or may not mean to leave it out."""
        if position in self.marks.struck:
            raise self.refusal(position, f"{what} is struck through. {to_leave_out} To keep it, take the line off.")
        if position[0] in self.marks.hidden_lines:
            hint = "" if self.marks.tells_of_filters else " If a filter hides it, save the workbook as .xlsx."
            raise self.refusal(position, f"{what} is in a hidden row. {to_leave_out} To keep it, show the row.{hint}")


class Source(NamedTuple):
    """A sheet as a rules file names it."""

    path: Path
    sheet: str | None = None
    encoding: str | None = None
    text: str | None = None  # in place of a file


class Date(str):
    """A cell that a spreadsheet has made into a date or a time, as it does with 1-2."""


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def cell_name(position: Position) -> str:
    line, column = position
    return f"{_letters(column)}{line}"


def split(text: str, separator: str, path: Path) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: not valid CSV ({error}). Is a quote left open?") from None
    return rows


def check_quotes(text: str, separator: str, rows: Rows, path: Path) -> None:
    """A quote that is left open swallows what follows. Blanks after a closed one do no harm."""
    lines, widest = text.rstrip().split("\n"), max(len(cells) for _, cells in rows)
    for (line, cells), end in zip(rows, [*(line for line, _ in rows[1:]), len(lines) + 1], strict=True):
        if end > line + 1 or (end > len(lines) and len(cells) < widest):
            typed = re.sub(r'" +', '"', "\n".join(lines[line - 1 : end - 1]))
            try:
                list(csv.reader(io.StringIO(typed), delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(f'{path}, line {line}: a quote (") is opened and not closed.') from None
