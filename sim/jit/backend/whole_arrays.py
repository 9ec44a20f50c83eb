"""Let users' code slice a record's array, and hand it whole to `min`, `max`, `sum` and their like in NumPy."""

import operator
from collections.abc import Callable

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic, overload

from sim.jit.backend.intrinsics import Values
from sim.jit.backend.record_types import Items
from sim.jit.records import Array

_ALLOCATES = {"strict": False, "jit_options": {"_nrt": True, "no_cfunc_wrapper": True}}


def _holds_numbers(items: types.Type) -> bool:
    return isinstance(items, Items) and len(items.shape) <= 1 and isinstance(items.field.item, str)


@intrinsic
def _read_only(_: object, array: types.Array) -> tuple[Signature, Callable[..., ir.Value]]:
    """A slice is a copy, so writing to it would change nothing, and must not seem to."""

    def lower(context: BaseContext, builder: ir.IRBuilder, sig: Signature, args: Values) -> ir.Value:
        context.nrt.incref(builder, array, args[0])
        return args[0]

    return array.copy(readonly=True)(array), lower


@overload(operator.getitem, **_ALLOCATES)
def _slice(items: types.Type, part: types.Type) -> Callable[..., np.ndarray] | None:
    if not (_holds_numbers(items) and isinstance(part, types.SliceType)):
        return None
    kind = {"b": np.bool_, "f": np.float64}.get(np.dtype(items.field.item).kind, np.int64)

    def sliced(items: Array, part: slice) -> np.ndarray:
        first, end, step = part.indices(len(items))
        values: np.ndarray = np.empty(len(range(first, end, step)), kind)
        for index in range(len(values)):
            values[index] = items[first + index * step]
        return _read_only(values)

    return sliced


def _take_whole(function: Callable[..., object]) -> None:
    @overload(function, **_ALLOCATES)
    def of_whole(items: types.Type) -> Callable[..., object] | None:
        return (lambda items: function(items[:])) if _holds_numbers(items) else None


for _function in (min, max, sum, np.min, np.max, np.sum, np.mean, np.argmin, np.argmax, np.asarray):
    _take_whole(_function)
