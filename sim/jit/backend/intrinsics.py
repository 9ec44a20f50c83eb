"""The machine instructions behind bits.py."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from sim.jit import bits

_LONG, _WIDE = ir.IntType(64), ir.IntType(128)
Intrinsic = Callable[..., Any]


def intrinsic_for(function: Any) -> Callable[[Intrinsic], Intrinsic]:
    """Compile calls of `function` in place. The intrinsic maps argument types to (signature, builder), or None."""

    def register(intrinsic: Intrinsic) -> Intrinsic:
        def typer(*args: Any) -> Any:
            typed = intrinsic(*args)
            return typed and typed[0]

        typer.__wrapped__ = intrinsic  # type: ignore[attr-defined]
        type_callable(function)(lambda _: typer)
        arguments = [types.Any] * intrinsic.__code__.co_argcount

        @lower_builtin(function, *arguments)
        def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            return intrinsic(*sig.args)[1](context, builder, sig, args)

        return intrinsic

    return register


def _on_words(count: int, build: Callable[..., Any]) -> Any:
    return types.int64(*[types.int64] * count), lambda context, builder, sig, args: build(builder, *args)


@intrinsic_for(bits.lowest_bit)
def _lowest_bit(word: Any) -> Any:
    return _on_words(1, lambda builder, word: builder.cttz(word, cgutils.false_bit))


@intrinsic_for(bits.count_bits)
def _count_bits(word: Any) -> Any:
    return _on_words(1, lambda builder, word: builder.ctpop(word))


@intrinsic_for(bits.shift_down)
def _shift_down(word: Any, places: Any) -> Any:
    return _on_words(2, lambda builder, word, places: builder.lshr(word, places))


@intrinsic_for(bits.high_product)
def _high_product(a: Any, b: Any) -> Any:
    def build(builder: Any, a: Any, b: Any) -> Any:
        product = builder.mul(builder.zext(a, _WIDE), builder.zext(b, _WIDE))
        return builder.trunc(builder.lshr(product, _WIDE(64)), _LONG)

    return _on_words(2, build)


@intrinsic_for(bits.rarely)
def _rarely(condition: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        bit = ir.IntType(1)
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), build


@intrinsic_for(bits.either)
def _either(condition: Any, if_true: Any, if_false: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        choice = builder.select(*args)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), build


@intrinsic_for(bits.prefetch)
def _prefetch(address: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        number, pointer = cgutils.int32_t, builder.inttoptr(args[0], cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [pointer.type, *[number] * 3])
        to_read, into_nearest, as_data = number(0), number(3), number(1)
        hint = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(hint, [pointer, to_read, into_nearest, as_data])
        return context.get_dummy_value()

    return types.none(types.int64), build


@intrinsic_for(bits.name_code)
def _name_code(name: Any) -> Any:
    if isinstance(name, types.StringLiteral):
        return types.int64(name), lambda *_: _LONG(bits.name_code(name.literal_value))
    return None


@type_callable(int)
def _type_int_of_member(_: Any) -> Any:
    return lambda member: types.int64 if isinstance(member, types.IntEnumMember) else None


@lower_builtin(int, types.IntEnumMember)
def _int_of_member(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return args[0]


def leave_out(function: Any, unless: Callable[[Any], object]) -> None:
    """Compile calls of a function as the number 0, unless the type of their first argument says otherwise."""

    def typer(first: Any, *others: Any) -> Any:
        return None if unless(first) else types.int64(first, *others)

    typer.__wrapped__ = function  # type: ignore[attr-defined]
    type_callable(function)(lambda _: typer)
    lower_builtin(function, types.VarArg(types.Any))(lambda *_: _LONG(0))
