"""The cards of a designer's game, from a sheet whose columns are the designer's own."""

import os
import re
import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from keyword import iskeyword
from pathlib import Path
from typing import Any, ClassVar

from sim.common.errors import InputError, quoted, suggest
from sim.games.own.cards import Cards
from sim.games.own.definition import definition_of
from sim.games.own.schema import MOST_KINDS
from sim.rules.deck_table import HEADER_WITHIN, OTHER_NAMES, spelt
from sim.rules.decks import Deck, read_deck
from sim.rules.sheets import Date, Rows, Sheet, Source

_NAMES = "card", "name", "card_name", "title"
_MAY_COUNT = re.compile(r"(^|_)(count|qty|cop(y|ies)|quant\w*|amount|anzahl|aantal|cantidad|how_many|in_deck)(_|$)")
_MAY_NUMBER = "number", "no", "nr", "n", "#", "num", "total", "frequency"


def column_name(heading: str) -> str:
    """As the code writes it: "Victory points" is card.victory_points, and "Class" is card.class_."""
    name = re.sub(r"\W+", "_", heading.strip().lower()).strip("_")
    return f"{name}_" if iskeyword(name) else name


@dataclass(frozen=True)
class OwnColumns:
    most_kinds: ClassVar[int] = MOST_KINDS
    used: Collection[str] = ()  # the attributes that the game's text has
    name: str | None = None  # the headings that it gives for those two
    count: str | int | None = None

    def _names_column(self, cells: list[str]) -> int | None:
        words = [*map(spelt, cells)]
        return next(
            (words.index(word) for word in ([spelt(self.name)] if self.name else _NAMES) if word in words), None
        )

    def header_in(self, rows: Rows) -> tuple[tuple[bool, int], int]:
        found = [
            index for index, (_, cells) in enumerate(rows[:HEADER_WITHIN]) if self._names_column(cells) is not None
        ]
        index = next((index for index in found if sum(map(bool, rows[index][1])) > 1), -1)
        return (index >= 0, len(rows[index][1]) if index >= 0 else 0), index

    def no_header(self) -> str:
        if self.name:
            return f"No row has the heading {quoted(self.name)}."
        return 'Call the column with the cards\' names "name", or give its heading, as in Cards(..., name="Karte").'

    def _counts_column(self, cells: list[str], place: str) -> int | None:
        words = [*map(spelt, cells)]
        if isinstance(self.count, str):
            if spelt(self.count) not in words:
                raise InputError(f"{place}: there is no column {quoted(self.count)}. {suggest(self.count, cells)}")
            return words.index(spelt(self.count))
        usual = ["count", "copies", "qty", "quantity"] if self.count is None else []
        if found := [word for word in usual if word in words]:
            if found[0] != "count" and found[1:]:
                raise InputError(
                    f"{place}: {found[0]} and {found[1]} could both count the copies. "
                    f'Add count="{found[0]}" to Cards(...).'
                )
            return words.index(found[0])
        for cell in cells if self.count is None else ():
            if (_MAY_COUNT.search(column_name(cell)) or spelt(cell) in _MAY_NUMBER or "#" in cell) and column_name(
                cell
            ) not in self.used:
                raise InputError(
                    f'{place}: the column {quoted(cell)} may count the copies. If it does, add count="{cell}" to '
                    "Cards(...). If each row is one card, add count=1."
                )
        return None

    def read_header(self, sheet: Sheet, start: int, place: str) -> dict[int, str]:
        cells = sheet.rows[start][1]
        own = {self._names_column(cells): "card", self._counts_column(cells, place): "count"}
        columns: dict[int, str] = {}
        for column, cell in enumerate(cells):
            key = own.get(column, column_name(cell))
            if not key or (column not in own and key in ("card", "name", "count")):
                continue
            if key in columns.values():
                if key not in self.used:
                    continue
                raise InputError(f"{place}: there are two columns called {quoted(cell)}.")
            columns[column] = key
        for _, row in sheet.rows:  # A date is a slip only in a column that the game reads.
            for column, key in columns.items():
                if column not in own and key not in self.used and row[column:] and isinstance(row[column], Date):
                    row[column] = str(row[column])
        return columns


def _of_rows(rows: list[dict[str, Any]], file: str) -> Deck:
    deck = Deck(file)
    for number, row in enumerate(rows, 1):
        card = {OTHER_NAMES.get(key, key) if key in ("copies", "qty") else key: value for key, value in row.items()}
        name = str(card.pop("name", " ".join(str(value) for key, value in card.items() if key != "count")))
        card = {column_name(key): value for key, value in ({"count": 1} | card).items()}
        if name not in deck.cards:
            deck.cards[name], deck.lines[name] = card, number
        elif deck.cards[name] | {"count": 0} == card | {"count": 0}:
            deck.cards[name]["count"] += card["count"]
        else:
            raise InputError(f"{file}: two different cards are called {quoted(name)}.")
    return deck


def deck_of(cards: Cards, file: Path, used: Collection[str]) -> Deck:
    """`file` is the game's own."""
    if isinstance(cards.source, list):
        return _of_rows(cards.source, str(file))
    if "\n" in cards.source:
        source = Source(Path(f"the cards in {file.name}"), text=textwrap.dedent(cards.source).strip("\n"))
    else:
        source = Source(file.parent / os.path.expanduser(cards.source.replace("\\", "/")), cards.sheet, cards.encoding)
    return read_deck(source, OwnColumns(used, cards.name, cards.count))


def lines_of_cards(rules: Any, names: Collection[str]) -> dict[str, list[int]] | None:
    """Where the game's own text gives each card, or else where it makes them all. None if they come from a sheet."""
    cards = definition_of(rules.source, rules.game).cards
    if cards is None or (isinstance(cards.source, str) and "\n" not in cards.source):
        return None
    lines = dict(enumerate(rules.source.split("\n"), 1))
    table = {line.strip() for line in cards.source.split("\n")} if isinstance(cards.source, str) else set()

    def gives(line: str, name: str) -> bool:
        if table:
            is_a_cell = re.search(rf'(^|[,;\t]) *"?{re.escape(name)}"? *([,;\t]|$)', line.strip().strip("'\""))
            return line.strip().strip("'\"") in {row.strip("'\"") for row in table} and bool(is_a_cell)
        return bool(re.search(rf"""\bname["']?\s*[:=]\s*["']{re.escape(name)}["']""", line))

    made = [number for number, line in lines.items() if re.search(r"=\s*(\w+\.)*(Cards|playing_cards)\(", line)]
    return {name: [number for number, line in lines.items() if gives(line, name)] or made[:1] for name in names}
