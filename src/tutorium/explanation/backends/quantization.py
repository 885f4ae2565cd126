"""Dense layers in eight-bit integers, which take a quarter of the memory and far less time.

A few channels of a transformer are much larger than the rest, and would leave the others no
precision. So inputs and weights are first rotated alike, which spreads those channels out and
leaves every product as it was. Each token and each output then has a scale of its own.
"""

from collections.abc import Callable

import numpy as np

from tutorium.explanation.backends.kernels import rows
from tutorium.explanation.backends.kernels.compiling import FEATURES
from tutorium.explanation.backends.kernels.products import ZERO, Array, matrix, vnni_product
from tutorium.explanation.backends.kernels.rows import Rounded, Sums
from tutorium.explanation.backends.kernels.short_sums import short_sum_product
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.runtime import Session

_LARGEST = 127
# Without VNNI, x86 adds two products in 16 bits. With weights no larger, they cannot overflow.
_LARGEST_WEIGHT = 64
_OPSET = 20
_IR_VERSION = 9


class IntegerLayer:
    def __init__(self, weight: Floats, bias: Floats) -> None:
        unsigned, scales = _round(rows.round_rows, weight, weight.shape, _LARGEST_WEIGHT)
        integers = (unsigned - np.uint8(ZERO)).view(np.int8)
        offsets = -ZERO * integers.sum(axis=1, dtype=np.int32) * scales
        self._terms = np.array([scales, offsets, bias], np.float32)
        self._multiply = _PRODUCT(integers)

    def __call__(self, inputs: Rounded) -> Sums:
        return Sums(self._multiply(inputs.values), inputs.scales, self._terms)


def rounded(values: Floats) -> Rounded:
    return _round(rows.round_rows, values, values.shape, _LARGEST)


def rounded_gelu(sums: Sums) -> Rounded:
    return _round(rows.round_gelu, sums, sums.values.shape, _LARGEST)


def _round(
    kernel: Callable[..., None], values: Floats | Sums, shape: tuple[int, ...], limit: int
) -> Rounded:
    out = Rounded(matrix(*shape, dtype=np.uint8), np.empty(shape[0], np.float32))
    kernel(values, matrix(1, shape[1]), out, limit, ZERO)
    return out


def runtime_product(weight: Array) -> Callable[[Array], Array]:
    from onnx import TensorProto, helper, numpy_helper

    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["sums"])],
        "product",
        [helper.make_tensor_value_info("left", TensorProto.UINT8, ["tokens", weight.shape[1]])],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, None)],
        [numpy_helper.from_array(weight.T, "right")],
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    session = Session(model.SerializeToString())
    return lambda left: session(left=left)


# The sums are exact whichever makes them. ONNX Runtime has kernels for every other processor.
if "+avx512vnni" in FEATURES and "+amx-int8" not in FEATURES:
    _PRODUCT = vnni_product
elif "+avx2" in FEATURES and not FEATURES & {"+avx512f", "+avxvnni"}:
    _PRODUCT = short_sum_product
else:
    _PRODUCT = runtime_product
