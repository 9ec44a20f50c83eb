import os

import pytest

from sim.engine.outcome import Outcome
from sim.jit.compiler import compiled
from sim.jit.records import address_of, record_at


def test_our_own_indexes_are_checked_just_when_numba_is_told_to():
    """So the first pass of `make test` runs what users get, and the second finds a kernel that strays."""

    def read(address, index):
        return record_at(Outcome, address).start[index]

    outcome = Outcome()
    outcome.start[7], outcome.winner = -5, 3
    call = compiled(read, "a test").call
    assert call(address_of(outcome), 7) == -5
    if os.environ.get("NUMBA_BOUNDSCHECK") != "1":
        assert call(address_of(outcome), 8) == 3  # the next field
        return
    for index in (8, -1):
        with pytest.raises(IndexError):
            call(address_of(outcome), index)
