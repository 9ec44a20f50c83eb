"""Turn an entry point into machine code: from memory, from disk or newly made."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim.common.errors import ToolchainError
from sim.jit.fingerprint import Fingerprint, is_ours

if TYPE_CHECKING:
    from sim.jit.backend.cache import CompileResult

log = logging.getLogger("insidelane")


@dataclass(frozen=True)
class Compiled:
    call: Callable[..., int]  # from Python, unless it is a strategy; releases the interpreter lock
    address: int  # of a strategy, for bits.call_strategy
    owner: "CompileResult"  # keeps the machine code alive
    key: str  # in the cache


_loaded: dict[str, Compiled] = {}
before_compiling = ContextVar[Callable[[], object]]("before_compiling", default=lambda: None)


_uncompiled = [False]  # Not a context variable, as every thread of a study must follow it.


def is_uncompiled() -> bool:
    return _uncompiled[-1]


@contextmanager
def uncompiled(wanted: bool = True) -> Iterator[None]:
    """The states that are made meanwhile play a designer's game in plain Python."""
    _uncompiled.append(wanted or is_uncompiled())
    try:
        yield
    finally:
        _uncompiled.pop()


def _toolchain_error(title: str, error: Exception) -> ToolchainError:
    cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
    return ToolchainError(
        f"Numba, the compiler, failed on {title} ({cause}). The fault is not in your files. "
        "Install insidelane afresh in a new virtual environment, which brings a Numba that it is tested with."
    )


def _probe(view: int, player: int, count: int) -> int:
    return count - 1


def _build(
    entry: Callable[..., int], fingerprint: Fingerprint, key: str, title: str, is_strategy: bool
) -> "CompileResult":
    try:
        from sim.jit.backend.building import build

        return build(entry, fingerprint, key, is_strategy)
    except Exception as error:  # Numba reports its own faults and a user's under many types.
        if isinstance(error, ImportError) or all(is_ours(function.__module__) for function in fingerprint.functions):
            raise _toolchain_error(title, error) from error
        # The user's code is to blame only if sound code compiles.
        _build(_probe, Fingerprint(_probe), f"{key}_probe", title, is_strategy)
        raise


def packed(jobs: object) -> bytes:
    """For `pickle.loads` in another process, with any functions that have no name in a module."""
    from sim.jit.backend import cache

    return cache.dumps(jobs)


def _made(
    entry: Callable[..., int], fingerprint: Fingerprint, key: str, title: str, is_strategy: bool
) -> "CompileResult":
    from sim.jit.backend import cache

    log.info("Compiling %s (first use only)...", title)
    before_compiling.get()()
    with cache.claim(key):
        if (result := cache.load(key)) is None:
            result = _build(entry, fingerprint, key, title, is_strategy)
            cache.save(key, result)
    return result


def compiled(entry: Callable[..., int], title: str, is_strategy: bool = False) -> Compiled:
    """Machine code for a function from integers to an integer."""
    try:
        from sim.jit.backend import cache  # Here, so that `--help` does not wait for Numba.
    except Exception as error:
        raise _toolchain_error(title, error) from error

    with cache.LOCK:
        fingerprint = Fingerprint(entry)
        key = cache.key_for(fingerprint, is_strategy)
        if key not in _loaded:
            result = cache.load(key) or _made(entry, fingerprint, key, title, is_strategy)
            _loaded[key] = Compiled(result.entry_point, cache.address_in(result, is_strategy), result, key)
        return _loaded[key]
