"""Move the weights against their gradients, by Adam. All of it is in single precision."""

import numpy as np

from sim.jit.records import FLOAT, INT, SHORT, Array, address_of, buffer, field, record, record_at
from sim.jit.vectors import GRADIENT_BYTES, LARGEST, ONE, WIDTH, add_gradient

BETA_1, BETA_2 = 0.9, 0.999


@record
class Adam:
    """Each buffer has the shape of the weights, and `gradients` has it once for each table."""

    weights: Array = buffer(FLOAT, scratch=True)
    means: Array = buffer(FLOAT, scratch=True)  # running, of the gradients
    squares: Array = buffer(FLOAT, scratch=True)  # the same of their squares
    rounded: Array = buffer(SHORT, scratch=True)  # the weights as the player has them
    gradients: Array = buffer(FLOAT, scratch=True)
    tables: int = field(INT)
    rows: int = field(INT)  # of one net
    learning_rates: Array = field(FLOAT, 2)
    decay: float = field(FLOAT)  # of `squares`, at each step
    epsilon: float = field(FLOAT)


def take_step(address: int, first_row: int, end_row: int) -> int:
    """Each weight's step is its own, so threads may share the rows out."""
    adam = record_at(Adam, address)
    weights, means, squares, rounded, gradients = adam.weights, adam.means, adam.squares, adam.rounded, adam.gradients
    decay, epsilon = np.float32(adam.decay), np.float32(adam.epsilon)
    for row in range(first_row, end_row):
        total, rate = address_of(gradients) + row * GRADIENT_BYTES, np.float32(adam.learning_rates[row // adam.rows])
        for table in range(1, adam.tables):
            add_gradient(total, total + table * 2 * adam.rows * GRADIENT_BYTES)
        for at in range(row * WIDTH, (row + 1) * WIDTH):
            # A record's numbers are read in double precision.
            gradient, mean, square = np.float32(gradients[at]), np.float32(means[at]), np.float32(squares[at])
            mean += np.float32(1 - BETA_1) * (gradient - mean)
            square += decay * (gradient * gradient - square)
            weight = np.float32(weights[at]) - rate * mean / (np.sqrt(square) + epsilon)
            weights[at], means[at], squares[at] = weight, mean, square
            rounded[at] = int(min(max(np.rint(weight * ONE), -LARGEST), LARGEST))
    return 0
