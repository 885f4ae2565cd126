"""What the exact checks report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class QuantityError:
    """A wrong sum, step, formula or unit. Sentences are given by their index."""

    sentence: int
    message: str
    source_sentence: int | None = None


def show(value: float) -> str:
    """A computed value as a teacher would write it."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.5g}"
