import os
import subprocess
import sys
from pathlib import Path

import pytest

ENTRY = """
import logging
from helper import step
from sim.native.compiler import compiled

logging.basicConfig(level=logging.INFO)

def entry(number):
    return step(number)

print(compiled(entry, "it").call(10))
"""


def write_helper(amount):
    Path("helper.py").write_text(
        f"from sim.native.compiler import kernel\n@kernel\ndef step(n):\n    return n + {amount}\n"
    )


def start(**changes):
    Path("entry.py").write_text(ENTRY)
    environment = {**os.environ, "INSIDELANE_CACHE": "cache", **changes}
    return subprocess.Popen([sys.executable, "-B", "entry.py"], env=environment, stdout=-1, stderr=-1, text=True)


def outcome(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return int(out), "Compiling" in err


def test_a_second_run_compiles_nothing_until_a_helper_in_another_file_is_edited():
    write_helper(1)
    assert [outcome(start()), outcome(start())] == [(11, True), (11, False)]
    write_helper(2)
    assert outcome(start()) == (12, True)


def test_two_first_runs_at_once_and_then_a_damaged_cache():
    write_helper(1)
    assert [outcome(process)[0] for process in [start(), start()]] == [11, 11]
    (stored,) = Path("cache").glob("*.kernel")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    stored.write_bytes(content)
    assert [outcome(start()), outcome(start())] == [(11, True), (11, False)]


def test_a_cache_folder_that_cannot_be_made_gives_way_to_a_private_temporary_one(tmp_path):
    write_helper(1)
    unusable = {"INSIDELANE_CACHE": "helper.py/cache", "TMPDIR": str(tmp_path)}
    assert [outcome(start(**unusable)), outcome(start(**unusable))] == [(11, True), (11, False)]
    (spare,) = tmp_path.glob("insidelane-cache-*")
    spare.chmod(0o777)
    assert outcome(start(**unusable)) == (11, True)


def test_the_tests_really_run_with_bounds_checks():
    from sim.native.compiler import compiled
    from sim.native.records import address_of, record_at
    from sim.referee import Outcome

    def read(address, index):
        return record_at(Outcome, address).start[index]

    outcome = Outcome()
    outcome.start[7] = -5
    assert compiled(read, "a test").call(address_of(outcome), 7) == -5
    for index in (8, -1):
        with pytest.raises(IndexError):
            compiled(read, "a test").call(address_of(outcome), index)
