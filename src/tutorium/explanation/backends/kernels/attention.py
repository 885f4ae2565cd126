"""Attention within each of several inputs whose tokens lie one after another."""

from typing import NamedTuple

import numpy as np

from tutorium.explanation.backends.kernels.compiling import compiled, inlined
from tutorium.explanation.backends.kernels.lanes import (
    LANES,
    Lanes,
    filled,
    fma,
    larger,
    largest,
    load,
    store,
    total,
)
from tutorium.explanation.backends.kernels.products import TILE_ROWS, Array, float_tile, matrix
from tutorium.explanation.backends.kernels.rows import Sums, output

_EXP = (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0)


class Positions(NamedTuple):
    """DeBERTa's relative positions, as each head's keys and queries in panels of `LANES`."""

    keys: Array
    queries: Array
    buckets: Array
    """The position's number for each distance from a key to a query, with 0 in the middle."""


class Scratch(NamedTuple):
    queries: Array
    keys: Array
    values: Array
    key_columns: Array
    scores: Array
    to_positions: Array
    from_positions: Array
    context: Array


def scratch_for(longest: int, head_size: int, positions: int) -> Scratch:
    # An odd number of cache lines a row keeps a column from crowding into a few cache sets.
    columns, positions = (LANES * (-(-count // LANES) | 1) for count in (longest, positions))
    scratch = Scratch(
        matrix(longest, head_size),
        matrix(longest, head_size),
        matrix(longest, head_size),
        matrix(head_size, columns),
        matrix(TILE_ROWS, columns),
        matrix(TILE_ROWS, positions),
        matrix(longest, positions),
        matrix(TILE_ROWS, head_size),
    )
    for array in scratch:  # what a tile overruns is unused, but a stray denormal would be slow
        array.base[:] = 0  # type: ignore[index]
    return scratch


@inlined
def _exp(values: Lanes) -> Lanes:
    """Of values up to 0, as the 32nd power of a series."""
    small = larger(values, -32) * (1 / 32)
    power = filled(0)
    for coefficient in _EXP:
        power = fma(power, small, coefficient)
    for _ in range(5):
        power = power * power
    return power


@inlined
def _softmax(scores: Array, row: int, length: int) -> None:
    for at in range(length, length + -length % LANES):
        scores[row, at] = -np.inf
    peaks, sums = filled(-np.inf), filled(0)
    for at in range(0, length, LANES):
        peaks = larger(peaks, load(scores, row, at))
    peak = largest(peaks)
    for at in range(0, length, LANES):
        odds = _exp(load(scores, row, at) - peak)
        store(scores, row, at, odds)
        sums = sums + odds
    share = 1 / total(sums)
    for at in range(0, length, LANES):
        store(scores, row, at, load(scores, row, at) * share)


@inlined
def _split(sums: Sums, start: int, length: int, column: int, scratch: Scratch) -> None:
    width = sums.values.shape[1] // 3
    queries, keys, values, key_columns = scratch[:4]
    for token in range(length):
        for at in range(0, keys.shape[1], LANES):
            store(queries, token, at, output(sums, start + token, column + at))
            store(keys, token, at, output(sums, start + token, column + at + width))
            store(values, token, at, output(sums, start + token, column + at + 2 * width))
    for at in range(keys.shape[1]):
        for token in range(length):
            key_columns[at, token] = keys[token, at]


@inlined
def _score_positions(rows: Array, table: Array, low: int, high: int, out: Array) -> None:
    for panel in range(low // LANES, high // LANES + 1):
        float_tile(rows, table[panel], out[:, panel * LANES :], 0)


@compiled
def attend(
    sums: Sums, bounds: Array, positions: Positions, first_only: bool, scratch: Scratch, out: Array
) -> None:
    """`sums` has queries, keys and values side by side. Each token that asks gets a row."""
    queries, keys, values, key_columns, scores, to_positions, from_positions, context = scratch
    size, buckets = keys.shape[1], positions.buckets
    middle = len(buckets) // 2
    for head in range(out.shape[1] // size):
        for number in range(len(bounds) - 1):
            start, length = bounds[number], bounds[number + 1] - bounds[number]
            asking, to = (1, number) if first_only else (length, start)
            _split(sums, start, length, head * size, scratch)
            for top in range(0, length, TILE_ROWS):
                last = min(top + TILE_ROWS, length) - 1
                low, high = buckets[middle - last], buckets[middle + asking - 1 - top]
                table = positions.queries[head]
                _score_positions(keys[top:], table, low, high, from_positions[top:])
            for top in range(0, asking, TILE_ROWS):
                count = min(TILE_ROWS, asking - top)
                low, high = buckets[middle + top - length + 1], buckets[middle + top + count - 1]
                _score_positions(queries[top:], positions.keys[head], low, high, to_positions)
                for at in range(0, length, LANES):
                    float_tile(queries[top:], key_columns[:, at:], scores[:, at:], 0)
                for row in range(count):
                    for key in range(length):
                        bucket = buckets[np.uintp(middle + top + row - key)]
                        scores[row, key] += to_positions[row, bucket] + from_positions[key, bucket]
                for row in range(count):
                    _softmax(scores, row, length)
                for at in range(0, size, LANES):
                    float_tile(scores, values[:length, at:], context[:, at:], 0)
                    for row in range(count):
                        store(out, to + top + row, head * size + at, load(context, row, at))
