"""The vector instructions behind vectors.py. LLVM splits a row to fit the processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit import vectors
from sim.jit.backend.intrinsics import intrinsic_for

_INT, _LONG = ir.IntType(32), ir.IntType(64)
_ROW, _SLOPE, _PRODUCTS = (ir.VectorType(item, vectors.WIDTH) for item in (ir.IntType(16), ir.FloatType(), _INT))


def _load(builder: Any, address: Any, kind: Any = _ROW) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=2)


def _store(context: Any, builder: Any, address: Any, row: Any) -> Any:
    builder.store(row, builder.inttoptr(address, row.type.as_pointer()), align=2)
    return context.get_dummy_value()


def _llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _where_positive(builder: Any, gate: Any, row: Any) -> Any:
    return builder.select(builder.icmp_signed(">", gate, _ROW(None)), row, _ROW(None))


@intrinsic_for(vectors.sum_rows)
def _sum_rows(total: Any, start: Any, table: Any, indexes: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        so_far, numbers = cgutils.alloca_once(builder, _ROW), builder.inttoptr(args[3], _INT.as_pointer())
        builder.store(_load(builder, args[1]), so_far)
        with cgutils.for_range(builder, args[4]) as loop:
            number = builder.sext(builder.load(builder.gep(numbers, [loop.index])), _LONG)
            row = _load(builder, builder.add(args[2], builder.mul(number, _LONG(vectors.ROW_BYTES))))
            builder.store(_llvm(builder, f"sadd.sat.v{vectors.WIDTH}i16", _ROW, builder.load(so_far), row), so_far)
        return _store(context, builder, args[0], builder.load(so_far))

    return types.none(*[types.int64] * 5), build


@intrinsic_for(vectors.dot_of_positives)
def _dot_of_positives(row: Any, weights: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        given = _load(builder, args[0])
        factors = (_where_positive(builder, given, given), _load(builder, args[1]))
        products = builder.mul(*(builder.sext(each, _PRODUCTS) for each in factors))
        return builder.sext(_llvm(builder, f"vector.reduce.add.v{vectors.WIDTH}i32", _INT, products), _LONG)

    return types.int64(types.int64, types.int64), build


@intrinsic_for(vectors.add_slope)
def _add_slope(total: Any, slope: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return _store(context, builder, args[0], builder.fadd(*(_load(builder, each, _SLOPE) for each in args)))

    return types.none(types.int64, types.int64), build


@intrinsic_for(vectors.add_where_positive)
def _add_where_positive(slope: Any, row: Any, factor: Any, gate: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        first = builder.insert_element(_SLOPE(None), args[2], _INT(0))
        gated = builder.sitofp(_where_positive(builder, _load(builder, args[3]), _load(builder, args[1])), _SLOPE)
        added = builder.fmul(builder.shuffle_vector(first, first, _PRODUCTS(None)), gated)
        return _store(context, builder, args[0], builder.fadd(_load(builder, args[0], _SLOPE), added))

    return types.none(types.int64, types.int64, types.float32, types.int64), build
