"""Compile a Python function as a few machine instructions, in place of a call. Those of bits.py are here."""

import functools
import inspect
from collections.abc import Callable, Sequence
from types import FunctionType

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import lower_builtin, type_callable

from sim.jit import bits

INT, LONG, _WIDE = ir.IntType(32), ir.IntType(64), ir.IntType(128)
_NUMBA_TYPES = {int: types.int64, bool: types.boolean, float: types.float64, None: types.none}
Values = Sequence[ir.Value]
Emit = Callable[..., ir.Value]  # adds instructions, given a builder and the arguments' values
Typed = tuple[Signature, Emit] | None  # None where the arguments do not fit


def intrinsic_for(function: Callable[..., object]) -> Callable[[Callable[..., Typed]], None]:
    """For a function whose instructions depend on its arguments' types, which the decorated one is given."""

    def register(choose: Callable[..., Typed]) -> None:
        @functools.wraps(function)  # Numba checks a call against its parameters.
        def signature_for(*given: types.Type) -> Signature | None:
            typed = choose(*given)
            return typed[0] if typed else None

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: BaseContext, builder: ir.IRBuilder, sig: Signature, args: Values) -> ir.Value:
            typed = choose(*sig.args)
            assert typed is not None
            result = typed[1](builder, *args)
            return context.get_dummy_value() if sig.return_type == types.none else result

        type_callable(function)(lambda _: signature_for)

    return register


def instructions_for(function: Callable[..., object]) -> Callable[[Emit], None]:
    """For a function of numbers, whose annotations give their types."""
    *parameters, result = (_NUMBA_TYPES[kind] for kind in inspect.get_annotations(function).values())
    return lambda emit: intrinsic_for(function)(lambda *_: (result(*parameters), emit))


def call_llvm(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    """One of LLVM's own intrinsics."""
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def leave_out_unless_variant(kernel: FunctionType) -> None:
    """Compile its calls as the number 0, unless their first argument comes from `variant_at`."""
    intrinsic_for(kernel)(lambda *given: None if given[0].variant else (types.int64(*given), lambda *_: LONG(0)))


instructions_for(bits.lowest_bit)(lambda builder, word: builder.cttz(word, cgutils.false_bit))
instructions_for(bits.count_bits)(ir.IRBuilder.ctpop)
instructions_for(bits.shift_down)(ir.IRBuilder.lshr)


@instructions_for(bits.high_product)
def _high_product(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    product = builder.mul(builder.zext(a, _WIDE), builder.zext(b, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), LONG)


@instructions_for(bits.rarely)
def _rarely(builder: ir.IRBuilder, condition: ir.Value) -> ir.Value:
    return call_llvm(builder, "expect.i1", condition.type, condition, cgutils.false_bit)


@instructions_for(bits.either)
def _either(builder: ir.IRBuilder, condition: ir.Value, if_true: ir.Value, if_false: ir.Value) -> ir.Value:
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@instructions_for(bits.prefetch)
def _prefetch(builder: ir.IRBuilder, address: ir.Value) -> None:
    pointer, to_read, into_nearest, as_data = builder.inttoptr(address, cgutils.voidptr_t), INT(0), INT(3), INT(1)
    call_llvm(builder, "prefetch.p0", ir.VoidType(), pointer, to_read, into_nearest, as_data)


@intrinsic_for(bits.name_code)
def _name_code(name: types.Type) -> Typed:
    if isinstance(name, types.StringLiteral):
        return types.int64(name), lambda *_: LONG(bits.name_code(name.literal_value))
    return None


# Numba has no int() of an IntEnum's member.
type_callable(int)(lambda _: lambda member: types.int64 if isinstance(member, types.IntEnumMember) else None)
lower_builtin(int, types.IntEnumMember)(lambda context, builder, sig, args: args[0])
