"""A deck from a sheet, as designers keep one."""

import logging
import re
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from sim.common.errors import InputError, quoted
from sim.rules.deck_table import OTHER_NAMES, Columns, KnownColumns, Row, deck_rows, spelt
from sim.rules.sheets import SEPARATORS, Position, Sheet, Source, check_quotes, split
from sim.rules.text import read_text
from sim.rules.workbooks.reading import is_workbook, workbook_sheet

log = logging.getLogger("insidelane")
_TOTAL = re.compile(r"(sub|sub-|grand )?(totals?|sum|summe|gesamt|totale|totaal|deck size)( cards)?:?", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,9})([.,]00?)?")
_COMMENT_SIGNS = ("#", "//")
_MOST_DISTINCT = 5  # kinds of card that may well all have different counts


@dataclass
class Layout:
    """Where a deck lies in its file, for a copy to be changed."""

    file: Source
    sheet: Sheet
    header_line: int
    columns: dict[int, str]  # the key of each
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by the card's name
    totals: list[tuple[Row, int, list[str]]] = field(default_factory=list)  # each with its sum, and the cards in that


@dataclass
class Deck:
    """With how it was read, for `check` to show."""

    source: str
    columns: list[tuple[str, str]] = field(default_factory=list)  # each heading, and its key or "notes"
    passed_over: list[tuple[int, str, str]] = field(default_factory=list)  # each line, its text and what it is
    cards: dict[str, dict[str, Any]] = field(default_factory=dict)  # the filled cells, by name and key
    lines: dict[str, int] = field(default_factory=dict)  # by name
    layout: Layout | None = None  # unless the cards are written in a game's own file

    def place(self, line: int) -> str:
        return f"{self.source}, line {line}"


def _sheet_of(source: Source, wanted: Columns) -> Sheet:
    if source.text is None and is_workbook(source):
        return workbook_sheet(source, "deck", lambda rows: wanted.header_in(rows)[1] >= 0)
    text = source.text or read_text(source.path, encoding=source.encoding)
    readings = {separator: split(text, separator, source.path) for separator in SEPARATORS}
    separator = max(readings, key=lambda each: wanted.header_in(readings[each])[0])
    if readings[separator]:
        check_quotes(text, separator, readings[separator], source.path)
    return Sheet(str(source.path), readings[separator], separator=separator)


def _count_in(text: str) -> int | None:
    digits = _NUMBER.fullmatch(text)
    return int(digits[1]) if digits else None


class _Reader:
    def __init__(self, deck: Deck, sheet: Sheet, start: int, columns: dict[int, str], most_kinds: int) -> None:
        """`start` is the index of the header."""
        self.deck, self.sheet, self.columns = deck, sheet, columns
        self.header, self.rows = sheet.rows[start][1], deck_rows(sheet, sheet.rows[start + 1 :], columns)
        self._most_kinds = most_kinds
        self.has_counts = "count" in columns.values()
        self.notes: set[int] = set()
        self._cells = dict(sheet.rows)
        self._to_leave_out = (
            f"To leave the card out, {'give it a count of 0' if self.has_counts else 'delete its row'}."
        )
        self._begins_with_a_heading = False
        self._names: dict[str, str] = {}  # by their small letters
        self._singles: set[str] = set()  # the cards whose every row is one copy
        self._sums = [0]  # of the counts in each section so far
        self._section: list[str] = []  # the cards of the last
        self.rows_by_card: dict[str, list[Row]] = {}
        self.totals: list[tuple[Row, int, list[str]]] = []

    def _text_at(self, position: Position) -> str:
        line, column = position
        return self._cells[line][column] if column < len(self._cells[line]) else ""

    def _is_merged_across_keys(self, position: Position) -> bool:
        last = self.sheet.marks.merged.get(position, position)[1]
        return any(position[1] < column <= last for column in self.columns)

    def _is_the_header(self, row: Row) -> bool:
        given = [column for column in self.columns if self._text_at((row.line, column))]
        return len(given) > 1 and all(spelt(row.cells[column]) == spelt(self.header[column]) for column in given)

    def _is_a_comment(self, row: Row) -> bool:
        first = row.filled[0]
        if not first.startswith(_COMMENT_SIGNS):
            return False
        if self.has_counts:
            return _count_in(row.values.get("count", "")) is None
        return len(row.values) < 2 or first[1:2] in " #/"

    def _is_total(self, line: int, card: dict[str, str]) -> bool:
        """One that is called so must add up. One with no name is a total only if it does. It may sum other columns."""
        total, sums = _count_in(card.get("count", "")), (sum(self._sums), self._sums[-1])
        if total is None or any(re.search(r"[^\W\d]", card[key]) for key in set(card) - {"card", "count"}):
            return False
        if _TOTAL.fullmatch(card.get("card", "")) and total not in sums:
            raise InputError(f"{self.deck.place(line)}: the total is {total}, but the cards above add up to {sums[0]}.")
        return total in sums and bool(_TOTAL.fullmatch(card.get("card", "total")))

    def _is_a_heading(self, row: Row, following: Row | None) -> bool:
        """Of a row with one word or phrase. Where nothing sets it apart, it may be a card that is half typed."""
        if not row.values or self._is_merged_across_keys((row.line, row.first_column)):
            return True
        if not re.search(r"[^\W_]", row.filled[0]):  # a rule of dashes or stars
            return True
        if "card" not in row.values and row.first_column != min(self.columns):
            return False
        is_above_a_header = following is not None and self._is_the_header(following)
        return row.follows_a_gap or self._begins_with_a_heading or not self.deck.cards or is_above_a_header

    def _what_else(self, row: Row, following: Row | None) -> str | None:
        """What a row is, if it is no card."""
        if self._is_a_comment(row):
            return "a comment"
        if self._is_the_header(row):
            return "the header again"
        if self._is_total(row.line, row.values):
            return "a total, which adds up"
        is_one_phrase = len(row.filled) == 1 and len(row.values) < 2
        if is_one_phrase and ("card" in row.values or _count_in(row.filled[0]) is None):
            if self._is_a_heading(row, following):
                self._begins_with_a_heading |= not self.deck.cards
                return "a heading"
            raise self.sheet.refusal(
                (row.line, row.first_column),
                f"{quoted(row.filled[0])} stands alone in its row. "
                "If it is a card, fill in the rest. If it is a heading, put an empty row above it.",
            )
        return None if row.values else "notes"

    def _check_not_commented_out(self, row: Row) -> None:
        first, column = row.filled[0], row.first_column
        if not first.startswith(_COMMENT_SIGNS):
            return
        # "#1 fan" is a name, unless others in its column begin with a bare number.
        if re.match(r"#\d", first) and not any(self._text_at((each.line, column))[:1].isdigit() for each in self.rows):
            if self.columns.get(column) == "card":
                log.warning(
                    "%s: %s is played as a card. %s", self.deck.place(row.line), quoted(first), self._to_leave_out
                )
            return
        raise self.sheet.refusal(
            (row.line, column),
            f"{quoted(first)} looks commented out. {self._to_leave_out} To keep it, take the sign off.",
        )

    def _check_in_play(self, row: Row) -> None:
        """Refuse a card that may be meant to be left out, or whose cells can be read in two ways."""
        self._check_not_commented_out(row)
        for position in row.positions:
            # The lower lines of a merged cell only repeat it.
            if (text := self._text_at(position)) and self.sheet.marks.merged.get(position, position)[0] == position[0]:
                self.sheet.check_shown(position, quoted(text), self._to_leave_out)
                if self._is_merged_across_keys(position) and re.fullmatch(r"[-+]?\d+", text):
                    raise self.sheet.refusal(
                        position, f"{text} is merged across columns. Unmerge it, and type it in each that it is for."
                    )

    def _add(self, row: Row, name: str, card: dict[str, str]) -> None:
        deck, line, place = self.deck, row.line, self.deck.place(row.line)
        if not name:
            raise InputError(f"{place}: the card has no name.")
        if "count" not in card:
            raise InputError(f"{place}: the count of {quoted(name)} is empty. Fill it in; 0 leaves the card out.")
        if _count_in(card["count"]) == 0:
            deck.passed_over.append((line, name, "a card with no copies"))
        self._sums[-1] += _count_in(card["count"]) or 0
        typed, name = name, self._names.setdefault(name.casefold(), name)
        self.rows_by_card.setdefault(name, []).append(row)
        self._section.append(name)
        if name not in deck.cards:
            deck.cards[name], deck.lines[name] = card, line
            self._singles |= {name} if card["count"] == "1" else set()
        elif name in self._singles and str(card).lower() == str(deck.cards[name] | {"count": "1"}).lower():
            deck.cards[name]["count"] = str(int(deck.cards[name]["count"]) + 1)
        else:
            differs = ", and the two differ" if name in self._singles else ""
            raise InputError(f"{place}: the card {quoted(typed)} is also on line {deck.lines[name]}{differs}.")
        if len(deck.cards) > 4 * self._most_kinds:  # Rows with a count of 0 do not count towards the limit.
            raise InputError(f"{place}: too many kinds of card; the limit is {self._most_kinds}.")

    def read_row(self, row: Row, following: Row | None) -> None:
        card = row.values
        for position in row.positions:
            self.sheet.check_formula(position, self._text_at(position))
        if what := self._what_else(row, following):
            self.deck.passed_over.append((row.line, ", ".join(row.filled), what))
            if what.startswith("a total"):
                total = _count_in(card["count"]) or 0
                self.totals.append((row, total, list(self.deck.cards if total == sum(self._sums) else self._section)))
            if what.startswith(("a heading", "a total")) and self._sums[-1] > 0:
                self._sums.append(0)
                self._section = []
            return
        if any(row.cells[len(self.header) :]):
            raise InputError(f"{self.deck.place(row.line)}: there are more cells than the header has columns.")
        if _count_in(card.get("count", "")) != 0:
            self._check_in_play(row)
        self.notes.update(column for column, cell in enumerate(row.cells) if cell and column not in self.columns)
        self._add(row, card.pop("card", ""), card if self.has_counts else {"count": "1", **card})


def _check_counts(deck: Deck, place: str) -> None:
    """Where the counts are only a guess."""
    counts = [card["count"] for card in deck.cards.values()]
    heading = next((heading for heading, key in deck.columns if key == "count"), None)
    if heading is None and set(counts) == {"1"}:
        raise InputError(
            f"{place}: there is no column for the counts, and no card has two rows. Call it 'count', 'qty' or 'copies'."
        )
    if spelt(heading or "") not in ("#", "num") or not 2 < len(set(counts)) == len(counts):
        return
    doubt = f"{place}: the column {heading!r} may only number the cards. If it counts the copies, call it 'count'."
    if set(counts) == {str(row + 1) for row in range(len(counts))}:
        raise InputError(doubt)
    keys = [key for _, key in deck.columns]
    if keys.index("count") < keys.index("card") or len(counts) > _MOST_DISTINCT:
        log.warning("%s", doubt)


def read_deck(source: Source, wanted: Columns) -> Deck:
    sheet = _sheet_of(source, wanted)
    if (start := wanted.header_in(sheet.rows)[1]) < 0:
        raise InputError(f"{sheet.source}: no header row found. {wanted.no_header()}")
    deck, (header_line, header) = Deck(sheet.source), sheet.rows[start]
    columns = wanted.read_header(sheet, start, deck.place(header_line))
    for column, cell in enumerate(header):
        sheet.check_formula((header_line, column), cell)
        if column in columns and (header_line, column) in sheet.marks.struck:
            raise sheet.refusal(
                (header_line, column),
                f"{quoted(cell)} is struck through. To leave the column out, delete it. To keep it, take the line off.",
            )
    deck.columns = [(cell, columns.get(column, "notes")) for column, cell in enumerate(header) if cell]
    deck.passed_over = [
        (line, ", ".join(filter(None, cells)), "a title") for line, cells in sheet.rows[:start] if any(cells)
    ]
    reader = _Reader(deck, sheet, start, columns, wanted.most_kinds)
    for row, following in zip_longest(reader.rows, reader.rows[1:]):
        reader.read_row(row, following)
    if source.text is None:
        deck.layout = Layout(source, sheet, header_line, columns, reader.rows_by_card, reader.totals)
    if not isinstance(wanted, KnownColumns):
        return deck
    _check_counts(deck, deck.place(header_line))
    for column in sorted(reader.notes):
        word, keys = spelt(header[column]), wanted.keys
        beside = f", as {OTHER_NAMES[word]!r} has a column of its own" if OTHER_NAMES.get(word) in keys else ""
        if word not in ("note", "notes"):
            log.warning(
                "%s: column %d (%s) is read as notes%s.", deck.source, column + 1, quoted(header[column]), beside
            )
    return deck
