"""Move the weights along the slopes that the lessons found, by Adam. All of it is in single precision."""

import numpy as np

from sim.jit.records import FLOAT, INT, SHORT, Array, address_of, buffer, field, record, record_at
from sim.jit.vectors import LARGEST, ONE, SLOPE_BYTES, WIDTH, add_slope

MOMENTUM, MEMORY = 0.9, 0.999  # β1 and β2


@record
class Adam:
    """Each buffer has the shape of the weights, and `slopes` has it once for each table."""

    numbers: Array = buffer(FLOAT, scratch=True)
    drift: Array = buffer(FLOAT, scratch=True)
    spread: Array = buffer(FLOAT, scratch=True)
    whole: Array = buffer(SHORT, scratch=True)  # the numbers as the player has them
    slopes: Array = buffer(FLOAT, scratch=True)
    tables: int = field(INT)
    rows: int = field(INT)  # of one net
    steps: Array = field(FLOAT, 2)
    forgetting: float = field(FLOAT)
    damping: float = field(FLOAT)


def take_step(address: int, first_row: int, end_row: int) -> int:
    """Each number's step is its own, so threads may share the rows out."""
    adam = record_at(Adam, address)
    numbers, drift, spread, whole, slopes = adam.numbers, adam.drift, adam.spread, adam.whole, adam.slopes
    forgetting, damping = np.float32(adam.forgetting), np.float32(adam.damping)
    for row in range(first_row, end_row):
        total, step = address_of(slopes) + row * SLOPE_BYTES, np.float32(adam.steps[row // adam.rows])
        for table in range(1, adam.tables):
            add_slope(total, total + table * 2 * adam.rows * SLOPE_BYTES)
        for at in range(row * WIDTH, (row + 1) * WIDTH):
            # A record's numbers are read in double precision.
            slope, mean, square = np.float32(slopes[at]), np.float32(drift[at]), np.float32(spread[at])
            mean += np.float32(1 - MOMENTUM) * (slope - mean)
            square += forgetting * (slope * slope - square)
            number = np.float32(numbers[at]) - step * mean / (np.sqrt(square) + damping)
            numbers[at], drift[at], spread[at] = number, mean, square
            whole[at] = int(min(max(np.rint(number * ONE), -LARGEST), LARGEST))
    return 0
