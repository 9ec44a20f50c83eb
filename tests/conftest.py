import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("INSIDELANE_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "kernels"))
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
# A shell's background job ignores Ctrl-C, and would hand that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
