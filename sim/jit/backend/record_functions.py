"""The compiled versions of the functions at the end of records.py."""

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit import records
from sim.jit.backend.intrinsics import INT, LONG, Typed, instructions_for, intrinsic_for
from sim.jit.backend.record_types import BYTES, CHANGEABLE, READ_ONLY, WRITABLE, Items, Record, RecordClass, size_of


def _extent(builder: ir.IRBuilder, kind: Record | Items, value: ir.Value) -> tuple[ir.Value, ir.Value]:
    """The start and the size in bytes of a record or an array."""
    if isinstance(kind, Record):
        return value, LONG(kind.layout.size)
    return builder.extract_value(value, 0), LONG(size_of(kind.field, kind.shape))


@intrinsic_for(records.address_of)
def _address_of(item: Record | Items) -> Typed:
    return types.int64(item), lambda builder, value: builder.ptrtoint(_extent(builder, item, value)[0], LONG)


def _record_at(cls: RecordClass, access: str, variant: int = 0, is_trusted: bool = False) -> Typed:
    made = Record(cls.layout, access, variant, is_trusted)
    return made(cls, types.int64), lambda builder, _, address: builder.inttoptr(address, BYTES)


intrinsic_for(records.record_at)(lambda cls, address: _record_at(cls, WRITABLE))
intrinsic_for(records.variant_at)(lambda cls, address: _record_at(cls, WRITABLE, variant=2))
intrinsic_for(records.view_at)(lambda cls, address: _record_at(cls, READ_ONLY))
intrinsic_for(records.trusted_view_at)(lambda cls, address: _record_at(cls, READ_ONLY, is_trusted=True))


@instructions_for(records.int_at)
def _int_at(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    return builder.sext(builder.load_atomic(builder.inttoptr(address, INT.as_pointer()), "monotonic", 4), LONG)


@instructions_for(records.long_at)
def _long_at(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    return builder.load(builder.inttoptr(address, LONG.as_pointer()))


@intrinsic_for(records.clear)
def _clear(item: Record | Items) -> Typed:
    if item.access not in CHANGEABLE:
        return None
    return types.none(item), lambda builder, value: cgutils.memset(builder, *_extent(builder, item, value), 0)


@intrinsic_for(records.copy)
def _copy(target: Record | Items, source: Record | Items) -> Typed:
    def emit(builder: ir.IRBuilder, written: ir.Value, read: ir.Value) -> None:
        start, size = _extent(builder, target, written)
        cgutils.raw_memcpy(builder, start, _extent(builder, source, read)[0], size, 1)

    return (types.none(target, source), emit) if target.access in CHANGEABLE else None


@instructions_for(records.copy_bytes)
def _copy_bytes(builder: ir.IRBuilder, target: ir.Value, source: ir.Value, size: ir.Value) -> None:
    cgutils.raw_memcpy(builder, builder.inttoptr(target, BYTES), builder.inttoptr(source, BYTES), size, 1)
