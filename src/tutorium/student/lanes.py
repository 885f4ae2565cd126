"""Compiled code that is written for one student, and also runs for `LANES` of them at once.

`who` is a student's index, or `group_at(first)`. A group's entries of an array (see `columns`) are
lanes: one value a student, in as many vector registers as the processor needs. Arithmetic on lanes
rounds as it does on single numbers, so the bits are the same. `if` cannot test lanes; `where`
chooses between them.

LLVM vectorises loops by itself, but only short ones, with no look-up by topic and no prefetch.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16
Who = int

intrinsic: Callable[..., Callable[..., Any]] = _intrinsic
_Value = TypeVar("_Value")
_choice: Callable[[Any], Callable[[object, _Value, _Value], _Value]] = _intrinsic
INT32 = ir.IntType(32)
_NUMBERS = (types.Number, types.Boolean)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


class Group(types.Type):  # type: ignore[misc]
    """`LANES` neighbours, held as the index of the first."""

    def __init__(self) -> None:
        super().__init__("Group")


def _lanes_model(manager: Any, kind: Lanes) -> Any:
    element = manager.lookup(kind.element).get_value_type()
    return models.PrimitiveModel(manager, kind, ir.VectorType(element, LANES))


def _group_model(manager: Any, kind: Group) -> Any:
    return models.PrimitiveModel(manager, kind, cgutils.intp_t)


register_model(Lanes)(_lanes_model)
register_model(Group)(_group_model)


def _element(kind: Any) -> Any:
    return kind.element if isinstance(kind, Lanes) else types.unliteral(kind)


def _like(element: Any, *kinds: Any) -> Any:
    """Lanes of `element` if any of `kinds` stands for several students."""
    return Lanes(element) if any(isinstance(kind, Lanes | Group) for kind in kinds) else element


def cast(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """As Numba casts numbers. A single number that is wanted as lanes fills them all."""
    old, new, target = _element(kind), _element(wanted), context.get_value_type(wanted)
    if not isinstance(kind, Lanes):
        value = context.cast(builder, value, kind, new)
        if not isinstance(wanted, Lanes):
            return value
        first = builder.insert_element(target(ir.Undefined), value, INT32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(INT32, LANES)(None))
    if old == new:
        return value
    if old == types.boolean and isinstance(new, types.Float):  # a mask, and no conversion
        return builder.select(value, target([1.0] * LANES), target(None))
    signed = getattr(old, "signed", False)
    wider = getattr(old, "bitwidth", 1) < new.bitwidth
    if isinstance(old, types.Float):
        name = "fptosi" if isinstance(new, types.Integer) else "fpext" if wider else "fptrunc"
    elif isinstance(new, types.Float):
        name = "sitofp" if signed else "uitofp"
    else:
        name = "trunc" if not wider else "sext" if signed else "zext"
    return getattr(builder, name)(value, target)


@intrinsic
def group_at(_typing: Any, first: Any) -> Any:
    return Group()(types.intp), lambda _context, _builder, _signature, values: values[0]


@intrinsic
def at_start(_typing: Any, who: Any) -> Any:
    """Index 0, or the group there: the place of `who` in an array of `LANES` working columns."""
    return who(who), lambda *_: cgutils.intp_t(0)


@intrinsic
def for_each(_typing: Any, who: Any, value: Any) -> Any:
    """`value` for each of `who`, to start a sum with."""
    result = _like(_element(value), who)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return cast(context, builder, values[1], value, result)

    return result(who, value), emit


@intrinsic
def converted(_typing: Any, value: Any, dtype: Any) -> Any:
    result = _like(dtype.instance_type, value)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return cast(context, builder, values[0], value, result)

    return result(value, dtype), emit


@intrinsic
def viewed(_typing: Any, value: Any, dtype: Any) -> Any:
    """The same bits as another type."""
    result = _like(dtype.instance_type, value)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(value, dtype), emit


@_choice
def where(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for each student. Both are computed."""
    element = typing.unify_types(_element(then), _element(otherwise))
    result = _like(element, condition, then, otherwise)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = cast(context, builder, values[1], then, result)
        second = cast(context, builder, values[2], otherwise, result)
        return builder.select(values[0], first, second)

    return result(condition, then, otherwise), emit


@intrinsic
def holds_for(_typing: Any, condition: Any) -> Any:
    """A bit for each student who meets `condition`, the first lowest. So 0 if there is none."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        count = LANES if isinstance(condition, Lanes) else 1
        return builder.zext(builder.bitcast(values[0], ir.IntType(count)), cgutils.intp_t)

    return types.intp(condition), emit


def _define(function: Callable[..., Any], of_floats: str, of_signed: str, of_unsigned: str) -> None:
    """Give lanes a function of two numbers: an instruction, or a comparison that it chooses by."""

    def scalar_signature(typing: Any, left: Any, right: Any) -> Any:
        alike = operator.add if function in (min, max) else function
        return typing.resolve_function_type(alike, (_element(left), _element(right)), {})

    def typer(typing: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            if isinstance(left, Lanes) or isinstance(right, Lanes):
                return Lanes(scalar_signature(typing, left, right).return_type)
            return None

        return result

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scalar = scalar_signature(context.typing_context, *signature.args)
        common = scalar.args[0] if scalar.return_type == types.boolean else scalar.return_type
        left, right = (
            cast(context, builder, value, kind, Lanes(common))
            for value, kind in zip(values, signature.args, strict=True)
        )
        if isinstance(common, types.Float):
            name, compare = of_floats, builder.fcmp_ordered
        elif getattr(common, "signed", False):
            name, compare = of_signed, builder.icmp_signed
        else:
            name, compare = of_unsigned, builder.icmp_unsigned
        if not name:
            raise NotImplementedError(f"lanes of {common} have no {function.__name__}")
        if hasattr(builder, name):
            return getattr(builder, name)(left, right)
        holds = compare(name, left, right)
        return builder.select(holds, left, right) if function in (min, max) else holds

    type_callable(function)(typer)
    lower_builtin(function, Lanes, Lanes)(emit)
    for number in _NUMBERS:
        lower_builtin(function, Lanes, number)(emit)
        lower_builtin(function, number, Lanes)(emit)


for _names, _instructions in {
    "add iadd": ("fadd", "add", "add"),
    "sub isub": ("fsub", "sub", "sub"),
    "mul imul": ("fmul", "mul", "mul"),
    "truediv": ("fdiv", "", ""),
    "floordiv": ("", "", "udiv"),
    "mod": ("", "", "urem"),
    "lshift": ("", "shl", "shl"),
    "rshift": ("", "ashr", "lshr"),
    "and_": ("", "and_", "and_"),
    "or_": ("", "or_", "or_"),
    "xor": ("", "xor", "xor"),
    "eq": ("==",) * 3,
    "ne": ("", "!=", "!="),
    "lt": ("<",) * 3,
    "le": ("<=",) * 3,
    "gt": (">",) * 3,
    "ge": (">=",) * 3,
}.items():
    for _name in _names.split():
        _define(getattr(operator, _name), *_instructions)
_define(min, "<", "<", "<")
_define(max, ">", ">", ">")


def _absolute(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name = f"llvm.fabs.v{LANES}f{signature.return_type.element.bitwidth}"
    kind = ir.FunctionType(values[0].type, [values[0].type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _of_floats(value: Any) -> Any:
    return value if isinstance(value, Lanes) and isinstance(value.element, types.Float) else None


type_callable(abs)(lambda _: _of_floats)
type_callable(operator.neg)(lambda _: _of_floats)
lower_builtin(abs, Lanes)(_absolute)
lower_builtin(operator.neg, Lanes)(lambda _, builder, _signature, values: builder.fneg(values[0]))
