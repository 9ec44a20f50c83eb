"""Records: fixed-shape state that Python and compiled code read under the same names.

A record is a ctypes structure. In compiled code it is a bare pointer (see record_types.py), so
passing one costs nothing, every whole number reads as a signed 64-bit integer whatever its storage,
and a strategy can be handed a view that it cannot write to.
"""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")
Array = Any  # Fixed-length items of a record, reached by index.

FLAG, BYTE, WORD = ctypes.c_bool, ctypes.c_uint8, ctypes.c_uint16
SHORT, INT, LONG = ctypes.c_int16, ctypes.c_int32, ctypes.c_int64
FLOAT, DOUBLE = ctypes.c_float, ctypes.c_double


@dataclass(frozen=True)
class Field:
    name: str
    item: "str | Layout"  # a NumPy type name, or another record
    shape: tuple[int, ...] = ()
    held: Literal["inline", "link", "buffer"] = "inline"
    scratch: bool = False
    offset: int = 0
    counted_by: str = ""
    temporary: bool = False
    constant: bool = False


@dataclass(frozen=True)
class Layout:
    name: str
    size: int
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class _Declared:
    ctype: Any
    spec: Field


def _declare(ctype: type, **traits: Any) -> Any:
    return _Declared(ctype, Field("", getattr(ctype, "layout", None) or np.dtype(ctype).name, **traits))


def field(
    ctype: type,
    *shape: int,
    scratch: bool = False,
    counted_by: str = "",
    temporary: bool = False,
    constant: bool = False,
) -> Any:
    """A number, a record or an array of them. A `scratch` field is writable even in a read-only view.

    In a view, an array ends at the number in the field that it is `counted_by`. A `temporary` field is no part
    of a position, and is left out of a snapshot. A `constant` one stays the same through a run, so that a specialised
    kernel may have its value written in.
    """
    return _declare(ctype, shape=shape, scratch=scratch, counted_by=counted_by, temporary=temporary, constant=constant)


def link(target: type, constant: bool = False) -> Any:
    """Another record, shared and never changed while a kernel runs. A `constant` one is small, and holds no address."""
    return _declare(target, held="link", constant=constant)


def buffer(ctype: type, *, scratch: bool = False) -> Any:
    """An array of any length, assigned from NumPy or ctypes. Kernels change it only if it is `scratch`."""
    return _declare(ctype, held="buffer", scratch=scratch)


def _link_property(slot: str) -> property:
    return property(
        lambda self: getattr(self, slot).contents, lambda self, target: setattr(self, slot, ctypes.pointer(target))
    )


def _buffer_property(slot: str, ctype: Any) -> property:
    def get(self: ctypes.Structure) -> ctypes.Array:
        items = ctype * getattr(self, slot + "_length")
        return ctypes.cast(getattr(self, slot), ctypes.POINTER(items)).contents

    def put(self: ctypes.Structure, values: ArrayLike | ctypes.Array) -> None:
        if not isinstance(values, ctypes.Array):
            flat = np.require(values, np.dtype(ctype), ["C", "W"]).reshape(-1)
            values = (ctype * len(flat)).from_buffer(flat)
        setattr(self, slot, values)  # ctypes keeps it alive
        setattr(self, slot + "_length", len(values))

    return property(get, put)


def record(cls: type[T]) -> type[T]:
    """Turn a class whose attributes are `field`, `link` and `buffer` into a record."""
    declared = {name: value for name, value in vars(cls).items() if isinstance(value, _Declared)}
    members: dict[str, object] = {"__doc__": cls.__doc__, "__module__": cls.__module__}
    slots: list[tuple[str, type]] = []
    for name, entry in declared.items():
        ctype = entry.ctype
        if entry.spec.held == "inline":
            for length in reversed(entry.spec.shape):
                ctype = ctype * length
            slots.append((name, ctype))
            continue
        slots.append((f"_{name}", ctypes.POINTER(ctype)))
        if entry.spec.held == "link":
            members[name] = _link_property(f"_{name}")
        else:
            slots.append((f"_{name}_length", LONG))
            members[name] = _buffer_property(f"_{name}", ctype)
    made: Any = type(cls.__name__, (ctypes.Structure,), {**members, "_fields_": slots})
    fields = (
        replace(entry.spec, name=name, offset=getattr(made, f"_{name}" if name in members else name).offset)
        for name, entry in declared.items()
    )
    made.layout = Layout(cls.__name__, ctypes.sizeof(made), tuple(fields))
    return made


def label_of(layout: Layout, name: str) -> str:
    """By which the reads of a constant are found in compiled code."""
    return f"{layout.name}.{name}"


def rows_of(cls: type, *shape: int) -> np.ndarray:
    """Zeroed records as a NumPy structured array, to fill and then assign to a `buffer`."""
    return np.zeros(shape, np.dtype(cls))


def many(cls: Any, count: int) -> ctypes.Array:
    """Zeroed records for a `buffer`, of a kind that holds addresses, which NumPy cannot."""
    return (cls * count)()


def fill(items: Array, values: Sequence[object] | np.ndarray) -> None:
    """Copy values into the start of a record's array."""
    np.ctypeslib.as_array(items)[: len(values)] = values


class CountedView:
    """A record for plain Python, whose counted arrays end where they do in a compiled view."""

    def __init__(self, viewed: Any) -> None:
        self._viewed = viewed

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._viewed, name)
        for entry in self._viewed.layout.fields:
            if entry.name == name and entry.counted_by:
                return (value._type_ * getattr(self._viewed, entry.counted_by)).from_buffer(value)
        return CountedView(value) if hasattr(value, "layout") else value


# The functions below have compiled versions in backend/record_functions.py.


def address_of(item: Any) -> int:
    return ctypes.addressof(item._viewed if isinstance(item, CountedView) else item)


def record_at(cls: type[T], address: int) -> T:
    return cls.from_address(address)  # type: ignore[attr-defined]


def variant_at(cls: type[T], address: int) -> T:
    """Like `record_at`, but `@variant_only` kernels run for the result and the records directly within it."""
    return record_at(cls, address)


def view_at(cls: type[T], address: int) -> T:
    """Like `record_at`, but compiled code that assigns to the result is refused."""
    return record_at(cls, address)


def trusted_view_at(cls: type[T], address: int) -> T:
    """Like `view_at`, for our own strategies: not even the helpers that users share check its indexes."""
    return record_at(cls, address)


def int_at(address: int) -> int:
    """The 32-bit integer there, read afresh each time."""
    return INT.from_address(address).value


def long_at(address: int) -> int:
    return LONG.from_address(address).value


def clear(item: Any) -> None:
    """Zero a record or an array."""
    ctypes.memset(ctypes.addressof(item), 0, ctypes.sizeof(item))


def copy(target: Any, source: Any) -> None:
    """Copy a record or an array over another of the same shape."""
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), ctypes.sizeof(target))


def copy_bytes(target: int, source: int, size: int) -> None:
    """From one address to another."""
    ctypes.memmove(target, source, size)
