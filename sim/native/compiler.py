"""Mark functions for Numba, and turn an entry point into machine code."""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

from sim.native import bits, cache, records
from sim.native.reach import Reach
from sim.native.snapshot import Snapshot

F = TypeVar("F", bound=Callable[..., Any])
log = logging.getLogger("insidelane")
DOOR = ".door"  # ends the symbol by which a chooser is called; see calls.py

_UNCHECKED = {"forceinline": True, "error_model": "numpy", "boundscheck": False, "_nrt": False}
# A user's own functions get Python's errors, and may build lists and arrays.
_USERS = {"forceinline": True, "error_model": "python", "boundscheck": True, "_nrt": True}


def _marker(options: dict[str, Any]) -> Callable[[F], F]:
    def mark(function: F) -> F:
        function.compile_options = options  # type: ignore[attr-defined]
        return function

    return mark


kernel = _marker(_UNCHECKED)
"""Compiled into its caller. It trusts its tables."""

subroutine = _marker(_UNCHECKED | {"forceinline": False})
"""A kernel that is called, not copied in: for rare or large steps, which would bloat the hot path."""

checked = _marker(_UNCHECKED | {"boundscheck": True})
"""A kernel that a user's strategy may call, so its indexes are checked."""


@dataclass(frozen=True)
class Compiled:
    call: Callable[..., int]  # from Python, unless it is a chooser; releases the interpreter lock
    address: int  # of a chooser, for bits.call_chooser
    owner: Any  # keeps the machine code alive


_loaded: dict[str, Compiled] = {}
_registered: set[FunctionType] = set()


@functools.cache
def _toolchain() -> str:
    """What the machine code depends on besides the function's reach."""
    import numba
    from numba.core.registry import cpu_target

    here = Path(__file__).parent
    sources = [
        (here / name).read_bytes()
        for name in ("cache.py", "calls.py", "compiler.py", "instructions.py", "pipelines.py", "record_types.py")
    ]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return repr((sources, processor, sys.version, numba.__version__, numba.config.BOUNDSCHECK))


def _compile(entry: FunctionType, reach: Reach, key: str, is_chooser: bool) -> Any:
    import numba
    from numba.extending import register_jitable

    import sim.native.record_types  # noqa: F401  (registers the types)
    from sim.native.pipelines import ChooserPipeline, EntryPipeline, HelperPipeline

    plain = [function for function in reach.functions if function.__module__ not in (bits.__name__, records.__name__)]
    ours = {function for function in plain if hasattr(function, "compile_options")}
    for function in ours - _registered:
        options = vars(function)["compile_options"]
        register_jitable(**options, no_cfunc_wrapper=True, pipeline_class=HelperPipeline)(function)
        _registered.add(function)
    snapshot = Snapshot(set(plain) - ours, key)
    unique = snapshot.of(entry)
    for copy in snapshot.copies.values():
        if copy is not unique:
            register_jitable(**_USERS, no_cfunc_wrapper=True)(copy)
    options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}
    pipeline = ChooserPipeline if is_chooser else EntryPipeline
    dispatcher = numba.njit(unique, pipeline_class=pipeline, no_cpython_wrapper=is_chooser, **options)
    signature = numba.int64(*[numba.int64] * entry.__code__.co_argcount)
    dispatcher.targetctx.refresh()
    dispatcher.compile(signature)
    return dispatcher.overloads[signature.args]


def compiled(entry: Any, title: str, is_chooser: bool = False) -> Compiled:
    """Machine code for a function from integers to an integer: from memory, from disk or newly made."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    with global_compiler_lock:
        reach = Reach(entry)
        key = hashlib.sha256(f"{reach.digest} {is_chooser} {_toolchain()}".encode()).hexdigest()[:32]
        if key not in _loaded:
            result = cache.load(f"{key}.kernel", cpu_target.target_context)
            if result is None:
                log.info("Compiling %s (first use only)...", title)
                result = _compile(entry, reach, key, is_chooser)
                cache.save(f"{key}.kernel", result)
            address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name + DOOR * is_chooser)
            _loaded[key] = Compiled(result.entry_point, address, result)
        return _loaded[key]
