"""Analyses a source once, and runs every check on a response."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tutorium.explanation.text.markup import Sentence
from tutorium.explanation.text.stances import stances_of

from .arithmetic import check_arithmetic
from .dimensions import check_dimensions
from .errors import QuantityError
from .expressions import Node
from .formulas import Law, check_formulas, find_laws
from .statements import Statement, read_statements
from .substitution import check_substitutions, definitions
from .working import check_workings


@dataclass(frozen=True, slots=True)
class SourceQuantities:
    """What a source says in numbers, units and formulas."""

    laws: list[Law]
    functions: dict[str, tuple[str, Node]]
    texts: frozenset[str]


def analyse_source(sentences: Sequence[Sentence]) -> SourceQuantities:
    statements = read_statements(sentences, stances_of([part.text for part in sentences]))
    return SourceQuantities(
        find_laws(statements),
        {name: rule for s in statements for name, rule in definitions(s).items()},
        frozenset(statement.text for statement in statements if not statement.disowned),
    )


def check_quantities(source: SourceQuantities, statements: list[Statement]) -> list[QuantityError]:
    """The first error of each sentence that has one, in the order of the sentences."""
    asserted = {s.sentence for s in statements if not s.disowned and s.text not in source.texts}
    first: dict[int, QuantityError] = {}
    for error in _errors(source, statements):
        if error.sentence in asserted:
            first.setdefault(error.sentence, error)
    return [first[index] for index in sorted(first)]


def _errors(source: SourceQuantities, statements: list[Statement]) -> Iterator[QuantityError]:
    for statement in statements:
        yield from check_arithmetic(statement)
        yield from check_dimensions(statement)
        yield from check_formulas(statement, source.laws)
    yield from check_workings(statements)
    yield from check_substitutions(statements, source.functions)
