"""Play parts on a dask.distributed cluster. Matches travel as bytes and parts come back as bytes: no shared disk."""

import functools
import logging
import pickle
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sim.common.errors import InputError, InsidelaneError, StrategyError
from sim.common.trust import trusting
from sim.matches.match import PYTHON
from sim.matches.simulator import Simulator
from sim.runs.parts import Part, play_part
from sim.runs.runner import Backlog
from sim.version import __version__

log, _dask_log = logging.getLogger("insidelane"), logging.getLogger("distributed.client")
_CONNECT_SECONDS, _WORKER_SECONDS, _RECOUNT_SECONDS = 5, 15, 2
_SAME = "Install the same versions of insidelane, Python and Dask on every machine."


def version() -> str:
    """Plug-ins travel as bytecode, so Python's version must match too."""
    return f"insidelane {__version__} on Python {PYTHON}"


@functools.lru_cache(maxsize=32)
def _simulator(match: bytes) -> Simulator:
    return Simulator(pickle.loads(match))


def play_remotely(match: bytes, first: int, end: int, keep_rows: bool) -> bytes:
    """Our own errors come back as values, so that Dask neither logs nor retries them."""
    try:
        with trusting(True):  # The sender has agreed to it, and Dask runs whatever it is sent.
            return pickle.dumps(play_part(_simulator(match), first, end, keep_rows))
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
    return InputError(f"{worker} has {found}, but this is {version()}. {_SAME}")


@dataclass(eq=False)
class _Pending:
    cluster: "Cluster"
    future: Any
    backlog: Backlog
    blocks: range

    def result(self) -> Part:
        with self.cluster.explaining_failures():
            outcome = self.future.result()
        if isinstance(outcome, str):
            raise _wrong_version("A worker", outcome)
        part: Part | InsidelaneError = pickle.loads(outcome)
        if isinstance(part, StrategyError):  # Only here is the plug-in's file, so fail again to name its line.
            play_part(self.backlog.simulator, self.blocks.start, self.blocks.stop, keep_rows=False)
        if isinstance(part, InsidelaneError):
            raise part
        return part


class Cluster:
    if_stuck = "A worker that is stuck in one stays so, even after its run is stopped, until it is restarted."

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs the dask extra. In insidelane's folder, run: pip install '.[dask]'"
            ) from None
        another_dask = InputError(
            f"The cluster at {address} has another Dask than this machine's {distributed.__version__}. {_SAME}"
        )
        try:
            with warnings.catch_warnings(action="ignore", category=distributed.versions.VersionMismatchWarning):
                self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
        except TypeError:  # An older scheduler does not know the arguments that it is sent.
            raise another_dask from None
        self._address, self._errand, self._slots, self._counted = address, _errand(version()), 1, 0.0
        self._packed: tuple[Backlog, bytes] | None = None
        _dask_log.addFilter(self._is_connected)  # Dask logs tracebacks about a lost scheduler, which we explain.
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            self._check_pythons()
            for worker, found in self._client.run(self._errand).items():
                if found != version():
                    raise _wrong_version(f"The worker {worker}", found)
        except TimeoutError:
            self.close()
            raise InputError(f"The scheduler has no workers. Start one with `dask worker {address}`.") from None
        except TypeError:
            self.close()
            raise another_dask from None
        except BaseException:
            self.close()
            raise

    def _check_pythons(self) -> None:
        """Before any code is sent, as another Python's bytecode crashes a worker."""
        versions = self._client.get_versions()
        hosts = {f"The worker {name}": each for name, each in versions["workers"].items()}
        for name, each in (hosts | {"The scheduler": versions["scheduler"]}).items():
            if not (python := each["host"]["python"]).startswith(f"{PYTHON}."):
                raise _wrong_version(name, f"Python {'.'.join(python.split('.')[:2])}")

    def _is_connected(self, _: object = None) -> bool:
        return bool(self._client.status == "running")

    def _lost(self) -> InsidelaneError:
        return InsidelaneError(f"The connection to the scheduler at {self._address} was lost.")

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask has many types for a lost scheduler or workers that keep dying.
            if isinstance(error, OSError) or not self._is_connected():
                raise self._lost() from error
            raise InsidelaneError(f"The cluster failed: {type(error).__name__}: {str(error).rstrip('.')}.") from error

    @property
    def slots(self) -> int:
        """Two parts a thread, so that none waits on the network. Workers come and go, so they are recounted."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS and self._is_connected():
            with self.explaining_failures():
                threads = sum(self._client.nthreads().values())
            if not threads:
                log.warning("The cluster has no workers left. Waiting for one; Ctrl-C stops.")
            self._slots, self._counted = max(2 * threads, 1), time.monotonic()
        return self._slots

    def submit(self, backlog: Backlog, blocks: range) -> _Pending:
        import cloudpickle

        if self._packed is None or self._packed[0] is not backlog:
            self._packed = backlog, cloudpickle.dumps(backlog.simulator.match)
        arguments = self._packed[1], blocks.start, blocks.stop, backlog.keep_rows
        with self.explaining_failures():
            return _Pending(self, self._client.submit(self._errand, *arguments, pure=False), backlog, blocks)

    def finished(self, futures: Iterable[_Pending]) -> Iterable[_Pending]:
        done = [pending for pending in futures if pending.future.done()]
        if not done:
            if self._client.status == "closed":
                raise self._lost()
            time.sleep(0.01)
        return done

    def expect(self, backlog: Backlog, seconds: float) -> None:
        """A cluster's workers play on the general engine."""

    def close(self) -> None:
        self._client.close()
        _dask_log.removeFilter(self._is_connected)
