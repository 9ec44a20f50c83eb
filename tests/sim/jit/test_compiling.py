import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.slow import slow

ENTRY = """
import logging
from helper import step
from sim.jit.compiler import compiled

logging.basicConfig(level=logging.INFO)

def entry(number):
    return step(number)

print(compiled(entry, "it").call(10))
"""


def write_helper(amount):
    Path("helper.py").write_text(
        f"from sim.jit.kernels import kernel\n@kernel\ndef step(n):\n    return n + {amount}\n"
    )


def start(**changes):
    Path("entry.py").write_text(ENTRY)
    environment = {**os.environ, "INSIDELANE_CACHE": "cache", **changes}
    return subprocess.Popen([sys.executable, "-B", "entry.py"], env=environment, stdout=-1, stderr=-1, text=True)


def outcome(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return int(out), "Compiling" in err


@pytest.mark.slow
def test_a_second_run_compiles_nothing_until_a_helper_in_another_file_is_edited():
    write_helper(1)
    assert [outcome(start()), outcome(start())] == [(11, True), (11, False)]
    write_helper(2)
    assert outcome(start()) == (12, True)


def test_numbas_switch_for_debugging_other_code_does_not_stop_ours():
    write_helper(1)
    assert outcome(start(NUMBA_DISABLE_JIT="1")) == (11, True)


@pytest.mark.slow
def test_two_first_runs_at_once_and_then_a_damaged_cache():
    write_helper(1)
    assert [outcome(process)[0] for process in [start(), start()]] == [11, 11]
    (stored,) = Path("cache").glob("*.kernel")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    stored.write_bytes(content)
    assert [outcome(start()), outcome(start())] == [(11, True), (11, False)]


@pytest.mark.slow
def test_a_cache_folder_that_cannot_be_made_gives_way_to_a_private_temporary_one(tmp_path):
    write_helper(1)
    unusable = {"INSIDELANE_CACHE": "helper.py/cache", "TMPDIR": str(tmp_path)}
    assert [outcome(start(**unusable)), outcome(start(**unusable))] == [(11, True), (11, False)]
    (spare,) = tmp_path.glob("insidelane-cache-*")
    spare.chmod(0o777)
    assert outcome(start(**unusable)) == (11, True)


@pytest.mark.slow
def test_a_cache_entry_with_a_right_checksum_that_cannot_be_loaded_is_compiled_afresh():
    write_helper(1)
    outcome(start())
    (stored,) = Path("cache").glob("*.kernel")
    stored.write_bytes(hashlib.sha256(b"no pickle").digest() + b"no pickle")
    assert [outcome(start()), outcome(start())] == [(11, True), (11, False)]


@pytest.mark.slow
def test_code_that_cannot_be_stored_still_runs():
    write_helper(1)
    Path("helper.py").write_text(Path("helper.py").read_text() + broken("numba.core.compiler", "CompileResult._reduce"))
    assert [outcome(start()), outcome(start())] == [(11, True), (11, True)]


def broken(module, name):
    return f"import {module}\n{module}.{name} = None\n"


def simulate_with(fault, strategy="my.py"):
    Path("my.py").write_text(
        "from strategies import strategy\n@strategy('fast111')\ndef mine(race, option, params):\n"
        "    return option.space\n"
    )
    line = f"simulate fast111 -s {strategy} -n 50 --seed 1 --no-report --json".split()
    environment = {**os.environ, "INSIDELANE_CACHE": "cache"}
    script = f"{fault}import cli\ncli.main()"
    return subprocess.run([sys.executable, "-c", script, *line], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("fault", "strategy"),
    [
        (broken("sim.jit.backend.libraries", "add_stub"), "my.py"),
        slow(broken("sim.jit.backend.libraries", "add_stub"), "greedy"),
        slow(broken("sim.jit.backend.libraries", "EntryLibrary._optimize_final_module"), "my.py"),
        ("import numba.core.codegen\ndel numba.core.codegen.JITCodeLibrary\n", "my.py"),
    ],
)
@pytest.mark.slow
def test_a_failing_compiler_is_not_blamed_on_the_strategy(fault, strategy):
    done = simulate_with(fault, strategy)
    assert done.returncode == 1 and "Numba, the compiler, failed" in done.stderr
    assert "Traceback" not in done.stderr and "my.py" not in done.stderr
