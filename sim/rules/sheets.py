"""Decks and boards from CSV files, as spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from sim.common.errors import InputError, nearest, quoted
from sim.common.limits import MAX_CARD_KINDS
from sim.rules.maps import Grid, grid_from_sheet, grid_from_text
from sim.rules.text import read_text

log = logging.getLogger("insidelane")
Sheet = list[tuple[int, list[str]]]  # (line, cells)
_SEPARATORS = ",;\t"


def _split(text: str, separator: str, path: Path) -> Sheet:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    sheet, line = [], 1
    try:
        for cells in reader:
            sheet.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: not valid CSV ({error}).") from None
    return sheet


def key_spelling(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def read_board(path: Path, symbols: str) -> Grid:
    text = read_text(path)
    separator = max(_SEPARATORS, key=text.count)
    if path.suffix.lower() not in (".csv", ".tsv") and separator == "\t":
        separator = ""  # In a text file a tab is a blank like any other.
    lines = [line for line in text.split("\n") if line.strip()]
    if separator and 2 * sum(separator in line for line in lines) > len(lines):
        return grid_from_sheet(_split(text, separator, path), str(path), symbols)
    return grid_from_text(text.replace('"', " "), str(path), symbols, titled=True)


def _find_header(text: str, path: Path, keys: Sequence[str]) -> Sheet:
    """The sheet from its header on: the first row that names the most known columns."""
    known = {"card", *keys}
    best: tuple[int, Sheet] = 1, []
    for separator in _SEPARATORS:
        sheet = _split(text, separator, path)
        for index, (_, cells) in enumerate(sheet[:100]):
            matches = len(known.intersection(map(key_spelling, cells)))
            if matches > best[0]:
                best = matches, sheet[index:]
    if not best[1]:
        raise InputError(f"{path}: no header row found. The columns are card, {', '.join(keys)}.")
    return best[1]


def _read_header(cells: list[str], place: str, keys: Sequence[str]) -> dict[int, str]:
    known, columns = ["card", *keys], dict[int, str]()
    for column, cell in enumerate(cells):
        key = key_spelling(cell)
        if key in columns.values():
            raise InputError(f"{place}: there are two columns called {quoted(cell)}.")
        if key in known:
            columns[column] = key
        elif key and (match := nearest(key, known, cutoff=0.75)):
            raise InputError(
                f"{place}: the column {quoted(cell)} is nearly {match!r}. "
                "Correct it or, if it is not meant as that, call it 'notes'."
            )
    for needed in ("card", "count"):
        if needed not in columns.values():
            raise InputError(f"{place}: the header has no {needed!r} column.")
    return columns


def read_deck(path: Path, keys: Sequence[str]) -> dict[str, tuple[str, dict[str, str]]]:
    """Card name -> (its place in the file, its filled cells by key)."""
    (header_line, header), *rows = _find_header(read_text(path), path, keys)
    columns = _read_header(header, f"{path}, line {header_line}", keys)
    cards: dict[str, tuple[str, dict[str, str]]] = {}
    lines: dict[str, int] = {}
    notes: set[int] = set()
    for line, cells in rows:
        place = f"{path}, line {line}"
        if any(cells[len(header) :]):
            raise InputError(f"{place}: there are more cells than the header has columns.")
        notes.update(column for column, cell in enumerate(cells) if cell and column not in columns)
        card = {columns[column]: cell for column, cell in enumerate(cells) if cell and column in columns}
        if not card:
            continue
        name = card.pop("card", "")
        if not name:
            raise InputError(f"{place}: the card has no name.")
        if name.casefold() in lines:
            raise InputError(f"{place}: the card {quoted(name)} is also on line {lines[name.casefold()]}.")
        if "count" not in card:
            raise InputError(f"{place}: the count of {quoted(name)} is empty. Write 0 to leave the card out.")
        cards[name], lines[name.casefold()] = (place, card), line
        if len(cards) > 4 * MAX_CARD_KINDS:  # Rows with a count of 0 do not count towards the limit.
            raise InputError(f"{place}: too many kinds of card; the limit is {MAX_CARD_KINDS}.")
    for column in sorted(notes):
        if key_spelling(header[column]) not in ("note", "notes"):
            log.warning("%s: column %d (%s) is read as notes.", path, column + 1, quoted(header[column]))
    return cards
