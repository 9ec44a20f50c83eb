"""Read a map's symbols from text or from a sheet, remembering where each one stood."""

import logging
from dataclasses import dataclass

from sim.common.errors import InputError, quoted
from sim.rules.sheets import SEPARATORS, Rows, Sheet, Source, check_quotes, split
from sim.rules.text import read_text
from sim.rules.workbooks.reading import is_workbook, workbook_sheet

log = logging.getLogger("insidelane")
Cell = tuple[int, int, str]  # line, column, text
_LOOK_ALIKES = {"·": ".", "•": ".", ",": ".", "l": "|", "I": "|", "!": "|", "¦": "|", "│": "|", "5": "S", "8": "B"}
_LOOK_ALIKES |= {"→": ">", "←": "<", "↑": "^", "↓": "v", "x": "#", "X": "#", "o": ".", "0": ".", "-": "."}


@dataclass(frozen=True)
class Grid:
    source: str
    rows: list[list[Cell]]

    @property
    def text(self) -> str:
        return "".join(" ".join(symbol for _, _, symbol in row) + "\n" for row in self.rows)

    def place(self, row: int, symbol: int) -> str:
        line, column, _ = self.rows[row][symbol]
        return f"{self.source}, line {line}, column {column}"


def _symbol(text: str, symbols: str) -> str | None:
    return next((symbol for symbol in symbols if symbol.lower() == text.lower()), None)


def _mostly_symbols(cells: list[Cell], symbols: str) -> bool:
    return 2 * sum(_symbol(text, symbols) is not None for _, _, text in cells) >= len(cells)


def _without_title(rows: list[list[Cell]], source: str, symbols: str) -> list[list[Cell]]:
    first = next((index for index, row in enumerate(rows) if _mostly_symbols(row, symbols)), 0)
    for row in rows[:first]:
        log.warning("%s, line %d is read as a title, not as part of the map.", source, row[0][0])
    return rows[first:]


def _grid(rows: list[list[Cell]], source: str, symbols: str) -> Grid:
    if not rows:
        raise InputError(f"{source}: the map is empty.")
    for row in rows:
        for index, (line, column, text) in enumerate(row):
            symbol = _symbol(text, symbols)
            if symbol is None:
                alike = _LOOK_ALIKES.get(text, " ")
                hint = f"Did you mean {alike!r}? " if alike in symbols else ""
                fault = f"unknown map symbol {quoted(text)}" if text else "an empty cell inside the map"
                raise InputError(
                    f"{source}, line {line}, column {column}: {fault}. {hint}The symbols are {' '.join(symbols)}"
                )
            row[index] = line, column, symbol
    widths = [len(row) for row in rows]
    usual = max(set(widths), key=lambda width: (widths.count(width), width == widths[0]))
    for row in rows:
        if len(row) != usual:
            raise InputError(
                f"{source}, line {row[0][0]}: this map line has {len(row)} symbols, but others have {usual}."
            )
    return Grid(source, rows)


def grid_from_text(text: str, source: str, symbols: str, first_line: int = 1, titled: bool = False) -> Grid:
    """A whole file is `titled`: it may begin with a heading."""
    lines = text.replace("…", "...").split("\n")  # Word processors join three dots into one sign.
    rows = [
        [(line, column, character) for column, character in enumerate(content, 1) if not character.isspace()]
        for line, content in enumerate(lines, first_line)
    ]
    rows = [row for row in rows if row]
    return _grid(_without_title(rows, source, symbols) if titled else rows, source, symbols)


def _filled_cells(sheet: Sheet, line: int, texts: list[str], symbols: str) -> list[Cell]:
    """A merged symbol fills every cell that it covers."""
    cells = []
    for first, text in enumerate(texts):
        sheet.check_formula((line, first), text)  # Wherever it stands, as it may be meant to give a symbol.
        if _symbol(text, symbols):
            sheet.check_shown((line, first), "this part of the board", "To leave it out, delete it.")
            for column in range(first, sheet.marks.merged.get((line, first), (line, first))[1] + 1):
                if column in sheet.marks.hidden_columns:
                    raise sheet.refusal((line, column), "this column of the board is hidden. Show it, or delete it.")
                cells.append((line, column + 1, text))
        elif text:
            cells.append((line, first + 1, text))
    return cells


def grid_from_sheet(sheet: Sheet, symbols: str) -> Grid:
    """One symbol a cell. Columns with no symbol at all are margins, row numbers or notes."""
    source, filled = sheet.source, [_filled_cells(sheet, line, texts, symbols) for line, texts in sheet.rows]
    filled = _without_title([row for row in filled if row], source, symbols)
    used = {column for row in filled for _, column, text in row if _symbol(text, symbols)}
    seen = {column for row in filled for _, column, _ in row}
    notes = {column for column in seen - used if used and not min(used) < column < max(used)}
    for column in sorted(notes):
        log.warning("%s, column %d holds no map symbol and is read as notes.", source, column)
    columns = sorted(seen - notes)
    if len(columns) * len(filled) > 100_000:
        raise InputError(f"{source}: a map of {len(filled)} by {len(columns)} cells is past every limit.")
    rows = []
    for row in filled:
        texts = {column: text for _, column, text in row if column not in notes}
        if texts:
            rows.append([(row[0][0], column, texts.get(column, "")) for column in columns])
    return _grid(rows, source, symbols)


def read_board(source: Source, symbols: str) -> Grid:
    def is_a_board(rows: Rows) -> bool:
        cells = [(0, 0, text) for _, texts in rows for text in texts if text]
        return bool(cells) and _mostly_symbols(cells, symbols)

    if is_workbook(source):
        return grid_from_sheet(workbook_sheet(source, "board", is_a_board), symbols)
    path, text = source.path, read_text(source.path, encoding=source.encoding)
    separator = max(SEPARATORS, key=text.count)
    if path.suffix.lower() not in (".csv", ".tsv") and separator == "\t":
        separator = ""  # In a text file a tab is a blank like any other.
    lines = [line for line in text.split("\n") if line.strip()]
    if separator and 2 * sum(separator in line for line in lines) > len(lines):
        rows = split(text, separator, path)
        check_quotes(text, separator, rows, path)
        return grid_from_sheet(Sheet(str(path), rows), symbols)
    return grid_from_text(text.replace('"', " "), str(path), symbols, titled=True)
