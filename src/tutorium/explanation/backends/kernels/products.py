"""Matrix products, a tile at a time, with the tile's sums in registers."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from tutorium.explanation.backends.kernels import lanes
from tutorium.explanation.backends.kernels.compiling import FEATURES, compiled
from tutorium.explanation.backends.kernels.lanes import LANES

Array = NDArray[Any]

TILE_ROWS = 8 if "+avx512f" in FEATURES else 4
PANEL = 4 * LANES
PANEL_ROWS = 6
_SPARE_ROWS = max(TILE_ROWS, PANEL_ROWS)
_CACHE_LINE = 64
ZERO = 128  # what stands for 0 among the unsigned bytes on the left of a product


def matrix(*shape: int, dtype: type[np.generic] = np.float32) -> Array:
    """Empty, starting on a cache line, and followed by spare rows for a last tile to overrun."""
    size = math.prod(shape)
    memory = np.empty(size + _SPARE_ROWS * shape[-1] + _CACHE_LINE, dtype)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + size].reshape(shape)


def panels(columns: Array, width: int) -> Array:
    """The right side of a product, given as its transpose, in strips that are read in order."""
    count, depth = columns.shape
    strips = matrix(count // width, depth, width, dtype=columns.dtype.type)
    strips[:] = columns.reshape(-1, width, depth).swapaxes(1, 2)
    return strips


def _tile(rows: int, vectors: int, kind: Any, step: Callable[..., Any]) -> Any:
    """`tile(left, right, out, upcoming)` fills the corner of `out` from that of `left @ right`.

    Meanwhile it fetches a cache line from the address `upcoming` on for each row of `right`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        left, right, out = (
            context.make_array(array)(context, builder, value)
            for array, value in zip(signature.args[:3], arguments, strict=False)
        )
        whole, word = context.get_value_type(types.intp), ir.IntType(32)

        def at(array: Any, row: Any, column: Any, element: Any) -> Any:
            offset = builder.mul(row, builder.extract_value(array.strides, 0))
            start = builder.bitcast(array.data, cgutils.voidptr_t)
            first = builder.bitcast(builder.gep(start, [offset]), element.as_pointer())
            return builder.gep(first, [column])

        sums = {
            (row, vector): cgutils.alloca_once_value(builder, kind(None))
            for row in range(rows)
            for vector in range(vectors)
        }
        upcoming = builder.inttoptr(arguments[3], cgutils.voidptr_t)
        with cgutils.for_range(builder, builder.extract_value(right.shape, 0)) as loop:
            if vectors > 1:
                line = builder.gep(upcoming, [builder.mul(loop.index, whole(_CACHE_LINE))])
                to_read_from_level_two = word(0), word(2), word(1)
                lanes.call(
                    builder, "llvm.prefetch.p0", ir.VoidType(), line, *to_read_from_level_two
                )
            columns = [
                builder.load(at(right, loop.index, whole(vector), kind), align=4)
                for vector in range(vectors)
            ]
            for (row, vector), place in sums.items():
                factor = builder.load(at(left, whole(row), loop.index, kind.element))
                factors = lanes.broadcast(builder, factor)
                builder.store(step(builder, factors, columns[vector], builder.load(place)), place)
        for (row, vector), place in sums.items():
            builder.store(builder.load(place), at(out, whole(row), whole(vector), kind), align=4)

    return intrinsic(lambda _, a, b, out, upcoming: (types.void(a, b, out, types.intp), generate))


def _four_byte_products(builder: Any, unsigned: Any, signed: Any, sums: Any) -> Any:
    return lanes.call(builder, "llvm.x86.avx512.vpdpbusd.512", sums.type, sums, unsigned, signed)


float_tile = _tile(TILE_ROWS, 1, lanes.FLOATS, lanes.multiply_add)
_integer_tile = _tile(PANEL_ROWS, PANEL // LANES, lanes.INTEGERS, _four_byte_products)


@compiled
def multiply_floats(left: Array, right: Array, out: Array) -> None:
    """`right` is in panels of `LANES` columns."""
    for panel in range(len(right)):
        for row in range(0, len(left), TILE_ROWS):
            float_tile(left[row:], right[panel], out[row:, panel * LANES :], 0)


def vnni_product(weight: Array) -> Callable[[Array], Array]:
    """What multiplies by `weight` with AVX-512 VNNI."""
    right, outputs = panels(weight.view(np.int32), PANEL), len(weight)

    def multiply(left: Array) -> Array:
        out = matrix(len(left), outputs, dtype=np.int32)
        _multiply_bytes(left, right, out)
        return out

    return multiply


@compiled
def _multiply_bytes(left: Array, right: Array, out: Array) -> None:
    size = right.strides[0]
    for panel in range(len(right)):
        # The first four tiles each fetch a quarter of the next panel from memory.
        following = np.intp(right.ctypes.data) + (panel + 1) * size
        for row in range(0, len(left), PANEL_ROWS):
            upcoming = following + min(row // PANEL_ROWS, 3) * (size // 4)
            _integer_tile(left[row:], right[panel], out[row:, panel * PANEL :], upcoming)
