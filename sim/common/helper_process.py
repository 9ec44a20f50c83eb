"""A function from bytes to bytes, called in another process that only saves time, and so may fail."""

import os
import pickle
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

# As in cli.py, the search for garbage would be a large share of so short a life.
_SCRIPT = """
import gc, os, pickle, queue, sys, threading
gc.disable()
requests, pipe = queue.SimpleQueue(), os.fdopen(os.dup(0), "rb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # On Windows a library may not load while standard input is being read.
def listen():
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:  # The pipe closes when the program ends, in whatever way.
        os._exit(1)
threading.Thread(target=listen, daemon=True).start()
try:
    from {module} import {name}
    for given in iter(requests.get, None):
        sys.stdout.buffer.write({name}(given))
    sys.stdout.flush()
    os._exit(0)
finally:
    os._exit(1)
"""


def _write(pipe: IO[bytes], requests: Sequence[bytes | None]) -> None:
    pipe.write(b"".join(map(pickle.dumps, requests)))
    pipe.flush()


class HelperProcess:
    """It ends at the latest with this object, or with the program."""

    def __init__(self, function: Callable[[bytes], bytes]) -> None:
        line = [sys.executable, "-P", "-c", _SCRIPT.format(module=function.__module__, name=function.__name__)]
        found_in = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        self._process, exits = None, ExitStack()
        self._stop = weakref.finalize(self, exits.close)
        exits.enter_context(suppress(OSError))  # of a pipe that is closed with a request still in it
        self._writer = exits.enter_context(ThreadPoolExecutor(1))  # A full pipe would hold up the caller.
        with suppress(OSError):
            self._answer = exits.enter_context(tempfile.TemporaryFile())
            streams: Any = {"stdin": subprocess.PIPE, "stdout": self._answer, "stderr": subprocess.DEVNULL}
            self._process = exits.enter_context(subprocess.Popen(line, env=found_in, **streams))
            exits.callback(self._process.kill)

    def give(self, given: bytes, is_last: bool = True) -> None:
        """For one call of the function, after any that it has been given already."""
        if self._process and self._process.stdin:
            self._writer.submit(_write, self._process.stdin, [given, *[None] * is_last])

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
