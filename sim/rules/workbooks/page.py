"""One sheet of a workbook as a library reports it, in terms that all formats share."""

import datetime
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

from sim.common.errors import InputError
from sim.common.limits import MAX_CELLS
from sim.rules.sheets import Date, Marks, Position, Sheet


def as_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return Date(value.date())
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Date(value)
    # A formula may leave 3 as 2.9999999999999996.
    text = f"{float(value):.12g}" if isinstance(value, float | Decimal) else str(value)
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").replace("\u200b", "")).strip()


@dataclass
class Page:
    source: str  # for messages
    texts: dict[Position, str] = field(default_factory=dict)
    marks: Marks = field(default_factory=Marks)
    height: int = 0
    width: int = 0

    def _reach(self, line: int, column: int) -> None:
        self.height, self.width = max(self.height, line), max(self.width, column + 1)
        if self.height * self.width > MAX_CELLS:
            raise InputError(f"{self.source} spans more than {MAX_CELLS:,} cells. Delete what lies far from the rest.")

    def put(self, position: Position, value: object, is_struck: bool) -> None:
        if value is not None and (text := as_text(value)):
            self._reach(*position)
            self.texts[position] = text
            if is_struck:
                self.marks.struck.add(position)

    def put_error(self, position: Position, error: str) -> None:
        self.put(position, error, is_struck=False)
        self.marks.errors.add(position)

    def put_unworked(self, position: Position) -> None:
        self._reach(*position)
        self.marks.unworked.add(position)

    def merge(self, first: Position, last: Position) -> None:
        """Call it once all cells are put. Some programs keep the values that a merged cell covers."""
        (top, left), (bottom, right) = first, last
        if first in self.texts:
            self._reach(bottom, left)
        for line in range(top, min(bottom, self.height) + 1):
            for column in range(left, min(right + 1, self.width)):
                if (line, column) != first:
                    self.texts.pop((line, column), None)
            if first in self.texts:
                self.texts[line, left] = self.texts[first]
                self.marks.merged[line, left] = top, right

    def sheet(self) -> Sheet:
        lines, columns = range(1, self.height + 1), range(self.width)
        rows = [(line, [self.texts.get((line, column), "") for column in columns]) for line in lines]
        return Sheet(self.source, rows, self.marks)
