"""A deck from a sheet, as designers keep one."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.common.errors import InputError, nearest, quoted
from sim.common.limits import MAX_CARD_KINDS
from sim.common.words import listed
from sim.rules.sheets import (
    SEPARATORS,
    Date,
    Rows,
    Sheet,
    Source,
    check_quotes,
    is_workbook,
    key_spelling,
    split,
    workbook_sheet,
)
from sim.rules.text import read_text

log = logging.getLogger("insidelane")
# Each counts only where the sheet lacks our own name, and the game has the key.
_OTHER_NAMES = {
    **dict.fromkeys(["name", "title", "card_name"], "card"),
    **dict.fromkeys(["qty", "quantity", "copies", "num", "#"], "count"),
    "type": "kind",
}
_TOTAL = re.compile(r"(sub|sub-|grand )?(totals?|sum|summe|gesamt|totale|totaal|deck size)( cards)?:?", re.IGNORECASE)
_DASHES = re.compile("[-\u2010-\u2015\u2212\uff0d]+")
_NUMBER = re.compile(r"(\d{1,9})([.,]00?)?")
_HEADER_WITHIN = 100  # rows
_MOST_DISTINCT = 5  # kinds of card that may well all have different counts


@dataclass
class Deck:
    """With how it was read, for `check` to show."""

    source: str
    columns: list[tuple[str, str]] = field(default_factory=list)  # each heading, and its key or "notes"
    passed_over: list[tuple[int, str, str]] = field(default_factory=list)  # each line, its text and what it is
    cards: dict[str, dict[str, str]] = field(default_factory=dict)  # the filled cells, by name and key
    lines: dict[str, int] = field(default_factory=dict)  # by name

    def place(self, line: int) -> str:
        return f"{self.source}, line {line}"


def _spelt(heading: str) -> str:
    return key_spelling(heading).removesuffix(".")


def _header_in(rows: Rows, keys: Sequence[str]) -> tuple[tuple[bool, int], int]:
    """How good a header the best row is, and its index. It must name two columns that we know."""

    def merit(cells: list[str]) -> tuple[bool, int]:
        words = set(map(_spelt, cells))
        return {"card", "count"} <= words, len({_OTHER_NAMES.get(word, word) for word in words}.intersection(keys))

    merits = [(False, 1), *(merit(cells) for _, cells in rows[:_HEADER_WITHIN])]
    return max(merits), merits.index(max(merits)) - 1


def _sheet_of(source: Source, keys: Sequence[str]) -> Sheet:
    if is_workbook(source):
        return workbook_sheet(source, "deck", lambda rows: _header_in(rows, keys)[1] >= 0)
    text = read_text(source.path, source.encoding)
    readings = {separator: split(text, separator, source.path) for separator in SEPARATORS}
    separator = max(readings, key=lambda each: _header_in(readings[each], keys)[0])
    if readings[separator]:
        check_quotes(text, separator, readings[separator], source.path)
    return Sheet(str(source.path), readings[separator])


def _read_header(cells: list[str], place: str, keys: Sequence[str]) -> dict[int, str]:
    columns, words = dict[int, str](), [*map(_spelt, cells)]
    for column, (cell, word) in enumerate(zip(cells, words, strict=True)):
        key = _OTHER_NAMES[word] if word in _OTHER_NAMES and _OTHER_NAMES[word] not in words else word
        if twin := next((cells[other] for other in columns if columns[other] == key), None):
            if _spelt(twin) == word:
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


def _cell_name(column: int, line: int) -> str:
    letters = chr(ord("A") + column // 26 - 1) * (column >= 26) + chr(ord("A") + column % 26)
    return f"{letters}{line}"


def _count_in(text: str) -> int | None:
    digits = _NUMBER.fullmatch(text)
    return int(digits[1]) if digits else None


class _Reader:
    def __init__(self, deck: Deck, header: list[str], columns: dict[int, str]) -> None:
        self.deck, self.header, self.columns = deck, header, columns
        self.has_counts = "count" in columns.values()
        self.notes: set[int] = set()
        self._names: dict[str, str] = {}  # by their small letters
        self._singles: set[str] = set()  # the cards whose every row is one copy
        self._sums = [0]  # of the counts in each section so far

    def _keys(self, line: int, cells: list[str]) -> dict[str, str]:
        card = {}
        for column, cell in enumerate(cells):
            if (key := self.columns.get(column)) is None or not cell:
                continue
            if isinstance(cell, Date):
                raise InputError(
                    f"{self.deck.source}, cell {_cell_name(column, line)}: the {key} has become the date or time "
                    f"{cell}. Give the cell the format Text or Number, and type it again."
                )
            cell = cell if key == "card" else unicodedata.normalize("NFKC", cell)  # as a Japanese keyboard's digits
            if key == "count":
                card[key] = "0" if _DASHES.fullmatch(cell) else re.sub(r"(?i)^[x×] ?(?=\d)|(?<=\d) ?[x×]$", "", cell)
            elif key == "card" or not _DASHES.fullmatch(cell):
                card[key] = cell
        return card

    def _is_total(self, line: int, card: dict[str, str]) -> bool:
        """One that is called so must add up. One with no name is a total only if it does. It may sum other columns."""
        total, sums = _count_in(card.get("count", "")), (sum(self._sums), self._sums[-1])
        if total is None or any(re.search(r"[^\W\d]", card[key]) for key in set(card) - {"card", "count"}):
            return False
        if _TOTAL.fullmatch(card.get("card", "")) and total not in sums:
            raise InputError(f"{self.deck.place(line)}: the total is {total}, but the cards above add up to {sums[0]}.")
        return total in sums and bool(_TOTAL.fullmatch(card.get("card", "total")))

    def _what_else(self, line: int, cells: list[str], card: dict[str, str]) -> str:
        """What a row is, if it is no card."""
        first, *rest = filter(None, cells)
        if first.startswith(("#", "//")) and (not self.has_counts or _count_in(card.get("count", "")) is None):
            return "a comment" * (self.has_counts or len(card) < 2 or first[1:2] in " #/")
        if [*map(_spelt, cells)] == [*map(_spelt, self.header)]:
            return "the header again"
        if self._is_total(line, card):
            return "a total, which adds up"
        if not rest and ("card" in card or _count_in(first) is None):
            return "a heading"
        return "notes" * (not card)

    def _add(self, line: int, name: str, card: dict[str, str]) -> None:
        deck, place = self.deck, self.deck.place(line)
        if not name:
            raise InputError(f"{place}: the card has no name.")
        if "count" not in card:
            raise InputError(f"{place}: the count of {quoted(name)} is empty. Fill it in; 0 leaves the card out.")
        if name.startswith(("#", "//")) and _count_in(card["count"]):
            log.warning(
                "%s: %s is played as a card. To leave it out, give it a count of 0 or delete it.", place, quoted(name)
            )
        if _count_in(card["count"]) == 0:
            deck.passed_over.append((line, name, "a card with no copies"))
        self._sums[-1] += _count_in(card["count"]) or 0
        typed, name = name, self._names.setdefault(name.casefold(), name)
        if name not in deck.cards:
            deck.cards[name], deck.lines[name] = card, line
            self._singles |= {name} if card["count"] == "1" else set()
        elif name in self._singles and str(card).lower() == str(deck.cards[name] | {"count": "1"}).lower():
            deck.cards[name]["count"] = str(int(deck.cards[name]["count"]) + 1)
        else:
            differs = ", and the two differ" * (name in self._singles)
            raise InputError(f"{place}: the card {quoted(typed)} is also on line {deck.lines[name]}{differs}.")
        if len(deck.cards) > 4 * MAX_CARD_KINDS:  # Rows with a count of 0 do not count towards the limit.
            raise InputError(f"{place}: too many kinds of card; the limit is {MAX_CARD_KINDS}.")

    def read(self, line: int, cells: list[str]) -> None:
        card = self._keys(line, cells)
        if what := self._what_else(line, cells, card):
            self.deck.passed_over.append((line, ", ".join(filter(None, cells)), what))
            self._sums += [0] * (what.startswith(("a heading", "a total")) and self._sums[-1] > 0)
            return
        if any(cells[len(self.header) :]):
            raise InputError(f"{self.deck.place(line)}: there are more cells than the header has columns.")
        self.notes.update(column for column, cell in enumerate(cells) if cell and column not in self.columns)
        self._add(line, card.pop("card", ""), card if self.has_counts else {"count": "1", **card})


def _check_counts(deck: Deck, place: str) -> None:
    """Where the counts are only a guess."""
    counts = [card["count"] for card in deck.cards.values()]
    heading = next((heading for heading, key in deck.columns if key == "count"), None)
    if heading is None and set(counts) == {"1"}:
        raise InputError(
            f"{place}: there is no column for the counts, and no card has two rows. Call it 'count', 'qty' or 'copies'."
        )
    if _spelt(heading or "") not in ("#", "num") or not 2 < len(set(counts)) == len(counts):
        return
    doubt = f"{place}: the column {heading!r} may only number the cards. If it counts the copies, call it 'count'."
    if set(counts) == {str(row + 1) for row in range(len(counts))}:
        raise InputError(doubt)
    keys = [key for _, key in deck.columns]
    if keys.index("count") < keys.index("card") or len(counts) > _MOST_DISTINCT:
        log.warning("%s", doubt)


def read_deck(source: Source, card_keys: Sequence[str]) -> Deck:
    keys = ["card", *card_keys]
    sheet = _sheet_of(source, keys)
    if (start := _header_in(sheet.rows, keys)[1]) < 0:
        raise InputError(f"{sheet.source}: no header row found. The columns are {listed(keys)}.")
    deck, (header_line, header) = Deck(sheet.source), sheet.rows[start]
    columns = _read_header(header, deck.place(header_line), keys)
    deck.columns = [(cell, columns.get(column, "notes")) for column, cell in enumerate(header) if cell]
    deck.passed_over = [
        (line, ", ".join(filter(None, cells)), "a title") for line, cells in sheet.rows[:start] if any(cells)
    ]
    reader = _Reader(deck, header, columns)
    for line, cells in sheet.rows[start + 1 :]:
        if any(cells):
            reader.read(line, cells)
    _check_counts(deck, deck.place(header_line))
    for column in sorted(reader.notes):
        word = _spelt(header[column])
        beside = f", as {_OTHER_NAMES[word]!r} has a column of its own" if _OTHER_NAMES.get(word) in keys else ""
        if word not in ("note", "notes"):
            log.warning(
                "%s: column %d (%s) is read as notes%s.", deck.source, column + 1, quoted(header[column]), beside
            )
    return deck
