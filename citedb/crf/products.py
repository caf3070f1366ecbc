"""A product of small matrices for use inside kernels.

`np.dot` there would load scipy's BLAS, which slows a short run, and plain loops would slow a long one.
`benchmarks.internals` measures both. This leans on numba's internals, so pyproject.toml caps its version.
"""

from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen
from numba.extending import intrinsic

from citedb.crf.arrays import Floats
from citedb.jit import float_kernel

# Twelve vectors of sums and three of factors fill the sixteen registers of the narrower machines.
_ROWS, _VECTORS = 4, 3
_LANES = 16 if "+avx512f" in cast(Any, codegen).get_host_cpu_features() else 8
_COLUMNS = _VECTORS * _LANES
_emit: Any = cgutils


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """The compiler keeps a tile in registers only if it is spelled out in vectors."""
    left, right, product = (
        context.make_array(kind)(context, builder, array)
        for kind, array in zip(signature.args[:3], arguments[:3], strict=True)
    )
    row, column = arguments[3:]
    (height, depth), (_, width) = (_emit.unpack_tuple(builder, array.shape) for array in (left, right))
    vector, number = ir.VectorType(ir.FloatType(), _LANES), row.type
    first_lane = ir.Constant(ir.VectorType(ir.IntType(32), _LANES), None)
    zero = ir.Constant(vector, None)

    def cell(array: Any, row: Any, stride: Any, column: Any) -> Any:
        return builder.gep(array.data, [builder.add(builder.mul(row, stride), column)])

    def vector_at(array: Any, row: Any, part: int) -> Any:
        return builder.bitcast(cell(array, row, width, builder.add(column, number(part * _LANES))), vector.as_pointer())

    # Past the last row, the tile repeats it.
    last = builder.sub(height, number(1))
    rows = [builder.add(row, number(below)) for below in range(_ROWS)]
    rows = [builder.select(builder.icmp_signed("<", own, last), own, last) for own in rows]
    sums = [[_emit.alloca_once_value(builder, zero) for _ in range(_VECTORS)] for _ in rows]
    with _emit.for_range(builder, depth) as loop:
        factors = [builder.load(vector_at(right, loop.index, part), align=4) for part in range(_VECTORS)]
        for own, totals in zip(rows, sums, strict=True):
            value = builder.insert_element(zero, builder.load(cell(left, own, depth, loop.index)), number(0))
            spread = builder.shuffle_vector(value, zero, first_lane)
            for factor, total in zip(factors, totals, strict=True):
                term = builder.fmul(spread, factor, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
    for own, totals in zip(rows, sums, strict=True):
        for part, total in enumerate(totals):
            builder.store(builder.load(total), vector_at(product, own, part), align=4)


def _type_tile(typing: Any, left: Any, right: Any, product: Any, row: Any, column: Any) -> Any:
    matrix = types.float32[:, ::1]
    return types.void(matrix, matrix, matrix, types.intp, types.intp), _emit_tile


_tile: Any = intrinsic(_type_tile)


@float_kernel
def multiply(left: Floats, right: Floats, product: Floats) -> None:
    """All three are contiguous. It is quickest where the columns of `right` are a multiple of 48."""
    width = right.shape[1]
    if width >= _COLUMNS:
        for column in range(0, width, _COLUMNS):
            for row in range(0, len(left), _ROWS):
                _tile(left, right, product, row, min(column, width - _COLUMNS))
        return
    for row in range(len(left)):
        for column in range(width):
            total = np.float32(0)
            for inner in range(len(right)):
                total += left[row, inner] * right[inner, column]
            product[row, column] = total
