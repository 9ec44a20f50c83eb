import gc
import os
import signal
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("INSIDELANE_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "kernels"))
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
# A shell's background job ignores Ctrl-C, and would hand that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Numba makes millions of objects, and at the usual pace the search for cycles takes a twelfth of a compile's time.
gc.set_threshold(20_000)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    met = Counter()
    for item in items:
        if (marker := item.get_closest_marker("one_in")) and not item.get_closest_marker("slow"):
            if met[item.path, item.originalname] % marker.args[0]:
                item.add_marker(pytest.mark.slow)
            met[item.path, item.originalname] += 1


@pytest.fixture(autouse=True, scope="session")
def short_training():
    """Or each game that a test writes would cost `champion` a quarter of a minute."""
    from strategies.own import champion

    champion.USUAL_WORK, champion._MOST_TIMES = champion.USUAL_WORK / 100, 1


@pytest.fixture(autouse=True, scope="session")
def a_game_for_each_worker_to_compile(short_training):
    """Or the first files of both workers would compile the same code at the same time."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if game := {"gw0": "fast111", "gw1": "formula-c"}.get(worker):
        import sim
        import strategies

        for player in strategies.built_in(game).values():
            sim.simulate(game, player, games=1, seed=1, threads=1)
    if worker == "gw0":  # Its game is the quicker to compile.
        sim.simulate("kuhn-poker", "champion", games=1, seed=1, threads=1)


@pytest.fixture(autouse=True, scope="module")
def no_search_of_old_objects():
    """What is left after a file's tests is mostly Numba's, and stays to the end."""
    yield
    gc.collect(1)
    gc.freeze()


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unrendered_charts(monkeypatch):
    """For tests that read no chart. A report still builds each figure, but Matplotlib makes no picture of it.

    tests/release/ and tests/reports/files/ have the pictures made for every kind of study.
    """
    monkeypatch.setattr("reports.files.page.png_and_svg", lambda figure, name: (b"", ""))
