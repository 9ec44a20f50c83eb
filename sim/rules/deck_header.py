"""Find the header of a deck's sheet, and tell which key each column holds."""

from collections.abc import Sequence

from sim.common.errors import InputError, nearest, quoted
from sim.common.words import key_spelling
from sim.rules.sheets import Rows

# Each counts only where the sheet lacks our own name, and the game has the key.
OTHER_NAMES = {
    **dict.fromkeys(["name", "title", "card_name"], "card"),
    **dict.fromkeys(["qty", "quantity", "copies", "num", "#"], "count"),
    "type": "kind",
}
_HEADER_WITHIN = 100  # rows


def spelt(heading: str) -> str:
    return key_spelling(heading).removesuffix(".")


def header_in(rows: Rows, keys: Sequence[str]) -> tuple[tuple[bool, int], int]:
    """How good a header the best row is, and its index. It must name two columns that we know."""

    def merit(cells: list[str]) -> tuple[bool, int]:
        words = set(map(spelt, cells))
        return {"card", "count"} <= words, len({OTHER_NAMES.get(word, word) for word in words}.intersection(keys))

    merits = [(False, 1), *(merit(cells) for _, cells in rows[:_HEADER_WITHIN])]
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
