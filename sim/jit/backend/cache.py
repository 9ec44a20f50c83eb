"""Compiled functions on disk: one checksummed file each, which appears whole or not at all.

Loading them needs only this little of Numba, which is quick to import.
"""

import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numba
from filelock import FileLock
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import _rebuild_env
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from sim.common.cache import cache_folder
from sim.jit.fingerprint import Fingerprint

LOCK = global_compiler_lock
STUB = ".stub"  # ends the symbol by which a strategy is called; see calls.py
_CHECKSUM_BYTES = 32
_FILES_KEPT = 400
_LONGEST_WAIT = 60  # seconds, in case the other process has been suspended


def processor() -> tuple[str, str, str]:
    """The system, the name and the features of the one that Numba compiles for."""
    return cpu_target.target_context.codegen().magic_tuple()


@functools.cache
def _toolchain() -> str:
    """What machine code depends on besides the function's own fingerprint."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return repr((sources, processor(), sys.version, numba.__version__, numba.config.BOUNDSCHECK))


def key_for(fingerprint: Fingerprint, is_strategy: bool) -> str:
    described = f"{fingerprint.code} {fingerprint.constants} {is_strategy} {_toolchain()}"
    return hashlib.sha256(described.encode()).hexdigest()[:32]


def symbol_of(result: CompileResult, is_strategy: bool) -> str:
    return result.fndesc.llvm_func_name + STUB * is_strategy


def address_in(result: CompileResult, is_strategy: bool) -> int:
    return result.library.get_pointer_to_function(symbol_of(result, is_strategy))


def bitcode_of(result: CompileResult) -> bytes:
    with LOCK:
        return result.library._get_module_for_linking().as_bitcode()


def _rebuild(payload: bytes) -> CompileResult:
    context = cpu_target.target_context
    if b"NRT_" in payload:
        context.refresh()  # Slow, and needed only by code that allocates.
    parts, environments = pickle.loads(payload)
    # Numba would import each function's module again, which a plug-in's does not allow and nothing here needs.
    return CompileResult._rebuild(context, *parts, [_rebuild_env("builtins", *stored) for stored in environments])


def _payload(result: CompileResult) -> bytes:
    *parts, environments = result._reduce()
    return dumps((parts, [(environment.consts, environment.env_name) for environment in environments]))


def read(key: str) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError):
        if where := cache_folder():
            path = where / f"{key}.kernel"
            stored = path.read_bytes()
            os.utime(path)
            checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            return payload if hashlib.sha256(payload).digest() == checksum else None
    return None


def write(key: str, payload: bytes) -> None:
    with suppress(OSError):
        if where := cache_folder():
            partial = where / f".{key}.{os.getpid()}"
            try:
                partial.write_bytes(hashlib.sha256(payload).digest() + payload)
                partial.replace(where / f"{key}.kernel")
            finally:
                partial.unlink(missing_ok=True)
            for stale in sorted(where.glob("*.kernel"), key=os.path.getmtime)[:-_FILES_KEPT]:
                stale.unlink()


@contextmanager
def claim(key: str) -> Iterator[None]:
    """Wait while another process compiles the same code, and make others wait meanwhile."""
    with ExitStack() as held:
        with suppress(OSError):  # which a timeout is too
            if where := cache_folder():
                held.callback(_forget, path := where / f".{key}.lock")
                held.enter_context(FileLock(path, timeout=_LONGEST_WAIT))
        yield


def _forget(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()


def load(key: str) -> CompileResult | None:
    with suppress(Exception):  # The cache is only a saving of time, whatever is wrong with it.
        if payload := read(key):
            return _rebuild(payload)
    return None


def save(key: str, result: CompileResult) -> None:
    with suppress(Exception):  # as in load
        if not result.library.has_dynamic_globals:
            write(key, _payload(result))
