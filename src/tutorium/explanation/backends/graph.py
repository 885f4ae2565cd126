"""A small builder of ONNX graphs whose weights stay outside the graph."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from tutorium.explanation.backends.runtime import Session

_OPSET = 20
_IR_VERSION = 9
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"MatMulIntegerToFloat"}


class Graph:
    """Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._inputs: list[ValueInfoProto] = []
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._weights: dict[str, NDArray[Any]] = {}

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def integers(self, *values: int) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name

    def weight(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
        )
        tensor.external_data.add(key="location", value="memory")
        self._constants.append(tensor)
        self._weights[name] = np.ascontiguousarray(array)
        return name

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else None
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def session(self, output: str) -> Session:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "graph", self._inputs, [result], self._constants)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return Session(model.SerializeToString(), self._weights)
