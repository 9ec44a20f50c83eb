"""Turn an entry point into machine code: from memory, from disk or newly made."""

import hashlib
import logging
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from sim.common.cache import cache_folder
from sim.common.errors import ToolchainError
from sim.jit.fingerprint import Fingerprint, is_ours

log = logging.getLogger("insidelane")


@dataclass(frozen=True)
class Compiled:
    call: Callable[..., int]  # from Python, unless it is a strategy; releases the interpreter lock
    address: int  # of a strategy, for bits.call_strategy
    owner: Any  # keeps the machine code alive


_loaded: dict[str, Compiled] = {}
before_compiling = ContextVar[Callable[[], object]]("before_compiling", default=lambda: None)


def _toolchain_error(title: str, error: Exception) -> ToolchainError:
    cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
    return ToolchainError(
        f"Numba, the compiler, failed on {title} ({cause}). The fault is not in your files. "
        "Install insidelane afresh in a new virtual environment, which brings a Numba that it is tested with."
    )


def _probe(race: int, player: int, count: int) -> int:
    return count - 1


def _build(entry: Any, fingerprint: Fingerprint, key: str, title: str, is_strategy: bool) -> Any:
    from sim.jit.backend.building import build

    try:
        return build(entry, fingerprint, key, is_strategy, tuned=True)
    except Exception as error:  # Numba reports its own faults and a user's under many types.
        first_error = error
    try:
        result = build(entry, fingerprint, f"{key}_plain", is_strategy, tuned=False)
    except Exception as error:
        if all(is_ours(function.__module__) for function in fingerprint.functions):
            raise _toolchain_error(title, error) from error
        try:  # The user's code is to blame only if sound code compiles.
            build(_probe, Fingerprint(_probe), f"{key}_probe", is_strategy, tuned=False)
        except Exception as probe_error:
            raise _toolchain_error(title, probe_error) from probe_error
        raise
    log.warning("The quick way of compiling failed (%s), so Numba's own was used.", type(first_error).__name__)
    return result


def _key(fingerprint: Fingerprint, is_strategy: bool) -> str:
    from sim.jit.backend import toolchain

    described = f"{fingerprint.code} {fingerprint.constants} {is_strategy} {toolchain.description()}"
    return hashlib.sha256(described.encode()).hexdigest()[:32]


def awaits_the_cache(entry: Any) -> bool:
    """Whether an entry point that is no strategy has yet to be compiled, and could then be stored."""
    from sim.jit.backend import cache

    key = _key(Fingerprint(entry), False)
    return key not in _loaded and cache_folder() is not None and cache.load(key) is None


def compiled(entry: Any, title: str, is_strategy: bool = False) -> Compiled:
    """Machine code for a function from integers to an integer."""
    try:
        from sim.jit.backend import cache, toolchain  # Here, so that `--help` does not wait for Numba.
    except Exception as error:
        raise _toolchain_error(title, error) from error

    with toolchain.LOCK:
        fingerprint = Fingerprint(entry)
        key = _key(fingerprint, is_strategy)
        if key not in _loaded:
            result = cache.load(key)
            if result is None:
                log.info("Compiling %s (first use only)...", title)
                before_compiling.get()()
                try:
                    result = _build(entry, fingerprint, key, title, is_strategy)
                except ImportError as error:
                    raise _toolchain_error(title, error) from error
                cache.save(key, result)
            _loaded[key] = Compiled(result.entry_point, toolchain.address_in(result, is_strategy), result)
        return _loaded[key]
