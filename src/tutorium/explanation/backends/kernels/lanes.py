"""Sixteen floats as one value in compiled code, whatever the width of the processor's registers.

They take `+`, `-`, `*` and `/`. A plain number among the operands stands for sixteen of itself.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTEGERS = ir.VectorType(ir.IntType(32), LANES)

Lanes = Any

_Type = type("Lanes", (types.Type,), {})
_LANES = _Type("lanes")
register_model(_Type)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def broadcast(builder: Any, number: Any) -> Any:
    empty = ir.VectorType(number.type, LANES)(None)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, INTEGERS(None))


def multiply_add(builder: Any, first: Any, second: Any, addend: Any) -> Any:
    return call(builder, "llvm.fma.v16f32", FLOATS, first, second, addend)


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _partners(builder: Any, values: Any, distance: int) -> Any:
    order = INTEGERS([lane ^ distance for lane in range(LANES)])
    return builder.shuffle_vector(values, values, order)


def _fold(combine: Callable[..., Any], builder: Any, values: Any) -> Any:
    for distance in (8, 4, 2, 1):
        values = combine(builder, values, _partners(builder, values, distance))
    return builder.extract_element(values, ir.IntType(32)(0))


def _hadamard(builder: Any, values: Any) -> Any:
    for distance in (8, 4, 2, 1):
        signs = FLOATS([-1.0 if lane & distance else 1.0 for lane in range(LANES)])
        values = multiply_add(builder, values, signs, _partners(builder, values, distance))
    return values


def _on_lanes(build: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = [
            value
            if kind == _LANES
            else broadcast(builder, context.cast(builder, value, kind, types.float32))
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return build(builder, *operands)

    return generate


def _unary(build: Callable[..., Any], result: Any = _LANES) -> Any:
    return intrinsic(lambda _, values: (result(values), _on_lanes(build)))


def _define(symbol: Callable[..., Any], build: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    for kinds in ((_Type, _Type), (_Type, types.Number), (types.Number, _Type)):
        lower_builtin(symbol, *kinds)(_on_lanes(build))


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)

filled = _unary(lambda _, values: values)
magnitude = _unary(lambda builder, values: call(builder, "llvm.fabs.v16f32", FLOATS, values))
hadamard = _unary(_hadamard)
total = _unary(partial(_fold, ir.IRBuilder.fadd), types.float32)
largest = _unary(partial(_fold, _larger), types.float32)
larger = intrinsic(lambda _, a, b: (_LANES(a, b), _on_lanes(_larger)))
fma = intrinsic(lambda _, a, b, c: (_LANES(a, b, c), _on_lanes(multiply_add)))


def _address(context: Any, builder: Any, kind: Any, arguments: Any) -> tuple[Any, Any]:
    array = context.make_array(kind)(context, builder, arguments[0])
    vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    first = cgutils.get_item_pointer(context, builder, kind, array, arguments[1:3])
    return builder.bitcast(first, vector.as_pointer()), vector


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, vector = _address(context, builder, signature.args[0], arguments)
    values = builder.load(address, align=1)
    return values if vector == FLOATS else builder.sitofp(values, FLOATS)


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address, vector = _address(context, builder, signature.args[0], arguments)
    values = arguments[3]
    if vector != FLOATS:
        nearest = builder.fptosi(call(builder, "llvm.rint.v16f32", FLOATS, values), INTEGERS)
        values = builder.trunc(nearest, vector)
    builder.store(values, address, align=1)


def _copy(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    source, target = (
        _address(context, builder, signature.args[at], arguments[at:])[0] for at in (0, 3)
    )
    builder.store(builder.load(source, align=1), target, align=1)


# `matrix[row, column : column + LANES]`. Signed integers load as floats, and storing rounds.
load = intrinsic(lambda _, matrix, row, column: (_LANES(matrix, types.intp, types.intp), _load))
store = intrinsic(
    lambda _, matrix, row, column, values: (
        types.void(matrix, types.intp, types.intp, _LANES),
        _store,
    )
)
copy = intrinsic(
    lambda _, source, row, column, target, to_row, to_column: (
        types.void(source, types.intp, types.intp, target, types.intp, types.intp),
        _copy,
    )
)
