"""A source's formulas, ready for testing: points that satisfy each, and its variables' meaning."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise, product

from .expressions import Node, dimension_of, evaluate
from .formulas import Formula, find_formulas, glossary, measure_in, stems_of
from .measures import dimensions_of, names, symbols_of, usual_unit
from .statements import Statement
from .units import Dimension

_MAX_LAWS = 200
_MAX_READINGS = 200
_POINTS = 3
_GRID = [sign * 3.0**power for sign in (1, -1) for power in range(-6, 7)]

Point = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Law:
    formula: Formula
    points: tuple[Point, ...]
    meanings: Mapping[str, frozenset[str]]  # The stems that name each variable.
    dimensions: Mapping[str, Dimension]  # Empty unless the formula is known to be physical.


def find_laws(statements: list[Statement]) -> list[Law]:
    stated = (f for s in statements if not s.disowned for f in find_formulas(s))
    formulas = list(islice((f for f in stated if len(f.variables()) > 1), _MAX_LAWS))
    if not formulas:
        return []
    phrases = glossary(statements, frozenset().union(*(f.variables() for f in formulas)))
    text = " ".join(statement.text for statement in statements).lower()
    mentioned = {name for name in names() if name in text}
    laws = []
    for formula in formulas:
        said = {v: v if formula.in_words else phrases.get(v, "") for v in formula.variables()}
        measures = _measures(formula, said, mentioned)
        said = {v: phrase or _by_subscript(v, measures.get(v), text) for v, phrase in said.items()}
        meanings = {v: _meaning(v, said[v], measures.get(v, ""), mentioned) for v in said}
        dimensions = {v: dimensions_of(name)[0] for v, name in measures.items()}
        if points := tuple(islice(_solutions(formula), _POINTS)):
            laws.append(Law(formula, points, meanings, dimensions))
    return laws


def _by_subscript(variable: str, measure: str | None, text: str) -> str:
    """F_N is the "normal force" of a source that speaks of one."""
    initial = variable.removeprefix("Δ")[1:2].lower()
    match = (
        measure and initial.isalpha() and re.search(rf"\b{initial}[a-z]{{2,20}} {measure}", text)
    )
    return match[0] if match else ""


def _meaning(variable: str, phrase: str, measure: str, mentioned: set[str]) -> frozenset[str]:
    """A variable that the source does not gloss may go by any name that fits it."""
    alike = [
        name
        for name in mentioned
        if measure and not phrase and usual_unit(name) == usual_unit(measure) != ""
        and letter_of(variable) in symbols_of(name)
    ]  # fmt: skip
    return stems_of(" ".join([phrase, measure, *alike]))


def letter_of(variable: str) -> str:
    return variable.removeprefix("Δ")[:1]


def _measures(formula: Formula, said: Mapping[str, str], mentioned: set[str]) -> dict[str, str]:
    """A quantity for each variable, among those the source names, that balances the dimensions."""
    options = {}
    for variable in sorted(said):
        usual = [name for name in names() if letter_of(variable) in symbols_of(name)]
        named = measure_in(said[variable])
        guessed = [] if formula.in_words else [name for name in usual if name in mentioned] or usual
        options[variable] = [named, *guessed] if named else guessed
    for reading in islice(product(*options.values()), _MAX_READINGS):
        chosen = {variable: name for variable, name in zip(options, reading, strict=True) if name}
        if sum(name not in mentioned for name in chosen.values()) <= 1:
            dimensions = {v: dimensions_of(name)[0] for v, name in chosen.items()}
            left = dimension_of(formula.left, dimensions)
            if left is not None and left == dimension_of(formula.right, dimensions):
                return chosen
    return {}


def residual(left: Node, right: Node, point: Point) -> float | None:
    """How far apart the sides are, as a share of their size."""
    first, second = evaluate(left, point), evaluate(right, point)
    if first is None or second is None:
        return None
    return (first - second) / (max(abs(first), abs(second)) if first and second else 1.0)


def sample_points(formula: Formula, count: int) -> Iterator[dict[str, float]]:
    generator = random.Random(0)
    whole = (formula.left.operations() | formula.right.operations()) & {"!", "P", "C"}
    for _ in range(count):
        yield {
            variable: generator.randint(2, 12) if whole else generator.uniform(0.2, 2.8)
            for variable in sorted(formula.variables())
        }


def _solutions(formula: Formula) -> Iterator[Point]:
    for attempt, point in enumerate(sample_points(formula, 12)):
        for alone, other in ((formula.left, formula.right), (formula.right, formula.left)):
            if alone.is_variable:
                value = None if alone.name in other.variables() else evaluate(other, point)
                if value is not None:
                    yield point | {alone.name: value}
                break
        else:
            root = _solve(formula, point, list(point)[attempt % len(point)])
            if root:
                yield root


def _solve(formula: Formula, point: dict[str, float], variable: str) -> Point | None:
    def gap(value: float) -> float:
        return residual(formula.left, formula.right, point | {variable: value}) or 0.0

    for low, high in pairwise(_GRID):
        at_low = gap(low)
        if at_low * gap(high) < 0:
            for _ in range(45):
                middle = (low + high) / 2
                low, high = (middle, high) if gap(middle) * at_low > 0 else (low, middle)
            return point | {variable: low} if abs(gap(low)) < 1e-9 else None
    return None
