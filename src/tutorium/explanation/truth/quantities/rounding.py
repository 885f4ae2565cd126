"""Whether a written number is a fair way to state a value."""

import math

from . import constants
from .tokens import Number


def close(first: float, second: float, share: float = 0.0) -> bool:
    return math.isclose(
        first, second, rel_tol=max(share, constants.EXACT), abs_tol=1e-12 * (not first * second)
    )


def significant_step(number: Number) -> float:
    """The place of the last digit that is not a trailing zero: 100 for 5,200."""
    step = number.step
    if step < 1 or not number.value:
        return step
    while step < abs(number.value) and close(
        round(number.value / step / 10) * step * 10, number.value
    ):
        step *= 10
    return step


def states(written: Number, value: float, *, roughly: bool = False, slack: float = 0.0) -> bool:
    """Whether ``value``, in the unit written, rounds or is cut to the digits written."""
    shown, value = abs(written.value), abs(value)
    if close(shown, value, max(slack, constants.ROUGH * roughly)):
        return True
    step, coarse = written.step, significant_step(written)
    is_whole = value < 1e15 and close(value, round(value))
    if roughly or (shown >= 10 * coarse and (not is_whole or coarse >= 1000)):
        step = coarse
    if not shown and not roughly:
        return value < step / 100
    rounded = abs(shown - value) <= step * 0.500001
    cut = 0 <= value - shown < step * 0.999 and (written.step < 1 or shown >= 10 * step)
    return rounded or cut
