"""Which cells of a deck's sheet must change, for it to hold other cards."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from sim.common.errors import quoted
from sim.engine.schema import Rules, to_flag
from sim.rules.deck_table import Row
from sim.rules.decks import Layout
from sim.rules.sheets import Position, cell_name

Edits = dict[Position, object]


class NoCopy(Exception):
    """Why no changed copy of a sheet can be made, as the end of a sentence. It names no folder."""


class Edit(NamedTuple):
    card: str
    column: str
    before: object
    after: object


def edits_between(old: Mapping[str, Mapping[str, Any]], new: Mapping[str, Mapping[str, Any]]) -> list[Edit]:
    """Of a card that only one of the decks has, just the count."""
    edits = []
    for name in {**old, **new}:
        before, after = (cards.get(name, {"count": 0}) for cards in (old, new))
        keys = after if name in old and name in new else ["count"]
        edits += [Edit(name, key, before.get(key), after[key]) for key in keys if before.get(key) != after[key]]
    return edits


def cards_of(rules: Rules) -> dict[str, dict[str, Any]]:
    return {name: card.model_dump() for name, card in rules.cards.items()}


def _texts(layout: Layout, column: int) -> Iterator[str]:
    return (row.cells[column] for rows in layout.rows.values() for row in rows if row.cells[column:])


def _as_typed(layout: Layout, column: int, value: object) -> object:
    """In the way of the column's other cells."""
    if isinstance(value, bool):
        for text in _texts(layout, column):
            with suppress(ValueError):
                if (to_flag(text) if text else False) == value and text.lower() not in ("true", "false"):
                    return text
        is_true_or_false = any(text.lower() in ("true", "false") for text in _texts(layout, column))
        return value if is_true_or_false else "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, float) and layout.sheet.separator and any("," in text for text in _texts(layout, column)):
        return str(value).replace(".", ",")
    return value


def _cells_in(layout: Layout, row: Row, column: int) -> list[Position]:
    """A card whose name is merged over several lines has its value on any of them."""
    lines, merged = dict(layout.sheet.rows), layout.sheet.marks.merged
    own = [position for position in row.positions if position[1] == column]
    filled = [(line, column) for line, _ in own if any(lines[line][column : column + 1])]
    return list(dict.fromkeys((merged.get(each, each)[0], column) for each in filled or own[:1]))


def cells_of(layout: Layout, edit: Edit) -> Edits:
    if edit.card not in layout.rows:
        raise NoCopy(f"it has no row for {quoted(edit.card)}")
    column = next((column for column, key in layout.columns.items() if key == edit.column), None)
    if edit.column == "count" and (column is None or len(layout.rows[edit.card]) > 1):
        raise NoCopy(f"it has a row for each copy of {quoted(edit.card)}, so rows must be added or deleted")
    if column is None:
        raise NoCopy(f"it has no column {quoted(edit.column)}")
    cells = [cell for row in layout.rows[edit.card] for cell in _cells_in(layout, row, column)]
    others = (row for card, rows in layout.rows.items() if card != edit.card for row in rows)
    if layout.sheet.marks.merged and (
        shared := {c for row in others for c in _cells_in(layout, row, column)} & {*cells}
    ):
        raise NoCopy(f"cell {cell_name(min(shared))} is merged, and holds the {edit.column} of another card too")
    return dict.fromkeys(cells, _as_typed(layout, column, edit.after))


def totals_after(layout: Layout, edits: list[Edit]) -> list[tuple[Edit, Position]]:
    """A total that no longer added up would be refused."""
    added = {edit.card: int(str(edit.after)) - int(str(edit.before)) for edit in edits if edit.column == "count"}
    found = []
    for row, total, cards in layout.totals:
        if more := sum(added.get(card, 0) for card in set(cards)):
            column = next(column for column, key in layout.columns.items() if key == "count")
            found.append((Edit(row.values.get("card", "total"), "count", total, total + more), (row.line, column)))
    return found
