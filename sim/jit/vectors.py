"""Rows of 64 numbers, by address. backend/vectors.py has the compiled versions.

Weights and their sums are 16-bit whole numbers, in which `ONE` stands for 1. So twice as many fit the cache and an
instruction, and all processors give the same bits. Gradients need single precision, in which nothing is fused.
"""

import ctypes

import numpy as np

WIDTH, ONE, LARGEST = 64, 2048, 2**15 - 1
ROW_BYTES, GRADIENT_BYTES = 2 * WIDTH, 4 * WIDTH


def _row(address: int) -> np.ndarray:
    return np.ctypeslib.as_array((ctypes.c_int16 * WIDTH).from_address(address))


def _gradient(address: int) -> np.ndarray:
    return np.ctypeslib.as_array((ctypes.c_float * WIDTH).from_address(address))


def sum_rows(total: int, start: int, table: int, indexes: int, count: int) -> None:
    """The row `start` plus those of a table whose numbers are the `count` 32-bit integers at `indexes`.

    A sum stops at the ends of its range, where wrapping round would turn its sign.
    """
    row = _row(start).astype(int)
    for index in (ctypes.c_int32 * count).from_address(indexes):
        row = np.clip(row + _row(table + index * ROW_BYTES), -LARGEST - 1, LARGEST)
    _row(total)[:] = row


def dot_of_positives(row: int, weights: int) -> int:
    """In 32 bits, with `ONE` squared for 1."""
    return int(np.sum(np.maximum(_row(row), 0).astype(np.int32) * _row(weights), dtype=np.int32))


def add_gradient(total: int, gradient: int) -> None:
    _gradient(total)[:] += _gradient(gradient)


def add_where_positive(gradient: int, row: int, factor: float, gate: int) -> None:
    _gradient(gradient)[:] += np.where(_row(gate) > 0, np.float32(factor) * _row(row), 0)


def step_row(
    weights: int, squares: int, rounded: int, gradient: int, rate: float, decay: float, epsilon: float
) -> None:
    """A step of RMSProp for a row of weights, which is then rounded again."""
    given, mean = _gradient(gradient), _gradient(squares)
    mean += np.float32(decay) * (given * given - mean)
    _gradient(weights)[:] -= np.float32(rate) * given / (np.sqrt(mean) + np.float32(epsilon))
    _row(rounded)[:] = np.rint(np.clip(_gradient(weights) * np.float32(ONE), -LARGEST, LARGEST))
