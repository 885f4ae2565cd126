"""Reading and writing the arrays' entries for `who`: one student, or a group (see `lanes`).

`array[who]` is their entry of a flat array, and `table[lanes]` looks one up for each of them.
`column(array, who)[row]` is their entry of a row, which may be another row for each.
Nothing here checks an index or counts a negative one from the end.
"""

import operator
from functools import partial
from itertools import cycle
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from tutorium.student.lanes import INT32, LANES, Group, Lanes, cast, intrinsic

CACHE_LINE = 64
Column = NDArray[Any]  # which is how it behaves for one student

_BYTES = ir.IntType(8).as_pointer()


class ColumnType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, who: Any) -> None:
        self.dtype, self.plural = dtype, isinstance(who, Group)
        super().__init__(f"Column({dtype}, plural={self.plural})")


def _column_model(manager: Any, kind: ColumnType) -> Any:
    distances = [(name, types.intp) for name in ("rows", "to_next_row", "to_next_group")]
    return models.StructModel(manager, kind, [("start", types.CPointer(kind.dtype)), *distances])


register_model(ColumnType)(_column_model)


@intrinsic
def column(_typing: Any, array: Any, who: Any) -> Any:
    """The entries of `who` in an array of [row, student], or of [group, row, student in it]."""
    if array.layout != "C":
        return None
    result = ColumnType(array.dtype, who)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        source, lanes = context.make_array(array)(context, builder, values[0]), _index(LANES)
        *_, rows, width = cgutils.unpack_tuple(builder, source.shape)
        (offset,), to_next_group = _numbers(context, builder, who, values[1]), lanes
        if array.ndim == 3:
            to_next_group = builder.mul(rows, lanes)
            group, lane = builder.udiv(offset, lanes), builder.urem(offset, lanes)
            offset = builder.add(builder.mul(group, to_next_group), lane)
            width = lanes if result.plural else width  # a constant makes for simpler addresses
        parts = [builder.gep(source.data, [offset]), rows, width, to_next_group]
        return cgutils.make_anonymous_struct(builder, parts)

    return result(array, who), emit


def _index(value: int) -> Any:
    return cgutils.intp_t(value)


def _numbers(context: Any, builder: Any, index: Any, value: Any) -> list[Any]:
    """One for each lane, or else only one. A group's is that of its first student."""
    if isinstance(index, Lanes):
        each = [builder.extract_element(value, INT32(lane)) for lane in range(LANES)]
        return [context.cast(builder, number, index.element, types.intp) for number in each]
    return [value if isinstance(index, Group) else context.cast(builder, value, index, types.intp)]


def _addresses(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """Where `source[index]` lies: one address if its lanes are side by side, or else one a lane."""
    source, rows = kinds[0], _numbers(context, builder, kinds[1], values[1])
    if isinstance(source, types.Array):
        array = context.make_array(source)(context, builder, values[0])
        return [cgutils.get_item_pointer(context, builder, source, array, [row]) for row in rows]
    start, _, to_next_row, _ = cgutils.unpack_tuple(builder, values[0], 4)
    return [
        builder.gep(start, [builder.add(builder.mul(row, to_next_row), _index(lane))])
        for lane, row in enumerate(rows)
    ]


def _entry(source: Any, index: Any) -> Any:
    """The type of `source[index]`, or None if that is not this module's to say."""
    if isinstance(source, ColumnType):
        if source.plural and isinstance(index, Lanes | types.Integer):
            return Lanes(source.dtype)
        return source.dtype if isinstance(index, types.Integer) else None
    is_flat = isinstance(source, types.Array) and source.ndim == 1
    if is_flat and (isinstance(index, Lanes) or (isinstance(index, Group) and source.is_contig)):
        return Lanes(source.dtype)
    return None


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    addresses = _addresses(context, builder, signature.args, values)
    return _read(context, builder, signature.return_type, addresses)


def _read(context: Any, builder: Any, entry: Any, addresses: list[Any]) -> Any:
    if not isinstance(entry, Lanes):
        return context.unpack_value(builder, entry, addresses[0])
    stored = ir.VectorType(context.get_data_type(entry.element), LANES)
    if len(addresses) == 1:
        lanes = builder.load(builder.bitcast(addresses[0], stored.as_pointer()), align=1)
    else:
        lanes = stored(ir.Undefined)
        for lane, address in enumerate(addresses):
            lanes = builder.insert_element(lanes, builder.load(address, align=1), INT32(lane))
    is_flag = entry.element == types.boolean
    return builder.icmp_unsigned("!=", lanes, stored(None)) if is_flag else lanes


def _store(context: Any, builder: Any, signature: Any, values: Any, cached: bool = True) -> Any:
    source, index, given = signature.args
    addresses = _addresses(context, builder, signature.args, values)
    stored = Lanes(types.uint8 if source.dtype == types.boolean else source.dtype)
    if not isinstance(_entry(source, index), Lanes):
        value = context.cast(builder, values[2], given, source.dtype)
        context.pack_value(builder, source.dtype, value, addresses[0])
    elif len(addresses) == 1:
        lanes = cast(context, builder, values[2], given, stored)
        address = builder.bitcast(addresses[0], lanes.type.as_pointer())
        store = builder.store(lanes, address, align=1 if cached else CACHE_LINE)
        if not cached:
            store.set_metadata("nontemporal", builder.module.add_metadata([INT32(1)]))
    else:
        lanes = cast(context, builder, values[2], given, stored)
        for lane, address in enumerate(addresses):
            builder.store(builder.extract_element(lanes, INT32(lane)), address, align=1)
    return context.get_dummy_value()


def _stored(source: Any, index: Any, _value: Any) -> Any:
    return None if _entry(source, index) is None else types.none


type_callable(operator.getitem)(lambda _: _entry)
type_callable(operator.setitem)(lambda _: _stored)
for _source in (ColumnType, types.Array):
    for _by in (Lanes, types.Integer if _source is ColumnType else Group):
        lower_builtin(operator.getitem, _source, _by)(_load)
        lower_builtin(operator.setitem, _source, _by, types.Any)(_store)

type_callable(len)(lambda _: lambda source: types.intp if isinstance(source, ColumnType) else None)
lower_builtin(len, ColumnType)(lambda _, builder, _sig, values: builder.extract_value(values[0], 1))


@intrinsic(prefer_literal=True)
def look_up(_typing: Any, records: Any, index: Any, name: Any, part: Any) -> Any:
    """`records[index][name][part]`, also for lanes. A plain number is its own part 0."""
    if not isinstance(name, types.StringLiteral) or records.layout != "C":
        return None
    field = records.dtype.typeof(name.literal_value)
    element = getattr(field, "dtype", field)
    result = Lanes(element) if isinstance(index, Lanes) else element

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        stored, offset = context.get_data_type(element), records.dtype.offset(name.literal_value)
        found = _addresses(context, builder, (records, index), values)
        parts = _numbers(context, builder, part, values[3])
        addresses = [
            builder.gep(cgutils.get_record_member(builder, record, offset, stored), [place])
            for record, place in zip(found, cycle(parts))
        ]
        return _read(context, builder, result, addresses)

    return result(records, index, name, part), emit


@intrinsic
def write_through(_typing: Any, source: Any, row: Any, value: Any) -> Any:
    """`source[row] = value`, past the cache, which spares reading what is to be overwritten.

    A group's entries must start on a cache line. Another thread sees them once a lock has been
    handed over.
    """
    return types.none(source, row, value), partial(_store, cached=False)


@intrinsic
def prefetch(_typing: Any, source: Any, index: Any) -> Any:
    """Start loading the next group's `source[index]`. For one student, do nothing."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(_entry(source, index), Lanes):
            is_column = isinstance(source, ColumnType)
            ahead = builder.extract_value(values[0], 3) if is_column else _index(LANES)
            size = context.get_abi_sizeof(context.get_data_type(source.dtype))
            lines = [0] if isinstance(index, Lanes) else range(0, LANES, CACHE_LINE // size)
            kind = ir.FunctionType(ir.VoidType(), [_BYTES, INT32, INT32, INT32])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            for address in _addresses(context, builder, signature.args, values):
                for line in lines:
                    later = builder.gep(address, [builder.add(ahead, _index(line))])
                    to_read_soon = [INT32(0), INT32(3), INT32(1)]
                    builder.call(function, [builder.bitcast(later, _BYTES), *to_read_soon])
        return context.get_dummy_value()

    return types.none(source, index), emit
