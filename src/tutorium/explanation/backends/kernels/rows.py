"""What is done to each token's row between matrix products, in as few passes as can be.

A dense layer hands over its `Sums` unscaled, and whatever reads them scales them on the way.
"""

from typing import NamedTuple

import numpy as np

from tutorium.explanation.backends.kernels.compiling import compiled, inlined
from tutorium.explanation.backends.kernels.lanes import (
    LANES,
    Lanes,
    filled,
    fma,
    hadamard,
    larger,
    largest,
    load,
    magnitude,
    store,
    total,
)
from tutorium.explanation.backends.kernels.products import Array

BLOCK = 4 * LANES
# erfc(x) is this polynomial to the power -16, within 3e-7 (Abramowitz and Stegun, 7.1.28).
_ERFC = (0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1.0)


class Sums(NamedTuple):
    values: Array
    token_scales: Array
    terms: Array
    """Three rows: each output's scale, what takes the inputs' zero out again, and its bias."""


class Rounded(NamedTuple):
    values: Array
    scales: Array


@inlined
def output(sums: Sums, row: int, at: int) -> Lanes:
    terms = sums.terms
    scaled = fma(load(sums.values, row, at), load(terms, 0, at), load(terms, 1, at))
    return fma(scaled, sums.token_scales[row], load(terms, 2, at))


@inlined
def _gelu(values: Lanes) -> Lanes:
    negative = larger(0 - magnitude(values), -8)  # further out, the tail would be denormal
    distance = negative * -(0.5**0.5)
    power = filled(0)
    for coefficient in _ERFC:
        power = fma(power, distance, coefficient)
    for _ in range(4):
        power = power * power
    return fma(negative / power, 0.5, larger(values, 0))


@inlined
def _round_row(values: Array, row: int, out: Rounded, to: int, limit: int, zero: int) -> None:
    """Rotate each block of a row in place by Hadamard's matrix, and round to `zero` ± `limit`."""
    peak = filled(1e-30)
    for at in range(0, values.shape[1], BLOCK):
        a, b = load(values, row, at), load(values, row, at + LANES)
        c, d = load(values, row, at + 2 * LANES), load(values, row, at + 3 * LANES)
        a, b, c, d = a + b, a - b, c + d, c - d
        a, b, c, d = hadamard(a + c), hadamard(b + d), hadamard(a - c), hadamard(b - d)
        store(values, row, at, a)
        store(values, row, at + LANES, b)
        store(values, row, at + 2 * LANES, c)
        store(values, row, at + 3 * LANES, d)
        first, second = larger(magnitude(a), magnitude(b)), larger(magnitude(c), magnitude(d))
        peak = larger(peak, larger(first, second))
    step = largest(peak) / limit
    out.scales[to] = step / BLOCK**0.5
    for at in range(0, values.shape[1], LANES):
        store(out.values, to, at, fma(load(values, row, at), 1 / step, zero))


@compiled
def round_rows(values: Array, scratch: Array, out: Rounded, limit: int, zero: int) -> None:
    for row in range(len(values)):
        for at in range(0, values.shape[1], LANES):
            store(scratch, 0, at, load(values, row, at))
        _round_row(scratch, 0, out, row, limit, zero)


@compiled
def round_gelu(sums: Sums, scratch: Array, out: Rounded, limit: int, zero: int) -> None:
    for row in range(len(sums.values)):
        for at in range(0, sums.values.shape[1], LANES):
            store(scratch, 0, at, _gelu(output(sums, row, at)))
        _round_row(scratch, 0, out, row, limit, zero)


@compiled
def gelu(sums: Sums, out: Array) -> None:
    for row in range(len(out)):
        for at in range(0, out.shape[1], LANES):
            store(out, row, at, _gelu(output(sums, row, at)))


@compiled
def add(sums: Sums, states: Array) -> None:
    for row in range(len(states)):
        for at in range(0, states.shape[1], LANES):
            store(states, row, at, load(states, row, at) + output(sums, row, at))


@compiled
def normalize(states: Array, gain_and_shift: Array, epsilon: float) -> None:
    width = states.shape[1]
    for row in range(len(states)):
        sums = squares = filled(0)
        for at in range(0, width, LANES):
            sums = sums + load(states, row, at)
        mean = total(sums) / width
        for at in range(0, width, LANES):
            centred = load(states, row, at) - mean
            squares = fma(centred, centred, squares)
        factor = 1 / np.sqrt(total(squares) / width + epsilon)
        for at in range(0, width, LANES):
            gain, shift = load(gain_and_shift, 0, at), load(gain_and_shift, 1, at)
            store(states, row, at, fma((load(states, row, at) - mean) * factor, gain, shift))
