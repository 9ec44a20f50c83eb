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


def _everywhere(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    first = builder.insert_element(_GRADIENT(None), builder.fptrunc(number, ir.FloatType()), INT(0))
    return builder.shuffle_vector(first, first, _PRODUCTS(None))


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
    gated = builder.sitofp(_where_positive(builder, _load(builder, gate), _load(builder, row)), _GRADIENT)
    added = builder.fmul(_everywhere(builder, factor), gated)
    _store(builder, gradient, builder.fadd(_load(builder, gradient, _GRADIENT), added))


@instructions_for(vectors.step_row)
def _step_row(
    builder: ir.IRBuilder,
    weights: ir.Value,
    squares: ir.Value,
    rounded: ir.Value,
    gradient: ir.Value,
    rate: ir.Value,
    decay: ir.Value,
    epsilon: ir.Value,
) -> None:
    def apply(name: str, *rows: ir.Value) -> ir.Value:
        return call_llvm(builder, f"{name}.v{vectors.WIDTH}f32", _GRADIENT, *rows)

    given, mean = _load(builder, gradient, _GRADIENT), _load(builder, squares, _GRADIENT)
    mean = builder.fadd(mean, builder.fmul(_everywhere(builder, decay), builder.fsub(builder.fmul(given, given), mean)))
    size = builder.fadd(apply("sqrt", mean), _everywhere(builder, epsilon))
    moved = builder.fsub(
        _load(builder, weights, _GRADIENT), builder.fdiv(builder.fmul(_everywhere(builder, rate), given), size)
    )
    scaled = builder.fmul(moved, _GRADIENT(vectors.ONE))
    within = apply("minnum", apply("maxnum", scaled, _GRADIENT(-vectors.LARGEST)), _GRADIENT(vectors.LARGEST))
    _store(builder, squares, mean)
    _store(builder, weights, moved)
    _store(builder, rounded, builder.fptosi(apply("rint", within), _ROW))
