"""Compiled functions on disk: one checksummed file each, which appears whole or not at all."""

import hashlib
import os
import pickle
from contextlib import suppress
from typing import Any

from numba.core.registry import cpu_target

from sim.common.cache import cache_folder

_CHECKSUM_BYTES = 32
_FILES_KEPT = 400


def _rebuild(payload: bytes) -> Any:
    from numba.core.compiler import CompileResult
    from numba.core.environment import _rebuild_env

    context = cpu_target.target_context
    if b"NRT_" in payload:
        context.refresh()  # Slow, and needed only by code that allocates.
    parts, environments = pickle.loads(payload)
    # Numba would import each function's module again, which a plug-in's does not allow and nothing here needs.
    return CompileResult._rebuild(context, *parts, [_rebuild_env("builtins", *stored) for stored in environments])


def _payload(result: Any) -> bytes:
    from numba.core.serialize import dumps

    *parts, environments = result._reduce()
    return dumps((parts, [(environment.consts, environment.env_name) for environment in environments]))


def load(key: str) -> Any:
    """The stored compile result, or None if it is missing, damaged or cannot be loaded."""
    with suppress(Exception):  # The cache is only a saving of time, whatever is wrong with it.
        if where := cache_folder():
            path = where / f"{key}.kernel"
            stored = path.read_bytes()
            os.utime(path)
            checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            return _rebuild(payload) if hashlib.sha256(payload).digest() == checksum else None
    return None


def save(key: str, result: Any) -> None:
    with suppress(Exception):  # as in load
        where = cache_folder()
        if where is None or result.library.has_dynamic_globals:
            return
        payload, partial = _payload(result), where / f".{key}.{os.getpid()}"
        try:
            partial.write_bytes(hashlib.sha256(payload).digest() + payload)
            partial.replace(where / f"{key}.kernel")
        finally:
            partial.unlink(missing_ok=True)
        for stale in sorted(where.glob("*.kernel"), key=os.path.getmtime)[:-_FILES_KEPT]:
            stale.unlink()
