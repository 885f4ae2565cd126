"""SplitMix64: a random stream that fits in one integer, so that each student can own one."""

import math

import numpy as np
from numpy.typing import NDArray

from tutorium.student.compiled import inlined
from tutorium.student.lanes import Who, converted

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
def draw_bits(streams: Streams, who: Who) -> np.uint64:
    streams[who] += _INCREMENT
    return scramble(streams[who])


@inlined
def draw_uniform(streams: Streams, who: Who) -> float:
    whole: int = converted(draw_bits(streams, who) >> np.uint64(11), np.int64)
    return whole * 2.0**-53


@inlined
def draw_bell(streams: Streams, who: Who) -> float:
    """Nearly a standard normal, with no outlier past 3.5: the sum of four uniform draws."""
    bits = draw_bits(streams, who)
    total = (
        (bits & _QUARTER)
        + ((bits >> np.uint64(16)) & _QUARTER)
        + ((bits >> np.uint64(32)) & _QUARTER)
        + (bits >> np.uint64(48))
    )
    centred: int = converted(converted(total, np.int64) - _BELL_MEAN, np.int32)
    return centred * _BELL_SCALE


def bits_at(seeds: NDArray[np.uint64], position: int) -> NDArray[np.uint64]:
    """The draw at `position` of each seed's stream, for code that is not compiled."""
    mix = scramble.py_func  # type: ignore[attr-defined]
    offset = np.uint64((position + 1) * int(_INCREMENT) % 2**64)
    bits: NDArray[np.uint64] = mix(mix(seeds) + offset)
    return bits
