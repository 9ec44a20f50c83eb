"""Values of any shape in cells, where Python and other translated code can read them.

All that are stored under one key have one shape, which the translator works out. The key's code comes first.
"""

from typing import Any

from sim.jit.translating.values import flattened, rebuilt
from sim.jit.translating.workspace import LISTS_END, NEXT_LIST, Cells, Slip, store, word_code

STORED_CELLS = 12
TOO_MANY_LISTS = "The lists that are made in this one move hold over a million items. Make fewer, or shorter ones."


def store_value(cells: Cells, at: int, key: str, value: Any) -> None:
    def keep(numbers: list[int]) -> int:
        start = cells[NEXT_LIST]
        cells[NEXT_LIST] += 8 * len(numbers)
        if cells[NEXT_LIST] > cells[LISTS_END]:
            raise Slip(TOO_MANY_LISTS)
        for index, number in enumerate(numbers):
            store(start + 8 * index, number)
        return start

    for index, number in enumerate([word_code(key), *flattened(value, cells.shapes[key], keep)]):
        cells[at + index] = number


def load_value(cells: Cells, at: int, key: str) -> Any:
    return rebuilt(cells.shapes[key], (cells[at + 1 + index] for index in range(STORED_CELLS)), cells)
