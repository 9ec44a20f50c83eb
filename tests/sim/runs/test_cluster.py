"""A real scheduler and worker processes, on loopback."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client

import sim
from sim.runs import cluster
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json, spawn, wait_for
from tests.support.house_rules import written
from tests.support.own_games import write_skirmish


def free_address():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{listener.getsockname()[1]}"


class LocalCluster:
    def __init__(self, folder, python=sys.executable):
        self.python = python
        self.folder, self.address, self.processes = folder, free_address(), []
        self._start("scheduler", "--port", self.address.rpartition(":")[2], "--no-jupyter")

    def _start(self, *arguments, prelude=""):
        """In a folder of its own: nothing that the run needs is on a shared path."""
        script = f"{prelude}\nfrom dask.__main__ import main\nmain()"
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [self.python, "-c", script, *arguments, *options]
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        return self.processes[-1]

    def add_workers(self, count, prelude=""):
        with Client(self.address, timeout=60, set_as_default=False) as client:
            before = len(client.nthreads())
            workers = [
                self._start("worker", self.address, "--nthreads", "1", "--no-nanny", prelude=prelude)
                for _ in range(count)
            ]
            if count:
                client.wait_for_workers(before + count, timeout=60)
        return workers


@pytest.fixture
def local(tmp_path_factory):
    started = LocalCluster(tmp_path_factory.mktemp("elsewhere"))
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.mark.slow
def test_rows_equal_the_threaded_runs_with_a_plug_in_and_a_worker_killed_midway(local):
    Path("helper.py").write_text("def doubled(x):\n    return 2 * x\n")
    Path("strategies.py").write_text(
        "import helper\nfrom strategies import strategy\nfrom strategies.fast111 import greedy_score\n"
        "@strategy('fast111', k=1)\ndef mine(race, option, params):\n"
        "    return helper.doubled(greedy_score(race, option)) + params.k * option.car\n"
    )
    lineup = find_all("fast111", ["strategies.py:k=0.5", "random"])
    os.remove("helper.py"), os.remove("strategies.py")
    doomed, _ = local.add_workers(2)
    killed_at = []

    def kill_one(progress):
        if progress.done > 10_000 and not killed_at:
            doomed.kill()
            killed_at.append(progress.done)

    spread = sim.simulate("fast111", lineup, games=200_000, seed=1, scheduler=local.address, progress=kill_one)
    assert killed_at[0] < 150_000
    pd.testing.assert_frame_equal(spread.games, sim.simulate("fast111", lineup, games=200_000, seed=1).games)

    Path("bad.py").write_text(
        "from strategies import strategy\n@strategy('fast111')\ndef bad(r, o, p):\n    return r.space[99]\n"
    )
    said = refusal(f"simulate fast111 -s bad.py -n 10 --scheduler {local.address}")
    assert "The strategy bad failed in game" in said and "bad.py, line 4" in said
    assert (
        "attacker"
        in run(
            "sweep formula-c -s attacker -s greedy --vary "
            f"strategy.rate=0,1 -n 40 --no-report --scheduler {local.address}"
        ).stdout
    )


def test_a_house_rule_and_a_game_travel_to_the_workers_and_their_faults_come_back(local):
    rules = written("fast111", "on=When.MOVE_ENDS, car=3", "if not now.by_rule:\n    move(race, params.car, 1)")
    os.remove("mine.py")
    local.add_workers(1)
    there = sim.simulate(rules, "greedy", games=3000, seed=1, scheduler=local.address)
    assert there.games.equals(sim.simulate(rules, "greedy", games=3000, seed=1).games)
    with pytest.raises(sim.InputError, match=r"(?s)mine failed in game \d+ of seed 1.*line 5:\s+move"):
        sim.simulate(
            sim.load_rules(rules, ["house_rules.mine.car=9"]), "greedy", games=10, scheduler=local.address, seed=1
        )

    game, lineup = sim.load_rules(write_skirmish()), ["strong", "random"]
    os.remove("skirmish.py"), os.remove("cards.csv")
    there = sim.simulate(game, lineup, games=3000, seed=1, scheduler=local.address)
    assert there.games.equals(sim.simulate(game, lineup, games=3000, seed=1).games)
    with pytest.raises(sim.InputError, match=r"(?s)skirmish.py, line \d+.*score would become"):
        too_strong = sim.load_rules(game, ["cards.spark.power=1000000000"])
        sim.simulate(too_strong, lineup, games=100, seed=1, scheduler=local.address)


@pytest.mark.slow
def test_a_lost_scheduler_is_named_and_the_run_goes_on_without_it(local):
    local.add_workers(1)
    line = "simulate fast111 -s random --seed 1 --no-report --out r"
    process = spawn(f"{line} -n 1000M --scheduler {local.address}")
    wait_for(lambda: any(Path().glob("r/games/part-*")))
    local.processes[0].kill()
    said = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "Traceback" not in said
    assert f"scheduler at {local.address} was lost. What was played is kept." in said
    games = int(max(Path().glob("r/games/part-*")).name.split("-")[2]) + 100
    assert run_json(f"{line} -n {games} --resume")["games"] == games


@pytest.mark.slow
def test_no_workers_and_then_a_worker_of_another_version(local, monkeypatch):
    local.add_workers(0)
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 1)
    assert "has no workers" in refusal(f"simulate fast111 -n 10 --scheduler {local.address}")
    local.add_workers(1, prelude="import sim.version; sim.version.__version__ = '0.0.1'")
    assert "has insidelane 0.0.1" in refusal(f"simulate fast111 -n 10 --scheduler {local.address}")


def test_an_address_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    assert "No Dask scheduler answers" in refusal(f"simulate fast111 -n 10 --scheduler {free_address()}")


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "needs the dask extra" in refusal(f"simulate fast111 -n 10 --scheduler {free_address()}")


@pytest.mark.slow
def test_a_learned_player_travels_to_the_workers(local):
    player = sim.train("fast111", styles="expert", games=500, seed=1).player
    local.add_workers(1)
    there, here = (
        sim.simulate("fast111", [player, "greedy"], games=400, seed=1, scheduler=at) for at in (local.address, None)
    )
    assert there.games.equals(here.games)


@pytest.mark.parametrize("python", os.environ.get("OTHER_PYTHONS", "").split(os.pathsep))
@pytest.mark.slow
def test_a_cluster_of_other_versions_is_refused_and_its_workers_live(python, tmp_path):
    """`make test-platforms` gives real ones. Otherwise the worker only says that it has another Python."""
    pretence = "import distributed.versions as v; v.get_system_info = lambda: {'python': '3.9.0.final.0'}"
    other = LocalCluster(tmp_path, python or sys.executable)
    try:
        ready = f"from distributed import Client; Client({other.address!r}, timeout=60).wait_for_workers(1, timeout=60)"
        other._start("worker", other.address, "--nthreads", "1", "--no-nanny", prelude=pretence * (not python))
        subprocess.run([other.python, "-c", ready], check=True)
        message = run(f"simulate fast111 -n 10 --scheduler {other.address}", code=2).stderr
        assert "same versions" in message and "Traceback" not in message
        subprocess.run([other.python, "-c", ready], check=True)
        assert [process.poll() for process in other.processes] == [None, None]
    finally:
        for process in other.processes:
            process.kill()
            process.wait()
