import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.common.cpus import usable_cpus
from sim.games.formula_c.planner import planning
from sim.stats.totals import BATCHES
from strategies.lookup import find_all
from tests.support.command import COMMAND, spawn

CHILDREN = """
import multiprocessing, sys
import sim, strategies

def turns():
    run = sim.simulate("fast111", "greedy", games=3000, seed=1, threads=2)
    return int(run.games["turns"].sum())

if __name__ == "__main__":
    in_parent = turns()
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.apply(turns) == in_parent)
"""


@pytest.mark.slow
def test_forked_and_spawned_children_play_after_the_parent_has():
    Path("children.py").write_text(CHILDREN)
    done = subprocess.run([sys.executable, "children.py"], capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["True", "True"], done.stderr


@pytest.mark.slow
def test_with_no_home_no_terminal_and_an_ascii_locale():
    Path("file").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), "file/none")
    process = spawn(
        "compare fast111 --change rules.skid=push -n 50 --out r",
        stdin=subprocess.DEVNULL,
        env=os.environ | nowhere | {"PYTHONIOENCODING": "ascii"},
    )
    printed, said = process.communicate(timeout=300)
    assert process.returncode == 0 and Path("r/report.html").exists() and "\x1b" not in printed + said, said


@pytest.mark.slow
def test_with_standard_output_and_error_closed():
    command = ["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND, "simulate", "fast111", "-s", "greedy", "-n", "10"]
    assert subprocess.run([*command, "--no-report", "--out", "r"], timeout=300).returncode == 0
    assert sim.open_run("r").facts["games"] == 10


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "simulate", "fast111", "-s", "greedy", "-n", "20k", "--no-report"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # which is how a closed terminal reads
        while True:
            shown += os.read(ours, 4096)
    assert process.wait() == 0 and "━".encode() in shown and b"of 20,000 games" in shown


def test_the_default_thread_count_respects_the_cpus_allowed():
    allowed = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, {min(allowed)})
        assert usable_cpus() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_what_a_stored_run_holds_in_memory_does_not_grow():
    lineup = find_all("fast111", ["random"])
    trials = [sim.simulate("fast111", lineup, games=n * BATCHES, seed=1, out=f"r{n}").trial for n in (2, 20)]
    small, large = (sum(map(np.size, trial.totals.sums.values())) + len(trial._held) for trial in trials)
    assert small == large


def test_planning_keeps_to_the_threads_asked_for(monkeypatch):
    pools = []
    monkeypatch.setattr(planning, "ThreadPoolExecutor", lambda count: pools.append(count) or ThreadPoolExecutor(count))
    planning._guide.cache_clear()
    sim.simulate("formula-c", find_all("formula-c", ["random"]), games=1, threads=1)
    assert pools == [], "random drivers need no guide"
    sim.simulate("formula-c", find_all("formula-c", "greedy"), games=1, threads=1)
    assert pools == [1]
