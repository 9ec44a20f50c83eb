"""Hand an entry point, and all that it calls, to Numba."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core.compiler import CompileResult
from numba.core.types.functions import BaseFunction
from numba.core.typing import Context, Signature
from numba.extending import overload, register_jitable

import sim.jit.backend.record_functions
import sim.jit.backend.vectors
import sim.jit.backend.whole_arrays  # noqa: F401  (registers the records' types and what works on them)
from sim.jit import bits, records, vectors
from sim.jit.backend import pipelines
from sim.jit.backend.fresh_copies import FreshCopies
from sim.jit.backend.intrinsics import leave_out_unless_variant
from sim.jit.fingerprint import Fingerprint, is_ours

# A user's own functions get Python's errors, and may build lists and arrays.
_USERS = {"forceinline": True, "error_model": "python", "boundscheck": True, "_nrt": True}
_OURS = _USERS | {"_nrt": False, "pipeline_class": pipelines.HELPER}
_ENTRY = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}
_registered: set[FunctionType] = set()


def _register(kernel: FunctionType) -> None:
    is_variant_only = hasattr(kernel, "is_variant_only")

    def body_for(*given: types.Type, **named: types.Type) -> FunctionType | None:
        return None if is_variant_only and not given[0].variant else kernel

    if is_variant_only:
        leave_out_unless_variant(kernel)
    options = vars(kernel)["compile_options"] | {"no_cfunc_wrapper": True, "pipeline_class": pipelines.HELPER}
    overload(kernel, jit_options=options, strict=False)(body_for)
    _registered.add(kernel)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is set to debug other code. Ours calls by address, and so cannot run uncompiled."""
    numba.config.reload_config()  # Or compiling would, and would take up a change made since Numba was imported.
    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = disabled


_call_type = BaseFunction.get_call_type


@functools.cache
def _operator_type(function: BaseFunction, context: Context, given: tuple[types.Type, ...]) -> Signature:
    return _call_type(function, context, given, {})


def _remembered_type(function: BaseFunction, context: Context, given: tuple[types.Type, ...], named: Any) -> Signature:
    is_operator = getattr(function.typing_key, "__module__", "") == "_operator"
    if is_operator and not named and all(isinstance(each, types.Number | types.Boolean) for each in given):
        return _operator_type(function, context, tuple(given))
    return _call_type(function, context, given, named)


@contextmanager
def _remembering_operators() -> Iterator[None]:
    """Numba works out afresh what `a + b` gives each time that it meets it, which takes an eighth of a compile."""
    BaseFunction.get_call_type = _remembered_type  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        BaseFunction.get_call_type = _call_type  # type: ignore[method-assign]


@_jit_enabled()
@_remembering_operators()
def build(entry: Callable[..., int], fingerprint: Fingerprint, tag: str, is_strategy: bool) -> CompileResult:
    """Numba's compile result. `tag` is unique to it."""
    built_in = {module.__name__ for module in (bits, records, vectors)}
    plain = {each for each in fingerprint.functions if each.__module__ not in built_in}
    kernels = {function for function in plain if hasattr(function, "compile_options")}
    for function in kernels - _registered:
        _register(function)
    fresh = FreshCopies(plain - kernels, tag)
    unique = fresh.of(entry)
    for original, copy in fresh.copies.items():
        if copy is not unique:
            register_jitable(**(_OURS if is_ours(original.__module__) else _USERS), no_cfunc_wrapper=True)(copy)
    pipeline = pipelines.STRATEGY if is_strategy else pipelines.ENTRY
    dispatcher = numba.njit(unique, pipeline_class=pipeline, no_cpython_wrapper=is_strategy, **_ENTRY)
    signature = numba.int64(*[numba.int64] * entry.__code__.co_argcount)
    dispatcher.targetctx.refresh()
    dispatcher.compile(signature)
    return dispatcher.overloads[signature.args]
