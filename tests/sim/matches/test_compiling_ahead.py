"""The second process, which shares a first compile."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from filelock import FileLock

from sim.common.cpus import usable_cpus
from sim.common.helper_process import HelperProcess

BUSY = """
import filelock, pathlib, time
with filelock.FileLock("held"):
    pathlib.Path("begun").touch()
    time.sleep(120)
"""
START_AND_DIE = """
import os, pathlib, time
from sim.common.helper_process import HelperProcess
helper = HelperProcess(exec)
helper.give(pathlib.Path("busy.py").read_bytes())
while not os.path.exists("begun"):
    time.sleep(0.05)
os._exit(0)
"""
BEGIN_AND_WAIT = """
import sys, time, sim, sim.games.registry
from sim.matches.compiling_ahead import engine_begun
from sim.matches.engines import was_compiled
rules = sim.load_rules("pig")
with engine_begun(rules) as has_begun:
    while has_begun and not was_compiled(sim.games.registry.OWN, False):
        time.sleep(0.1)
print(has_begun, "numba" in sys.modules)
"""


def test_a_helper_answers_each_request_in_turn_also_one_larger_than_a_pipe():
    helper, large = HelperProcess(zlib.decompress), os.urandom(500_000)
    helper.give(zlib.compress(large), is_last=False)
    helper.give(zlib.compress(b"more"))
    assert helper.answer() == large + b"more"


def test_a_helper_that_fails_has_no_answer():
    helper = HelperProcess(zlib.decompress)
    helper.give(b"not compressed", is_last=False)
    helper.give(os.urandom(500_000))
    assert helper.answer() is None


def test_a_helper_ends_with_a_program_that_tidies_nothing_up():
    """Ctrl-C and SIGTERM end a command in that way. The lock is free once the helper is gone."""
    Path("busy.py").write_text(BUSY)
    subprocess.run([sys.executable, "-c", START_AND_DIE], check=True, timeout=100)
    with FileLock("held", timeout=30) as lock:
        assert lock.is_locked


@pytest.mark.skipif(usable_cpus() < 2, reason="One CPU gets no helper.")
def test_the_helper_alone_compiles_a_missing_engine_and_is_not_started_for_a_stored_one():
    environment = os.environ | {"INSIDELANE_CACHE": str(Path("cache").resolve())}
    line = [sys.executable, "-c", BEGIN_AND_WAIT]
    printed = [subprocess.check_output(line, env=environment, text=True, timeout=300).split() for _ in range(2)]
    assert printed == [["True", "False"], ["False", "False"]] and len(list(Path("cache").glob("*.kernel"))) == 1
