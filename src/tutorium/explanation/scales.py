"""The small functions that turn measurements into scores."""

from typing import overload

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


@overload
def ramp(value: float, zero: float, one: float) -> float: ...
@overload
def ramp(value: Scores, zero: float, one: float) -> Scores: ...
def ramp(value: float | Scores, zero: float, one: float) -> float | Scores:
    """0 at `zero`, 1 at `one`, straight between them and level outside. It may fall."""
    return np.clip((value - zero) / (one - zero), 0.0, 1.0)


def share(values: Scores, weights: Scores, *, otherwise: float = 0.0) -> float:
    """The weighted mean of values from 0 to 1, or `otherwise` when nothing has weight."""
    total = weights.sum()
    return min(1.0, float(values @ weights / total)) if total > 1e-9 else otherwise
