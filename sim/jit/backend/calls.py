"""Calls by address: from an engine to a strategy, and to a watcher.

Numba returns a result through memory, and the engine would wait for it at every decision. So a strategy gets
a stub of its own, which answers in a register.
"""

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from sim.jit import bits
from sim.jit.backend.intrinsics import LONG, instructions_for


def add_stub(function: ir.Function, name: str) -> None:
    """Wrap a function that Numba made. Its own results must not be negative: those carry Numba's error codes."""
    result_slot, *others = function.function_type.args
    stub = ir.Function(function.module, ir.FunctionType(LONG, others), name)
    function.linkage = "internal"
    function.attributes.discard("noinline")  # set under NUMBA_DEBUGINFO
    function.attributes.add("alwaysinline")
    builder = ir.IRBuilder(stub.append_basic_block())
    result = builder.alloca(result_slot.pointee)
    code = builder.call(function, [result, *stub.args])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, code)):
        builder.ret(builder.or_(builder.zext(code, LONG), LONG(-(2**32))))
    builder.ret(builder.load(result))


def _call(builder: ir.IRBuilder, address: ir.Value, result: ir.Type, *given: ir.Value) -> ir.Value:
    signature = ir.FunctionType(result, [value.type for value in given])
    return builder.call(builder.inttoptr(address, signature.as_pointer()), given)


@instructions_for(bits.call_strategy)
def _call_strategy(builder: ir.IRBuilder, address: ir.Value, *arguments: ir.Value) -> ir.Value:
    # The strategy describes an error straight into the slot that our own caller gave us.
    error_slot = cpu_target.target_context.call_conv._get_excinfo_argument(builder.function)
    answer = _call(builder, address, LONG, error_slot, *arguments)
    with cgutils.if_unlikely(builder, builder.icmp_signed("<", answer, LONG(0))):
        builder.ret(builder.trunc(answer, builder.function.return_value.type))
    return answer


instructions_for(bits.call_watcher)(lambda builder, address, *told: _call(builder, address, ir.VoidType(), *told))
