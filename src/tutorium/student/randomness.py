"""SplitMix64: a random stream that fits in one integer, so that each student can own one."""

import math

import numpy as np
from numpy.typing import NDArray

from tutorium.student.compiled import inlined

Streams = NDArray[np.uint64]

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_QUARTER = np.uint64(0xFFFF)
_BELL_MEAN = 2 * 0xFFFF
_BELL_SCALE = math.sqrt(3) / 0x10000


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def draw_bits(streams: Streams, index: int) -> np.uint64:
    streams[index] += _INCREMENT
    return scramble(streams[index])


@inlined
def draw_uniform(streams: Streams, index: int) -> float:
    return float(np.int64(draw_bits(streams, index) >> np.uint64(11))) * 2.0**-53


@inlined
def draw_bell(streams: Streams, index: int) -> float:
    """Nearly a standard normal, with no outlier past 3.5: the sum of four uniform draws."""
    bits = draw_bits(streams, index)
    total = (
        (bits & _QUARTER)
        + ((bits >> np.uint64(16)) & _QUARTER)
        + ((bits >> np.uint64(32)) & _QUARTER)
        + (bits >> np.uint64(48))
    )
    return float(np.int32(np.int64(total) - _BELL_MEAN)) * _BELL_SCALE


def bits_at(seeds: NDArray[np.uint64], position: int) -> NDArray[np.uint64]:
    """The draw at `position` of each seed's stream, for code that is not compiled."""
    mix = scramble.py_func  # type: ignore[attr-defined]
    offset = np.uint64((position + 1) * int(_INCREMENT) % 2**64)
    bits: NDArray[np.uint64] = mix(mix(seeds) + offset)
    return bits
