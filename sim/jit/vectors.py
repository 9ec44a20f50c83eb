"""Rows of 64 single-precision numbers, by address. backend/vectors.py has the compiled versions.

Every sum has a fixed order and nothing is fused, so all processors give the same bits.
"""

import ctypes

import numpy as np

WIDTH = 64
ROW_BYTES = 4 * WIDTH


def _row(address: int) -> np.ndarray:
    return np.ctypeslib.as_array((ctypes.c_float * WIDTH).from_address(address))


def sum_rows(total: int, start: int, table: int, indexes: int, count: int) -> None:
    """The row `start` plus those of a table whose numbers are the `count` 32-bit integers at `indexes`."""
    row = _row(start).copy()
    for index in (ctypes.c_int32 * count).from_address(indexes):
        row += _row(table + index * ROW_BYTES)
    _row(total)[:] = row


def add_row(total: int, row: int) -> None:
    _row(total)[:] += _row(row)


def add_where_positive(total: int, row: int, factor: float, gate: int) -> None:
    _row(total)[:] += np.where(_row(gate) > 0, np.float32(factor) * _row(row), 0)


def dot_of_positives(row: int, weights: int) -> float:
    products = np.maximum(_row(row), 0) * _row(weights)
    while len(products) > 1:
        products = np.add(*np.split(products, 2))
    return float(products[0])
