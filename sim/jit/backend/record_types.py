"""Teach Numba to read and write the records of records.py.

NumPy's structured records would do the same job, but they cannot point to shared buffers or be made
read-only, their small unsigned fields turn `a - b` into a huge number, and every index pays for
wrap-around. Here a negative index is out of range.
"""

import ctypes
import hashlib
import operator
from dataclasses import replace

import numpy as np
from llvmlite import ir
from numba import config, extending, from_dtype, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager, models
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate, Signature

from sim.common.errors import suggest
from sim.jit.backend.intrinsics import LONG, Values
from sim.jit.records import Field, Layout, label_of

# Writable is for kernels. A view is read-only, but for its scratch fields. What is fixed is shared by all games.
WRITABLE, READ_ONLY, SCRATCH, FIXED = "writable", "read-only", "scratch", "fixed"
CHANGEABLE = WRITABLE, SCRATCH
BYTES = cgutils.voidptr_t


def _digest(description: object) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:8]


class RecordClass(types.Dummy):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"class {layout.name}_{_digest(layout)}")


class Record(types.Type):
    def __init__(self, layout: Layout, access: str, variant: int = 0, is_trusted: bool = False) -> None:
        """`variant` is 2 for what `variant_at` gives, and 1 for the records directly within that."""
        self.layout, self.access, self.variant, self.is_trusted = layout, access, variant, is_trusted
        self.fields = {field.name: field for field in layout.fields}
        super().__init__(f"{layout.name}_{_digest((layout, access, variant, is_trusted))}")


class Items(types.Type):
    """An array inside a record or, with no shape, a buffer."""

    def __init__(self, field: Field, shape: tuple[int, ...], access: str, is_trusted: bool) -> None:
        self.field, self.shape, self.access, self.is_trusted = field, shape, access, is_trusted
        super().__init__(f"{field.name}_{_digest((field, shape, access, is_trusted))}")


extending.register_model(RecordClass)(models.OpaqueModel)
extending.register_model(Record)(models.OpaqueModel)


@extending.register_model(Items)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: DataModelManager, items: Items) -> None:
        super().__init__(manager, items, [("start", types.voidptr), ("length", types.int64)])


@extending.typeof_impl.register(type(ctypes.Structure))
def _typeof_record_class(cls: type, _: object) -> RecordClass | None:
    return RecordClass(cls.layout) if hasattr(cls, "layout") else None


def _value_type(field: Field, shape: tuple[int, ...], access: str, is_trusted: bool) -> types.Type:
    if shape:
        return Items(field, shape, access, is_trusted)
    if isinstance(field.item, Layout):
        return Record(field.item, access, 0, is_trusted)
    return {"b": types.boolean, "f": types.float64}.get(np.dtype(field.item).kind, types.int64)


def _access(owner: Record, field: Field) -> str:
    if field.scratch:
        return WRITABLE if owner.access == WRITABLE else SCRATCH
    return owner.access if field.held == "inline" else FIXED


def _field_type(owner: Record, field: Field) -> types.Type:
    access = _access(owner, field)
    if owner.variant and field.held == "inline" and isinstance(field.item, Layout) and not field.shape:
        return Record(field.item, access, owner.variant - 1)
    if field.held == "buffer":
        return Items(field, (), access, owner.is_trusted)
    return _value_type(field, field.shape, access, owner.is_trusted)


def size_of(field: Field, shape: tuple[int, ...]) -> int:
    one = field.item.size if isinstance(field.item, Layout) else np.dtype(field.item).itemsize
    return one * int(np.prod(shape))


def _offset(builder: ir.IRBuilder, pointer: ir.Value, distance: int | ir.Value) -> ir.Value:
    return builder.gep(pointer, [LONG(distance) if isinstance(distance, int) else distance], inbounds=True)


def _label(builder: ir.IRBuilder, instruction: ir.Value, field: Field, access: str) -> ir.Value:
    """Tell LLVM that different fields never overlap, so that it can keep them in registers."""
    module = builder.module
    kind = module.add_metadata([field.name, module.add_metadata(["records"]), LONG(0)])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, LONG(0)]))
    if access == FIXED:
        instruction.set_metadata("invariant.load", module.add_metadata([]))
    return instruction


def _labelled(owner: Record, field: Field) -> Field:
    return replace(field, name=label_of(owner.layout, field.name)) if field.constant else field


def _load(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field, wanted: types.Type, access: str
) -> ir.Value:
    if isinstance(wanted, Record):
        return pointer
    if isinstance(wanted, Items):
        return cgutils.make_anonymous_struct(builder, [pointer, LONG(wanted.shape[0])])
    stored = from_dtype(np.dtype(str(field.item)))
    cell = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    value = _label(builder, builder.load(cell), field, access)
    return context.cast(builder, context.data_model_manager[stored].from_data(builder, value), stored, wanted)


def _store(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field, value: ir.Value, given: types.Type
) -> None:
    stored = from_dtype(np.dtype(str(field.item)))
    value = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
    _label(builder, builder.store(value, builder.bitcast(pointer, value.type.as_pointer())), field, WRITABLE)


def _require_writable(field: Field, access: str, held: types.Type) -> None:
    if access not in CHANGEABLE or isinstance(held, Record | Items):
        raise TypingError(f"{field.name!r} is read-only")


@extending.infer_getattr
class _RecordAttributes(AttributeTemplate):
    key = Record

    def generic_resolve(self, owner: Record, name: str) -> types.Type:
        if name not in owner.fields:
            known = (name for name in owner.fields if not name.startswith("_"))
            raise TypingError(f"{owner.layout.name.lower()} has no {name!r}. {suggest(name, known)}")
        return _field_type(owner, owner.fields[name])


@extending.lower_getattr_generic(Record)
def _get_field(context: BaseContext, builder: ir.IRBuilder, owner: Record, base: ir.Value, name: str) -> ir.Value:
    field = owner.fields[name]
    wanted, pointer = _field_type(owner, field), _offset(builder, base, field.offset)
    if field.counted_by and _access(owner, field) != WRITABLE:
        length = _get_field(context, builder, owner, base, field.counted_by)
        return cgutils.make_anonymous_struct(builder, [pointer, length])
    if field.held == "inline":
        return _load(context, builder, pointer, _labelled(owner, field), wanted, _access(owner, field))
    target = _label(builder, builder.load(builder.bitcast(pointer, BYTES.as_pointer())), _labelled(owner, field), FIXED)
    if field.held == "link":
        return target
    length = builder.load(builder.bitcast(_offset(builder, pointer, 8), LONG.as_pointer()))
    return cgutils.make_anonymous_struct(builder, [target, _label(builder, length, field, FIXED)])


@extending.lower_setattr_generic(Record)
def _set_field(context: BaseContext, builder: ir.IRBuilder, sig: Signature, args: Values, name: str) -> None:
    owner, given = sig.args
    field = owner.fields[name]
    _require_writable(field, _access(owner, field), _field_type(owner, field))
    _store(context, builder, _offset(builder, args[0], field.offset), _labelled(owner, field), args[1], given)


def _is_index(index: types.Type) -> bool:
    return isinstance(index, types.Integer | types.IntEnumMember | types.Boolean)


def _item_pointer(
    context: BaseContext, builder: ir.IRBuilder, items: Items, value: ir.Value, index: ir.Value
) -> ir.Value:
    start, length = cgutils.unpack_tuple(builder, value, 2)
    if context.enable_boundscheck and (config.BOUNDSCHECK or not items.is_trusted):
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            message = f"an index into {items.field.name!r} is out of range"
            context.call_conv.return_user_exc(builder, IndexError, (message,))
    return _offset(builder, start, builder.mul(index, LONG(size_of(items.field, items.shape[1:]))))


def _type_get_item(items: types.Type, index: types.Type) -> Signature | None:
    if isinstance(items, Items) and _is_index(index):
        return _value_type(items.field, items.shape[1:], items.access, items.is_trusted)(items, types.int64)
    return None


def _type_set_item(items: types.Type, index: types.Type, value: types.Type) -> Signature | None:
    if isinstance(items, Items) and _is_index(index):
        held = _value_type(items.field, items.shape[1:], items.access, items.is_trusted)
        _require_writable(items.field, items.access, held)
        return types.none(items, types.int64, held)
    return None


@extending.lower_builtin(operator.getitem, Items, types.int64)
def _get_item(context: BaseContext, builder: ir.IRBuilder, sig: Signature, args: Values) -> ir.Value:
    items = sig.args[0]
    pointer = _item_pointer(context, builder, items, *args)
    return _load(context, builder, pointer, items.field, sig.return_type, items.access)


@extending.lower_builtin(operator.setitem, Items, types.int64, types.Any)
def _set_item(context: BaseContext, builder: ir.IRBuilder, sig: Signature, args: Values) -> ir.Value:
    items, _, given = sig.args
    _store(context, builder, _item_pointer(context, builder, items, *args[:2]), items.field, args[2], given)
    return context.get_dummy_value()


extending.type_callable(operator.getitem)(lambda _: _type_get_item)
extending.type_callable(operator.setitem)(lambda _: _type_set_item)
extending.type_callable(len)(lambda _: lambda items: types.int64 if isinstance(items, Items) else None)
extending.lower_builtin(len, Items)(lambda context, builder, sig, args: builder.extract_value(args[0], 1))
