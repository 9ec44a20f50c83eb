"""The vector instructions behind vectors.py. LLVM splits a row to fit the processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit import vectors
from sim.jit.backend.intrinsics import intrinsic_for

_INT, _LONG = ir.IntType(32), ir.IntType(64)
_ROW = ir.VectorType(ir.FloatType(), vectors.WIDTH)


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, _ROW.as_pointer()), align=4)


def _store(context: Any, builder: Any, address: Any, row: Any) -> Any:
    builder.store(row, builder.inttoptr(address, _ROW.as_pointer()), align=4)
    return context.get_dummy_value()


def _lanes(builder: Any, row: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(row, row, ir.VectorType(_INT, len(lanes))(list(lanes)))


def _where_positive(builder: Any, gate: Any, row: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, _ROW(None)), row, _ROW(None))


@intrinsic_for(vectors.sum_rows)
def _sum_rows(total: Any, start: Any, table: Any, indexes: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        so_far, numbers = cgutils.alloca_once(builder, _ROW), builder.inttoptr(args[3], _INT.as_pointer())
        builder.store(_load(builder, args[1]), so_far)
        with cgutils.for_range(builder, args[4]) as loop:
            number = builder.sext(builder.load(builder.gep(numbers, [loop.index])), _LONG)
            row = _load(builder, builder.add(args[2], builder.mul(number, _LONG(vectors.ROW_BYTES))))
            builder.store(builder.fadd(builder.load(so_far), row), so_far)
        return _store(context, builder, args[0], builder.load(so_far))

    return types.none(*[types.int64] * 5), build


@intrinsic_for(vectors.add_row)
def _add_row(total: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return _store(context, builder, args[0], builder.fadd(_load(builder, args[0]), _load(builder, args[1])))

    return types.none(types.int64, types.int64), build


@intrinsic_for(vectors.add_where_positive)
def _add_where_positive(total: Any, row: Any, factor: Any, gate: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        factors = _lanes(builder, builder.insert_element(_ROW(None), args[2], _INT(0)), [0] * vectors.WIDTH)
        added = _where_positive(builder, _load(builder, args[3]), builder.fmul(factors, _load(builder, args[1])))
        return _store(context, builder, args[0], builder.fadd(_load(builder, args[0]), added))

    return types.none(types.int64, types.int64, types.float32, types.int64), build


@intrinsic_for(vectors.dot_of_positives)
def _dot_of_positives(row: Any, weights: Any) -> Any:
    def build(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        given = _load(builder, args[0])
        products = builder.fmul(_where_positive(builder, given, given), _load(builder, args[1]))
        while (half := products.type.count // 2) > 0:
            products = builder.fadd(*(_lanes(builder, products, range(first, first + half)) for first in (0, half)))
        return builder.fpext(builder.extract_element(products, _INT(0)), ir.DoubleType())

    return types.float64(types.int64, types.int64), build
