"""Analyses a source once, and runs every check on a response."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .algebra import check_formulas
from .applications import check_applications
from .arithmetic import check_arithmetic
from .chemistry import (
    Reaction,
    check_composition,
    check_compounds,
    check_reactions,
    find_reactions,
    named_compounds,
)
from .consequences import Term, check_restated_results, check_shares, check_terms, find_terms
from .dimensions import check_dimensions, check_symbols
from .errors import QuantityError
from .expressions import Node
from .facts import Facts, check_facts, find_facts
from .laws import Law, find_laws
from .outcomes import check_outcomes
from .patterns import check_patterns
from .scaling import check_scaling
from .sets import NamedSets, check_sets, named_sets
from .statements import Statement, read_statements
from .stories import check_stories
from .substitution import check_substitutions, definitions


@dataclass(frozen=True, slots=True)
class SourceQuantities:
    """What a source says in numbers, units and formulas."""

    facts: Facts
    laws: list[Law]
    terms: list[Term]
    functions: dict[str, tuple[str, Node]]
    sets: NamedSets
    reactions: list[Reaction]
    compounds: dict[str, frozenset[str]]
    texts: frozenset[str]


def analyse_source(sentences: Sequence[str]) -> SourceQuantities:
    """Read a source's sentences, given as plain text."""
    statements = read_statements(sentences)
    return SourceQuantities(
        find_facts(statements),
        find_laws(statements),
        find_terms(statements),
        {name: rule for s in statements for name, rule in definitions(s).items()},
        named_sets(statements),
        [reaction for statement in statements for reaction in find_reactions(statement)],
        named_compounds(statements),
        frozenset(statement.text for statement in statements if not statement.disowned),
    )


def check_quantities(source: SourceQuantities, sentences: Sequence[str]) -> list[QuantityError]:
    """The likeliest error of each sentence that has one, in the order of the sentences."""
    statements = read_statements(sentences)
    asserted = {s.sentence for s in statements if not s.disowned and s.text not in source.texts}
    likeliest: dict[int, QuantityError] = {}
    for error in _errors(source, statements):
        known = likeliest.get(error.sentence)
        if error.sentence in asserted and (known is None or error.confidence > known.confidence):
            likeliest[error.sentence] = error
    return [likeliest[index] for index in sorted(likeliest)]


def _errors(source: SourceQuantities, statements: list[Statement]) -> Iterator[QuantityError]:
    for statement in statements:
        yield from check_arithmetic(statement)
        yield from check_stories(statement)
        yield from check_dimensions(statement)

        yield from check_symbols(statement, source.laws)
        yield from check_scaling(statement, source.laws)
        yield from check_composition(statement)
    yield from check_formulas(statements, source.laws)
    yield from check_patterns(statements)
    yield from check_compounds(statements, source.compounds)
    yield from check_substitutions(statements, source.functions)
    yield from check_applications(statements, source.laws)
    yield from check_terms(statements, source.terms)
    yield from check_sets(statements, source.sets)
    yield from check_reactions(statements, source.reactions)
    own = find_facts(statements)
    for check in (check_facts, check_restated_results, check_shares, check_outcomes):
        yield from check(own, source.facts, statements)
