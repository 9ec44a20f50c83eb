"""Make the plain Python parts of a plug-in repeatable."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def fixed_luck(seed: int = 0) -> Iterator[None]:
    """`random` and `np.random` give the same numbers each time, and afterwards go on as they were."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
