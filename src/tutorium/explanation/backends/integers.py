"""Dense layers in eight-bit integers, which take a quarter of the memory and far less time.

A few channels of a transformer are much larger than the rest, and would leave the others no
precision. So inputs and weights are first rotated alike, which spreads those channels out and
leaves every product as it was. Each token and each output then has a scale of its own.
"""

from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutorium.explanation.backends.graph import Graph
from tutorium.explanation.backends.protocols import Floats

_LARGEST = 127
_ZERO = np.array([128], np.uint8)
_STEP = np.array([1 / _LARGEST], np.float32)
# Hadamard's matrix of order 64: orthogonal, with entries that are all of one size.
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)


class IntegerLayers:
    """Adds dense layers to a graph. Layers that read the same values share their rounding."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._rounded: dict[str, tuple[str, str]] = {}

    def dense(self, values: str, weight: Floats, bias: Floats) -> str:
        graph = self._graph
        if values not in self._rounded:
            self._rounded[values] = self._round(values, weight.shape[1])
        integers, token_scales = self._rounded[values]
        rotated = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        scales = np.maximum(rotated.max(axis=1), -rotated.min(axis=1)) / _LARGEST
        rotated /= scales[:, None]
        columns = np.rint(rotated, out=rotated).astype(np.int8).T
        product = _product(graph, integers, columns, scales, signed=signed_products_are_exact())
        return graph.op("Add", graph.op("Mul", product, token_scales), graph.weight(bias))

    def _round(self, values: str, width: int) -> tuple[str, str]:
        graph, op = self._graph, self._graph.op
        blocks = op("Reshape", values, graph.integers(-1, len(_ROTATION)))
        rotated = op("MatMul", blocks, graph.weight(_ROTATION))
        rotated = op("Reshape", rotated, graph.integers(-1, width))
        scales = op("ReduceMax", op("Abs", rotated), graph.integers(1))
        unit = op("Div", rotated, scales)
        return op("QuantizeLinear", unit, graph.weight(_STEP), graph.weight(_ZERO)), scales


@cache
def signed_products_are_exact() -> bool:
    """Signed weights are the quickest, but on x86 without VNNI their sums overflow."""
    graph = Graph()
    width = len(_ROTATION)
    row = graph.input("row", np.uint8, 2, width)
    columns = np.full((width, width), _LARGEST, np.int8)
    product = _product(graph, row, columns, np.ones(width, np.float32), signed=True)
    result = graph.session(product)(row=np.full((2, width), 255, np.uint8))
    return bool(np.allclose(result, width * _LARGEST))


def _product(
    graph: Graph, integers: str, columns: NDArray[np.int8], scales: Floats, *, signed: bool
) -> str:
    operands: list[NDArray[Any]] = [columns, _STEP, scales, _ZERO]
    if not signed:
        operands = [columns.view(np.uint8) ^ _ZERO, _STEP, scales, _ZERO, _ZERO]
    return graph.op("MatMulIntegerToFloat", integers, *map(graph.weight, operands))
