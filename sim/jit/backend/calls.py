"""Calls by address: from an engine to a strategy, and to a watcher.

Numba returns a result through memory, and the engine would wait for it at every decision. So a strategy gets
a stub of its own, which answers in a register.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit import bits
from sim.jit.backend.intrinsics import intrinsic_for

_LONG = ir.IntType(64)


def add_stub(function: ir.Function, name: str) -> None:
    """Wrap a function that Numba made. Its own results must not be negative: those carry Numba's error codes."""
    result_slot, *others = function.function_type.args
    stub = ir.Function(function.module, ir.FunctionType(_LONG, others), name)
    function.linkage = "internal"
    function.attributes.discard("noinline")  # set under NUMBA_DEBUGINFO
    function.attributes.add("alwaysinline")
    builder = ir.IRBuilder(stub.append_basic_block())
    result = builder.alloca(result_slot.pointee)
    code = builder.call(function, [result, *stub.args])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, code)):
        builder.ret(builder.or_(builder.zext(code, _LONG), _LONG(-(2**32))))
    builder.ret(builder.load(result))


@intrinsic_for(bits.call_strategy)
def _call_strategy(address: Any, race: Any, player: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        # The strategy describes an error straight into the slot that our own caller gave us.
        given = [context.call_conv._get_excinfo_argument(builder.function), *args[1:]]
        stub = builder.inttoptr(args[0], ir.FunctionType(_LONG, [value.type for value in given]).as_pointer())
        answer = builder.call(stub, given)
        with cgutils.if_unlikely(builder, builder.icmp_signed("<", answer, _LONG(0))):
            builder.ret(builder.trunc(answer, builder.function.return_value.type))
        return answer

    return types.int64(*[types.int64] * 4), build


@intrinsic_for(bits.call_watcher)
def _call_watcher(address: Any, event: Any, a: Any, b: Any, c: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.VoidType(), [_LONG] * 4).as_pointer()), args[1:])
        return context.get_dummy_value()

    return types.none(*[types.int64] * 5), build
