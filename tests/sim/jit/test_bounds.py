import os
import subprocess
import sys

import pytest

from sim.engine.outcome import Outcome
from sim.games.registry import GAME_KEYS
from sim.jit.compiler import compiled
from sim.jit.records import address_of, record_at


def run_checked(*arguments):
    """Numba reads the setting once, so it takes a process of its own."""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, "-m", *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.slow
def test_no_index_of_an_engine_or_of_expert_is_out_of_range(game):
    run_checked("tests.sim.jit.checked_games", game)


def test_our_own_indexes_are_checked_just_when_numba_is_told_to():
    """So the other tests run what users get, and the checked games find an index that is out of range."""

    def read(address, index):
        return record_at(Outcome, address).strategy[index]

    outcome = Outcome()
    outcome.strategy[7], outcome.winner = -5, 3
    call = compiled(read, "a test").call
    assert call(address_of(outcome), 7) == -5
    if os.environ.get("NUMBA_BOUNDSCHECK") != "1":
        assert call(address_of(outcome), 8) == 3  # the next field
        run_checked("pytest", __file__, "-p", "no:cacheprovider", "-k", "just_when_numba_is_told")
        return
    for index in (8, -1):
        with pytest.raises(IndexError):
            call(address_of(outcome), index)
