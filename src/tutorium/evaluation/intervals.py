"""95% confidence intervals of a mean."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutorium.errors import InputError

_LEVEL = 0.95


class Interval(NamedTuple):
    mean: float
    low: float
    high: float

    def to_dict(self) -> dict[str, float]:
        return self._asdict()

    def __str__(self) -> str:
        return f"{self.mean:.3f} [{self.low:.3f}, {self.high:.3f}]"


def interval(
    values: ArrayLike, bounds: tuple[float, float] = (0.0, 1.0), *, among: int = 1
) -> Interval:
    """Student's t interval, kept within what the values can be. One value rules nothing out.

    One interval `among` many is widened so that all of them hold together (Bonferroni).
    """
    sample = np.asarray(values, np.float64)
    if sample.size == 0:
        raise InputError("there is nothing to average")
    mean, margin = float(sample.mean()), math.inf
    if sample.size > 1:
        quantile = t_quantile(sample.size - 1, 1 - (1 - _LEVEL) / among)
        margin = quantile * float(sample.std(ddof=1)) / math.sqrt(sample.size)
    return Interval(mean, max(mean - margin, bounds[0]), min(mean + margin, bounds[1]))


def lowest_share(values: ArrayLike, share: float) -> Interval:
    """The mean of the lowest `share` of values. The interval allows for where the cut falls."""
    sample = np.sort(np.asarray(values, np.float64))
    count = math.ceil(share * sample.size)
    if count < 2:
        return interval(sample[:count])
    cut = sample[count - 1]
    return interval(cut + np.minimum(sample - cut, 0.0) * sample.size / count)


def t_quantile(freedom: int, level: float = _LEVEL) -> float:
    """Exact for one and two degrees of freedom, then a series that is within 0.2% at 95%.

    SciPy has this, but would add a fifth to the base install.
    """
    if freedom == 1:
        return math.tan(math.pi * level / 2)
    if freedom == 2:
        return level * math.sqrt(2 / (1 - level**2))
    z = NormalDist().inv_cdf((1 + level) / 2)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom) ** order for order, term in enumerate(terms, 1))
