"""Exact products of bytes on AVX2, in about two thirds of the usual instructions.

AVX2 multiplies bytes into 16-bit sums of two, and widening those costs as much again. Here a run of
eight is added up in 16 bits first. That wraps around, but ends right whenever the true sum fits,
which the lengths of the two vectors prove. Where they do not, each step is widened by itself.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic

from tutorium.explanation.backends.kernels.compiling import compiled
from tutorium.explanation.backends.kernels.lanes import LANES, copy, load, magnitude, total
from tutorium.explanation.backends.kernels.products import PANEL_ROWS, ZERO, Array, matrix, panels

_STEPS = 8
_RUN = 4 * _STEPS
_LARGEST_SQUARE = (2**15 - 1) ** 2
# Of a step's four bytes, the first two go to one sum and the others to a second.
_IN_FIRST_SUM = np.array([[1, 1, 0, 0] * 4], np.float32)


def short_sum_product(weight: Array) -> Callable[[Array], Array]:
    """What multiplies by `weight`, which is within ±64."""
    steps = panels(weight.view(np.int32), LANES).reshape(-1, weight.shape[1] // _RUN, _STEPS, LANES)
    right = matrix(*steps.shape[:2], _STEPS + 1, LANES, dtype=np.int32)
    right[:, :, :_STEPS] = steps
    # A run's last row takes the left side's zero out of its sums, and `starts` puts it back.
    sums = steps.view(np.int8).sum(axis=2, dtype=np.int16)
    right[:, :, _STEPS] = (-ZERO * (sums[..., ::2] + sums[..., 1::2])).view(np.int32)
    starts = ZERO * weight.sum(axis=1, dtype=np.int32)[None]
    squares = _squares(weight.view(np.uint8) ^ ZERO, LANES)

    def multiply(left: Array) -> Array:
        out, tile = (matrix(len(left), width, dtype=np.int32) for width in (len(starts.T), LANES))
        _multiply(left, _squares(left, PANEL_ROWS), right, squares, starts, tile, out)
        return out

    return multiply


def _squares(values: Array, rows: int) -> Array:
    """For each run of so many rows, the greatest squared length of what goes into one sum."""
    squares = np.zeros((-(-len(values) // rows), values.shape[1] // _RUN), np.int64)
    _measure(values.view(np.int8), rows, _IN_FIRST_SUM, squares)
    return squares


@compiled
def _measure(values: Array, rows: int, in_first_sum: Array, squares: Array) -> None:
    for row in range(len(values)):
        greatest = squares[row // rows]
        for run in range(len(greatest)):
            a = ZERO - magnitude(load(values, row, run * _RUN))
            b = ZERO - magnitude(load(values, row, run * _RUN + LANES))
            both = a * a + b * b
            first = total(both * load(in_first_sum, 0, 0))
            greatest[run] = max(greatest[run], int(first), int(total(both) - first))


def _instructions(at_once: int) -> Iterator[str]:
    """In assembly, since LLVM reorders the additions until the sums no longer fit in registers.

    $0 is the tile, $1 the run of weights, and the rest are the left side's rows. Registers 0 to 11
    hold the sums, 12 and 13 a step's weights, and 14 and 15 are scratch.
    """
    ones = "vpcmpeqb %ymm14, %ymm14, %ymm14; vpabs{} %ymm14, %ymm14"
    for step in range(_STEPS):
        for half in (0, 1):
            yield f"vmovdqu {64 * step + 32 * half}($1), %ymm{12 + half}"
            if at_once == 1:  # -ZERO times each pair of weights
                yield f"{ones.format('b')}; vpmaddubsw %ymm{12 + half}, %ymm14, %ymm15"
                yield "vpsllw $$7, %ymm15, %ymm15; vpxor %ymm14, %ymm14, %ymm14"
                yield f"vpsubw %ymm15, %ymm14, %ymm{half}"
            elif step == 0:
                yield f"vmovdqu {64 * _STEPS + 32 * half}($1), %ymm{half}"
        for row in reversed(range(PANEL_ROWS)):  # the first row's registers hold where all start
            yield f"vpbroadcastd {4 * step}(${2 + row}), %ymm14"
            for half, sums in enumerate((2 * row, 2 * row + 1)):
                yield f"vpmaddubsw %ymm{12 + half}, %ymm14, %ymm15"
                yield f"vpaddw %ymm15, %ymm{sums if step % at_once else half}, %ymm{sums}"
        if (step + 1) % at_once == 0:
            yield ones.format("w")
            for sums in range(2 * PANEL_ROWS):
                yield f"vpmaddwd %ymm14, %ymm{sums}, %ymm15"
                yield f"vpaddd {32 * sums}($0), %ymm15, %ymm15; vmovdqu %ymm15, {32 * sums}($0)"


def _adder(at_once: int) -> Any:
    """Takes the addresses for `_instructions`, with the rows as the first one and a stride."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        binding.initialize_native_asmparser()
        *addresses, stride = arguments
        for _ in range(1, PANEL_ROWS):
            addresses.append(builder.add(addresses[-1], stride))
        kind = ir.FunctionType(ir.VoidType(), [stride.type] * len(addresses))
        uses = ["r"] * len(addresses) + ["~{memory}"] + [f"~{{ymm{n}}}" for n in range(16)]
        builder.asm(kind, "; ".join(_instructions(at_once)), ",".join(uses), addresses, True)

    return intrinsic(lambda _, tile, run, row, stride: (types.void(*[types.intp] * 4), generate))


_add_at_once, _add_by_steps = _adder(_STEPS), _adder(1)


@compiled
def _multiply(
    left: Array, sizes: Array, right: Array, squares: Array, starts: Array, tile: Array, out: Array
) -> None:
    for panel in range(len(right)):
        for number in range(len(sizes)):
            top = number * PANEL_ROWS
            for row in range(PANEL_ROWS):
                copy(starts, 0, panel * LANES, tile, row, 0)
            for run in range(right.shape[1]):
                weights, inputs = right[panel, run].ctypes.data, left[top, run * _RUN :].ctypes.data
                if sizes[number, run] * squares[panel, run] <= _LARGEST_SQUARE:
                    _add_at_once(tile.ctypes.data, weights, inputs, left.strides[0])
                else:
                    _add_by_steps(tile.ctypes.data, weights, inputs, left.strides[0])
            for row in range(PANEL_ROWS):
                copy(tile, row, 0, out, top + row, panel * LANES)
