"""exp and log to within ERROR, in line. The system's are calls, which cost more than all the sums around them."""

import numpy as np

from sim.jit.kernels import kernel

ERROR = 5e-6  # of a logarithm, and as a share of a power
_LN2, _ROOT_HALF_BITS = 0.6931471805599453, 0x3FE6A09E667F3BCD


@kernel
def rough_exp(power: float) -> float:
    """For powers from -700 to 700."""
    doublings = int(power * (1 / _LN2) + 1023.5)  # with the bias of a float's exponent
    rest = power - (doublings - 1023) * _LN2
    square = rest * rest
    series = 1 + rest + square * (1 / 2 + rest * (1 / 6) + square * (1 / 24 + rest * (1 / 120)))
    return series * np.int64(doublings << 52).view(np.float64)


@kernel
def rough_log(number: float) -> float:
    bits = np.float64(number).view(np.int64)
    doublings = bits - _ROOT_HALF_BITS >> 52
    rest = np.int64(bits - (doublings << 52)).view(np.float64)
    ratio = (rest - 1) / (rest + 1)
    square = ratio * ratio
    return doublings * _LN2 + ratio * (2 + square * (2 / 3 + square * (2 / 5)))
