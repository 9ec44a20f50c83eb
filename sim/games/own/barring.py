"""Keep a card or a move from one seat; see sim/engine/bar.py."""

from sim.engine.bar import MOST_BARRED_CHOICES
from sim.games.own.cells import BAR_IS_INVERTED, BARRED_CARD, BARRED_CELLS, BARRED_CODES, ROWS, GameCells
from sim.jit.translating.stored_values import STORED_CELLS


def _is_named(m: GameCells, row: int) -> bool:
    for index in range(MOST_BARRED_CHOICES):
        cell = m[BARRED_CELLS + index]
        if m[row] == m[BARRED_CODES + index] and (cell == 0 or m[row + cell] == m[BARRED_CARD]):
            return True
    return False


def without_barred(m: GameCells, count: int) -> int:
    """How many of the options are left. A seat that has no others keeps them."""
    left = 0
    for index in range(count):
        row = ROWS + index * STORED_CELLS
        if _is_named(m, row) == (m[BAR_IS_INVERTED] != 0):
            for cell in range(STORED_CELLS):
                m[ROWS + left * STORED_CELLS + cell] = m[row + cell]
            left += 1
    return left or count
