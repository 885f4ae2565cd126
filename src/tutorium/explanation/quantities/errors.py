"""What the quantity check reports."""

from dataclasses import dataclass
from typing import Literal

CERTAIN = 0.7
"""From this confidence on an error counts alone. Below it, a model should judge the pair."""


@dataclass(frozen=True, slots=True)
class QuantityError:
    """A wrong number, unit, formula or sum. Sentences are given by their index."""

    sentence: int
    kind: Literal["arithmetic", "formula", "unit", "value"]
    confidence: float
    message: str
    source_sentence: int | None = None


def show(value: float) -> str:
    """A computed value as a teacher would write it."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.5g}"


def differs(said: str, stated: str) -> str:
    return f'The response says "{said}" where the source says "{stated}".'
