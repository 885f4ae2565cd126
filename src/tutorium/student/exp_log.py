"""exp and log in plain arithmetic, to within a few units in the last place.

A call into the C library keeps a loop from handling several students an instruction, and its last
digit differs between systems. These give the same bits everywhere.
"""

import math

import numpy as np

from tutorium.student.compiled import inlined
from tutorium.student.lanes import viewed

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_LOG2_E = 1.4426950408889634
# Adding this leaves a number's nearest integer in the low bits of the sum.
_ROUNDER = 1.5 * 2.0**52
_ROUNDER_BITS = int(np.float64(_ROUNDER).view(np.int64))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_BIAS, _MANTISSA_BITS = 1023, 52
_LARGEST_EXPONENT = 700.0

_EXP_SERIES = tuple(1.0 / math.factorial(power) for power in range(14))
_ATANH_SERIES = tuple(2.0 / (2 * power + 1) for power in range(10))


@inlined
def exp(x: float) -> float:
    """e^x = 2^k e^r, with k whole and r small."""
    x = min(max(x, -_LARGEST_EXPONENT), _LARGEST_EXPONENT)
    rounded = x * _LOG2_E + _ROUNDER
    k = rounded - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    c, r2 = _EXP_SERIES, r * r
    r4 = r2 * r2
    low = c[2] + c[3] * r + (c[4] + c[5] * r) * r2
    middle = c[6] + c[7] * r + (c[8] + c[9] * r) * r2
    high = c[10] + c[11] * r + (c[12] + c[13] * r) * r2
    series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))
    power: float = viewed((viewed(rounded, np.int64) + _BIAS) << _MANTISSA_BITS, np.float64)
    return series * power


@inlined
def log(x: float) -> float:
    """log x = k log 2 + 2 atanh((m − 1) / (m + 1)), with x = 2^k m. For normal, positive x."""
    bits = viewed(x, np.int64)
    whole = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    k: float = viewed(whole + _ROUNDER_BITS, np.float64) - _ROUNDER
    m: float = viewed(bits - (whole << _MANTISSA_BITS), np.float64)
    s = (m - 1.0) / (m + 1.0)
    c, z = _ATANH_SERIES, s * s
    z2 = z * z
    low = c[0] + c[1] * z + (c[2] + c[3] * z) * z2
    high = c[4] + c[5] * z + (c[6] + c[7] * z + (c[8] + c[9] * z) * z2) * z2
    return k * _LN2_HIGH + (s * (low + z2 * z2 * high) + k * _LN2_LOW)
