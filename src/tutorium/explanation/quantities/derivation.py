"""Whether a number can be had from others by a step or two of arithmetic that is not shown."""

import math
from collections.abc import Iterable, Iterator

from .rounding import close, states
from .tokens import Number

_MAX_VALUES = 16


def _values(known: list[Number]) -> list[float]:
    amounts = (n.amount for n in known)
    return [value for value in dict.fromkeys(amounts) if 1e-100 < value < 1e100][:_MAX_VALUES]


def _combined(first: float, second: float) -> tuple[float, ...]:
    return first + second, abs(first - second), first * second, first / second, second / first


def one_step(known: list[Number]) -> list[float]:
    values = _values(known)
    results = [v for i, a in enumerate(values) for b in values[:i] for v in _combined(a, b)]
    results += [1 - value for value in values if value < 1]
    return [*results, sum(n.amount for n in known)]


def _is_among(number: Number, results: Iterable[float], roughly: bool) -> bool:
    exact = number.step >= 1 and number.value < 100 and not (roughly or number.percent)
    scale = 100 if number.percent else 1
    low, high = number.value * 0.8 - number.step, number.value * 1.25 + number.step
    near = (value for result in results if low <= (value := result * scale) <= high)
    return any(
        close(number.value, v) if exact else states(number, v, roughly=roughly) for v in near
    )


def is_derived(number: Number, known: list[Number], *, roughly: bool = False) -> bool:
    return _is_among(number, one_step(known), roughly)


def is_within_two_steps(number: Number, known: list[Number]) -> bool:
    def results() -> Iterator[float]:
        values = _values(known)
        firsts = [*values, *one_step(known), *(v * v for v in values), *map(math.sqrt, values)]
        firsts += [2**v for v in values if v < 70] + [math.log2(v) for v in values]
        firsts += [math.hypot(a, b) for a in values for b in values]
        firsts += [math.sqrt(a * a - b * b) for a in values for b in values if a > b]
        firsts += [1 + v for v in values if v < 1] + [v * (v - 1) / 2 for v in values]
        for first in (first for first in firsts if first > 0):
            yield from (first, 2 * first, first / 2, 1 / first)
            yield from (first * 10**power for power in (-3, -2, 2, 3))
            for second in values:
                yield from _combined(first, second)

    # Rounding up or down to whole things is a step too.
    whole = number.step >= 1 and not number.unit and not number.percent
    return _is_among(number, results(), roughly=False) or (
        whole and any(abs(number.value - value) < 1 for value in one_step(known))
    )
