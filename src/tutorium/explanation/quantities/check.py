"""Analyses a source once, and runs every check on a response."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arithmetic import check_arithmetic
from .errors import QuantityError
from .statements import Statement, read_statements


@dataclass(frozen=True, slots=True)
class SourceQuantities:
    """What a source says in numbers, units and formulas."""

    statements: list[Statement]


def analyse_source(sentences: Sequence[str]) -> SourceQuantities:
    return SourceQuantities(read_statements(sentences))


def check_quantities(source: SourceQuantities, sentences: Sequence[str]) -> list[QuantityError]:
    """The likeliest error of each sentence that has one, in the order of the sentences."""
    worst: dict[int, QuantityError] = {}
    for statement in read_statements(sentences):
        if not statement.disowned:
            for error in check_arithmetic(statement):
                worst[error.sentence] = error
    return [worst[index] for index in sorted(worst)]
