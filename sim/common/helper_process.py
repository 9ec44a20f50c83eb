"""A function from bytes to bytes, called in another process that only saves time, and so may fail."""

import os
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

# As in cli.py, the search for garbage would be a large share of so short a life.
_SCRIPT = """
import gc, os, sys
gc.disable()
from {module} import {name}
sys.stdout.buffer.write({name}(sys.stdin.buffer.read()))
sys.stdout.flush()
os._exit(0)
"""


class HelperProcess:
    """It ends at the latest with this object, or with the program."""

    def __init__(self, function: Callable[[bytes], bytes], given: bytes) -> None:
        line = [sys.executable, "-P", "-c", _SCRIPT.format(module=function.__module__, name=function.__name__)]
        found_in = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        self._process, exits = None, ExitStack()
        self._stop = weakref.finalize(self, exits.close)
        with suppress(OSError), tempfile.TemporaryFile() as request:  # With pipes, one side would wait for the other.
            self._answer = exits.enter_context(tempfile.TemporaryFile())
            request.write(given)
            request.seek(0)
            self._process = exits.enter_context(
                subprocess.Popen(line, env=found_in, stdin=request, stdout=self._answer, stderr=subprocess.DEVNULL)
            )
            exits.callback(self._process.kill)

    def stop(self) -> None:
        self._stop()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def answer(self) -> bytes | None:
        """Wait for it. None if it has failed."""
        if self._process is None or self._process.wait() != 0:
            return None
        self._answer.seek(0)
        return self._answer.read()
