"""Dense layers in eight-bit integers, which take a quarter of the memory and far less time.

A few channels of a transformer are much larger than the rest, and would leave the others no
precision. So inputs and weights are first rotated alike, which spreads those channels out and
leaves every product as it was. Each token and each output then has a scale of its own.
"""

from functools import reduce

import numpy as np

from tutorium.explanation.backends.graph import Graph
from tutorium.explanation.backends.protocols import Floats

_LARGEST = 127
# Without VNNI, x86 adds two products in 16 bits. With weights no larger, they cannot overflow.
_LARGEST_WEIGHT = 64
_ZERO = np.array([128], np.uint8)
_STEP = np.array([1 / _LARGEST], np.float32)
# Hadamard's matrix of order 64: orthogonal, with entries that are all of one size.
_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8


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
        # In 64 bits these sums are exact, so every BLAS rounds each weight the same way.
        rotated = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        scales = np.maximum(rotated.max(axis=1), -rotated.min(axis=1)) / _LARGEST_WEIGHT
        rotated /= scales[:, None]
        columns = np.rint(rotated, out=rotated).astype(np.int8).T
        operands = map(graph.weight, (columns, _STEP, scales.astype(np.float32), _ZERO))
        product = graph.op("MatMulIntegerToFloat", integers, *operands)
        return graph.op("Add", graph.op("Mul", product, token_scales), graph.weight(bias))

    def _round(self, values: str, width: int) -> tuple[str, str]:
        graph, op = self._graph, self._graph.op
        blocks = op("Reshape", values, graph.integers(-1, len(_ROTATION)))
        rotated = op("MatMul", blocks, graph.weight(_ROTATION.astype(np.float32)))
        rotated = op("Reshape", rotated, graph.integers(-1, width))
        scales = op("ReduceMax", op("Abs", rotated), graph.integers(1))
        unit = op("Div", rotated, scales)
        return op("QuantizeLinear", unit, graph.weight(_STEP), graph.weight(_ZERO)), scales
