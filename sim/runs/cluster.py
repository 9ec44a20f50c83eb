"""Play parts on a dask.distributed cluster. Jobs travel as bytes and parts come back as bytes: no shared disk."""

import functools
import logging
import pickle
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from sim.arena import Arena
from sim.errors import InputError, InsidelaneError
from sim.runs.parts import play_part
from sim.runs.runner import Task
from sim.version import __version__

log = logging.getLogger("insidelane")
_CONNECT_SECONDS, _WORKER_SECONDS, _RECOUNT_SECONDS = 5, 15, 2


def version() -> str:
    """Plug-ins travel as bytecode, so Python's version must match too."""
    return f"insidelane {__version__} on Python {sys.version_info[0]}.{sys.version_info[1]}"


@functools.lru_cache(maxsize=32)
def _arena(job: bytes) -> Arena:
    return Arena(pickle.loads(job))


def play_remotely(job: bytes, first: int, end: int, keep_rows: bool) -> bytes:
    """Our own errors come back as values, so that Dask neither logs nor retries them."""
    try:
        return pickle.dumps(play_part(_arena(job), first, end, keep_rows))
    except InsidelaneError as error:
        return pickle.dumps(error)


def _errand(expected: str) -> Callable[..., bytes | str]:
    # An inner function travels whole, so neither the scheduler nor a stranger's worker needs to import it.
    def errand(*arguments: Any) -> bytes | str:
        """The result of playing or, in its place, the worker's version."""
        try:
            from sim.runs import cluster
        except ImportError:
            return "no insidelane"
        return cluster.play_remotely(*arguments) if arguments and cluster.version() == expected else cluster.version()

    return errand


def _wrong_version(worker: str, found: str) -> InputError:
    return InputError(f"{worker} has {found}, but this is {version()}. Install the same version on every worker.")


class _Pending:
    def __init__(self, future: Any) -> None:
        self.future = future

    def result(self) -> Any:
        try:
            outcome = self.future.result()
        except Exception as error:  # Dask has many types for a lost scheduler or workers that keep dying.
            raise InsidelaneError(f"The cluster failed: {type(error).__name__}: {error}.") from error
        if isinstance(outcome, str):
            raise _wrong_version("A worker", outcome)
        if isinstance(part := pickle.loads(outcome), InsidelaneError):
            raise part
        return part


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs the dask extra. In insidelane's folder, run: pip install '.[dask]'"
            ) from None
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
        self._errand, self._slots, self._counted = _errand(version()), 1, 0.0
        self._packed: tuple[Task, bytes] | None = None
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            for worker, found in self._client.run(self._errand).items():
                if found != version():
                    raise _wrong_version(f"The worker {worker}", found)
        except TimeoutError:
            self.close()
            raise InputError(f"The scheduler has no workers. Start one with `dask worker {address}`.") from None
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        """Two parts a thread, so that none waits on the network. Workers come and go, so they are recounted."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS and self._client.status == "running":
            threads = sum(self._client.nthreads().values())
            if not threads:
                log.warning("The cluster has no workers left. Waiting for one; Ctrl-C stops.")
            self._slots, self._counted = max(2 * threads, 1), time.monotonic()
        return self._slots

    def submit(self, task: Task, blocks: range) -> _Pending:
        import cloudpickle

        if self._packed is None or self._packed[0] is not task:
            self._packed = task, cloudpickle.dumps(task.arena.job)
        arguments = self._packed[1], blocks.start, blocks.stop, task.keep_rows
        return _Pending(self._client.submit(self._errand, *arguments, pure=False))

    def finished(self, futures: Iterable[_Pending]) -> Iterable[_Pending]:
        done = [pending for pending in futures if pending.future.done()]
        if not done:
            if self._client.status == "closed":
                raise InsidelaneError("The connection to the scheduler was lost.")
            time.sleep(0.01)
        return done

    def close(self) -> None:
        self._client.close()
