"""The small functions that turn measurements into scores."""

from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

_SUREST = 1e-5


@overload
def ramp(value: float, zero: float, one: float) -> float: ...
@overload
def ramp(value: Scores, zero: float, one: float) -> Scores: ...
def ramp(value: float | Scores, zero: float, one: float) -> float | Scores:
    """0 at `zero`, 1 at `one`, straight between them and level outside. It may fall."""
    part = (value - zero) / (one - zero)
    if isinstance(part, float):  # for one number, `np.clip` takes twenty times as long
        return np.float64(min(max(part, 0.0), 1.0))
    return np.minimum(np.maximum(part, 0.0), 1.0)


class Ramp(NamedTuple):
    """A `ramp` that starts at `floor`."""

    zero: float
    one: float
    floor: float = 0.0

    @overload
    def __call__(self, value: float) -> float: ...
    @overload
    def __call__(self, value: Scores) -> Scores: ...
    def __call__(self, value: float | Scores) -> float | Scores:
        return 1 - (1 - self.floor) * (1 - ramp(value, self.zero, self.one))


def share(values: Scores, weights: Scores, *, otherwise: float = 0.0) -> float:
    """The weighted mean of values from 0 to 1, or `otherwise` when nothing has weight."""
    total = weights.sum()
    return min(1.0, float(values @ weights / total)) if total > 1e-9 else otherwise


def log_odds(chances: Scores) -> Scores:
    chances = np.minimum(np.maximum(chances, _SUREST), 1 - _SUREST)
    odds: Scores = np.log(chances / (1 - chances))
    return odds


def chance(log_odds: Scores) -> Scores:
    chances: Scores = (1 + np.tanh(log_odds / 2)) / 2
    return chances
