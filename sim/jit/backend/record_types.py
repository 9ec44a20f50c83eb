"""Teach Numba to read and write the records of records.py.

NumPy's structured records would do the same job, but they cannot point to shared buffers or be made
read-only, their small unsigned fields turn `a - b` into a huge number, and every index pays for
wrap-around. Here a negative index is out of range.
"""

import ctypes
import hashlib
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from sim.common.errors import suggest
from sim.jit import records
from sim.jit.backend.intrinsics import intrinsic_for
from sim.jit.records import Field, Layout

# Writable is for kernels. A view is read-only, but for its scratch fields. What is fixed is shared by all games.
WRITABLE, READ_ONLY, SCRATCH, FIXED = "writable", "read-only", "scratch", "fixed"
_CHANGEABLE = WRITABLE, SCRATCH
_BYTES, _LONG = cgutils.voidptr_t, ir.IntType(64)


def _digest(description: object) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:8]


class RecordClass(types.Dummy):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"class {layout.name}_{_digest(layout)}")


class Record(types.Type):
    def __init__(self, layout: Layout, access: str, variant: int = 0) -> None:
        """`variant` is 2 for what `variant_at` gives, and 1 for the records directly within that."""
        self.layout, self.access, self.variant = layout, access, variant
        self.fields = {field.name: field for field in layout.fields}
        super().__init__(f"{layout.name}_{_digest((layout, access, variant))}")


class Items(types.Type):
    """An array inside a record or, with no shape, a buffer."""

    def __init__(self, field: Field, shape: tuple[int, ...], access: str) -> None:
        self.field, self.shape, self.access = field, shape, access
        super().__init__(f"{field.name}_{_digest((field, shape, access))}")


register_model(RecordClass)(models.OpaqueModel)
register_model(Record)(models.OpaqueModel)


@register_model(Items)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: Any, items: Items) -> None:
        super().__init__(manager, items, [("start", types.voidptr), ("length", types.int64)])


@typeof_impl.register(type(ctypes.Structure))
def _typeof_record_class(cls: Any, _: Any) -> RecordClass | None:
    return RecordClass(cls.layout) if hasattr(cls, "layout") else None


def _value_type(field: Field, shape: tuple[int, ...], access: str) -> Any:
    if shape:
        return Items(field, shape, access)
    if isinstance(field.item, Layout):
        return Record(field.item, access)
    return {"b": types.boolean, "f": types.float64}.get(np.dtype(field.item).kind, types.int64)


def _access(owner: Record, field: Field) -> str:
    if field.scratch:
        return WRITABLE if owner.access == WRITABLE else SCRATCH
    return owner.access if field.held == "inline" else FIXED


def _field_type(owner: Record, field: Field) -> Any:
    access = _access(owner, field)
    if owner.variant and field.held == "inline" and isinstance(field.item, Layout) and not field.shape:
        return Record(field.item, access, owner.variant - 1)
    return Items(field, (), access) if field.held == "buffer" else _value_type(field, field.shape, access)


def _size(field: Field, shape: tuple[int, ...]) -> int:
    one = field.item.size if isinstance(field.item, Layout) else np.dtype(field.item).itemsize
    return one * int(np.prod(shape))


def _offset(builder: Any, pointer: Any, distance: Any) -> Any:
    return builder.gep(pointer, [_LONG(distance) if isinstance(distance, int) else distance], inbounds=True)


def _label(builder: Any, instruction: Any, field: Field, access: str) -> Any:
    """Tell LLVM that different fields never overlap, so that it can keep them in registers."""
    module = builder.module
    kind = module.add_metadata([field.name, module.add_metadata(["records"]), _LONG(0)])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, _LONG(0)]))
    if access == FIXED:
        instruction.set_metadata("invariant.load", module.add_metadata([]))
    return instruction


def _storage(field: Field) -> Any:
    return types.boolean if field.item == "bool" else getattr(types, str(field.item))


def _items(context: Any, builder: Any, items: Items, start: Any, length: Any) -> Any:
    value = cgutils.create_struct_proxy(items)(context, builder)
    value.start, value.length = start, length
    return value._getvalue()


def _load(context: Any, builder: Any, pointer: Any, field: Field, wanted: Any, access: str) -> Any:
    if isinstance(wanted, Record):
        return pointer
    if isinstance(wanted, Items):
        return _items(context, builder, wanted, pointer, _LONG(wanted.shape[0]))
    stored = _storage(field)
    cell = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    value = _label(builder, builder.load(cell), field, access)
    return context.cast(builder, context.data_model_manager[stored].from_data(builder, value), stored, wanted)


def _store(context: Any, builder: Any, pointer: Any, field: Field, value: Any, given: Any) -> None:
    stored = _storage(field)
    value = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
    _label(builder, builder.store(value, builder.bitcast(pointer, value.type.as_pointer())), field, WRITABLE)


def _require_writable(field: Field, access: str, held: Any) -> None:
    if access not in _CHANGEABLE or isinstance(held, Record | Items):
        raise TypingError(f"{field.name!r} is read-only")


@infer_getattr
class _RecordAttributes(AttributeTemplate):
    key = Record

    def generic_resolve(self, owner: Record, name: str) -> Any:
        if name not in owner.fields:
            known = (name for name in owner.fields if not name.startswith("_"))
            raise TypingError(f"{owner.layout.name.lower()} has no {name!r}. {suggest(name, known)}")
        return _field_type(owner, owner.fields[name])


@lower_getattr_generic(Record)
def _get_field(context: Any, builder: Any, owner: Record, base: Any, name: str) -> Any:
    field = owner.fields[name]
    wanted, pointer = _field_type(owner, field), _offset(builder, base, field.offset)
    if field.counted_by and _access(owner, field) != WRITABLE:
        return _items(context, builder, wanted, pointer, _get_field(context, builder, owner, base, field.counted_by))
    if field.held == "inline":
        return _load(context, builder, pointer, field, wanted, _access(owner, field))
    target = _label(builder, builder.load(builder.bitcast(pointer, _BYTES.as_pointer())), field, FIXED)
    if field.held == "link":
        return target
    length = builder.load(builder.bitcast(_offset(builder, pointer, 8), _LONG.as_pointer()))
    return _items(context, builder, wanted, target, _label(builder, length, field, FIXED))


@lower_setattr_generic(Record)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    owner, given = sig.args
    field = owner.fields[name]
    _require_writable(field, _access(owner, field), _field_type(owner, field))
    _store(context, builder, _offset(builder, args[0], field.offset), field, args[1], given)


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.IntEnumMember | types.Boolean)


def _item_pointer(context: Any, builder: Any, items: Items, value: Any, index: Any) -> Any:
    array = cgutils.create_struct_proxy(items)(context, builder, value=value)
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, array.length)):
            message = f"an index into {items.field.name!r} is out of range"
            context.call_conv.return_user_exc(builder, IndexError, (message,))
    return _offset(builder, array.start, builder.mul(index, _LONG(_size(items.field, items.shape[1:]))))


@type_callable(operator.getitem)
def _type_get_item(_: Any) -> Any:
    def typer(items: Any, index: Any) -> Any:
        if isinstance(items, Items) and _is_index(index):
            return signature(_value_type(items.field, items.shape[1:], items.access), items, types.int64)
        return None

    return typer


@lower_builtin(operator.getitem, Items, types.int64)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    items = sig.args[0]
    pointer = _item_pointer(context, builder, items, *args)
    return _load(context, builder, pointer, items.field, sig.return_type, items.access)


@type_callable(operator.setitem)
def _type_set_item(_: Any) -> Any:
    def typer(items: Any, index: Any, value: Any) -> Any:
        if isinstance(items, Items) and _is_index(index):
            held = _value_type(items.field, items.shape[1:], items.access)
            _require_writable(items.field, items.access, held)
            return signature(types.none, items, types.int64, held)
        return None

    return typer


@lower_builtin(operator.setitem, Items, types.int64, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    items, _, given = sig.args
    _store(context, builder, _item_pointer(context, builder, items, *args[:2]), items.field, args[2], given)
    return context.get_dummy_value()


@type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda items: types.int64 if isinstance(items, Items) else None


@lower_builtin(len, Items)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


def _extent(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The start and the size in bytes of a record or an array."""
    if isinstance(kind, Record):
        return value, _LONG(kind.layout.size)
    return builder.extract_value(value, 0), _LONG(_size(kind.field, kind.shape))


@intrinsic_for(records.address_of)
def _address_of(item: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.ptrtoint(_extent(builder, item, args[0])[0], _LONG)

    return types.int64(item), build


def _pointer_from_address(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.inttoptr(args[1], _BYTES)


@intrinsic_for(records.record_at)
def _record_at(cls: Any, address: Any) -> Any:
    return Record(cls.layout, WRITABLE)(cls, types.int64), _pointer_from_address


@intrinsic_for(records.variant_at)
def _variant_at(cls: Any, address: Any) -> Any:
    return Record(cls.layout, WRITABLE, variant=2)(cls, types.int64), _pointer_from_address


@intrinsic_for(records.view_at)
def _view_at(cls: Any, address: Any) -> Any:
    return Record(cls.layout, READ_ONLY)(cls, types.int64), _pointer_from_address


@intrinsic_for(records.int_at)
def _int_at(address: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        cell = builder.inttoptr(args[0], ir.IntType(32).as_pointer())
        return builder.sext(builder.load_atomic(cell, "monotonic", 4), _LONG)

    return types.int64(types.int64), build


@intrinsic_for(records.clear)
def _clear(item: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        cgutils.memset(builder, *_extent(builder, item, args[0]), 0)
        return context.get_dummy_value()

    return (types.none(item), build) if item.access in _CHANGEABLE else None


@intrinsic_for(records.copy)
def _copy(target: Any, source: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        start, size = _extent(builder, target, args[0])
        cgutils.raw_memcpy(builder, start, _extent(builder, source, args[1])[0], size, 1)
        return context.get_dummy_value()

    return (types.none(target, source), build) if target.access in _CHANGEABLE else None


@intrinsic_for(records.copy_bytes)
def _copy_bytes(target: Any, source: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, builder.inttoptr(args[0], _BYTES), builder.inttoptr(args[1], _BYTES), args[2], 1)
        return context.get_dummy_value()

    return types.none(*[types.int64] * 3), build


@intrinsic_for(records.add_fields)
def _add_fields(total: Any, amounts: Any, times: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), len(total.fields))
        target, source = (builder.bitcast(pointer, vector.as_pointer()) for pointer in args[:2])
        factors = vector(None)
        for index in range(vector.count):
            factors = builder.insert_element(factors, builder.trunc(args[2], vector.element), _LONG(index))
        added = builder.mul(builder.load(source, align=4), factors)
        builder.store(builder.add(builder.load(target, align=4), added), target, align=4)
        return context.get_dummy_value()

    all_ints = all((field.item, field.shape, field.held) == ("int32", (), "inline") for field in total.layout.fields)
    fits = all_ints and total.layout == amounts.layout and total.access == WRITABLE
    return (types.none(total, amounts, types.int64), build) if fits else None
