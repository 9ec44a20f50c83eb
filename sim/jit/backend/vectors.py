"""The vector instructions behind vectors.py. LLVM splits a row to fit the processor."""

from llvmlite import ir
from numba.core import cgutils

from sim.jit import vectors
from sim.jit.backend.intrinsics import INT, LONG, call_llvm, instructions_for

_ROW, _GRADIENT, _PRODUCTS = (ir.VectorType(item, vectors.WIDTH) for item in (ir.IntType(16), ir.FloatType(), INT))


def _load(builder: ir.IRBuilder, address: ir.Value, kind: ir.Type = _ROW) -> ir.Value:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=2)


def _store(builder: ir.IRBuilder, address: ir.Value, row: ir.Value) -> None:
    builder.store(row, builder.inttoptr(address, row.type.as_pointer()), align=2)


def _where_positive(builder: ir.IRBuilder, gate: ir.Value, row: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_signed(">", gate, _ROW(None)), row, _ROW(None))


@instructions_for(vectors.sum_rows)
def _sum_rows(
    builder: ir.IRBuilder, total: ir.Value, start: ir.Value, table: ir.Value, indexes: ir.Value, count: ir.Value
) -> None:
    so_far, numbers = cgutils.alloca_once(builder, _ROW), builder.inttoptr(indexes, INT.as_pointer())
    builder.store(_load(builder, start), so_far)
    with cgutils.for_range(builder, count) as loop:
        number = builder.sext(builder.load(builder.gep(numbers, [loop.index])), LONG)
        row = _load(builder, builder.add(table, builder.mul(number, LONG(vectors.ROW_BYTES))))
        builder.store(call_llvm(builder, f"sadd.sat.v{vectors.WIDTH}i16", _ROW, builder.load(so_far), row), so_far)
    _store(builder, total, builder.load(so_far))


@instructions_for(vectors.dot_of_positives)
def _dot_of_positives(builder: ir.IRBuilder, row: ir.Value, weights: ir.Value) -> ir.Value:
    given = _load(builder, row)
    factors = (_where_positive(builder, given, given), _load(builder, weights))
    products = builder.mul(*(builder.sext(each, _PRODUCTS) for each in factors))
    return builder.sext(call_llvm(builder, f"vector.reduce.add.v{vectors.WIDTH}i32", INT, products), LONG)


@instructions_for(vectors.add_gradient)
def _add_gradient(builder: ir.IRBuilder, total: ir.Value, gradient: ir.Value) -> None:
    _store(builder, total, builder.fadd(_load(builder, total, _GRADIENT), _load(builder, gradient, _GRADIENT)))


@instructions_for(vectors.add_where_positive)
def _add_where_positive(
    builder: ir.IRBuilder, gradient: ir.Value, row: ir.Value, factor: ir.Value, gate: ir.Value
) -> None:
    first = builder.insert_element(_GRADIENT(None), builder.fptrunc(factor, ir.FloatType()), INT(0))
    gated = builder.sitofp(_where_positive(builder, _load(builder, gate), _load(builder, row)), _GRADIENT)
    added = builder.fmul(builder.shuffle_vector(first, first, _PRODUCTS(None)), gated)
    _store(builder, gradient, builder.fadd(_load(builder, gradient, _GRADIENT), added))
