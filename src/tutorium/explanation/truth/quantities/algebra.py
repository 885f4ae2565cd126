"""A response's formulas against the source's, up to rearrangement, and against themselves.

Two formulas are the same law if the points that satisfy the source's satisfy the response's.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, permutations

from .errors import QuantityError
from .expressions import Node, dimension_of, evaluate
from .formulas import Formula, find_formulas, glossary, measure_in, stems_of
from .laws import Law, letter_of, residual, sample_points
from .measures import dimensions_of
from .statements import Statement, around

_MAX_FORMULAS = 20
_SAME = 2e-3  # Lets 3.14 stand for π.
_PLACEHOLDERS = frozenset("xyzabcnk")
_TO_SOLVE = re.compile(r"solv|solution|equation|\bif\b|\bwhen\b|\bfind\b|\bonly\b", re.IGNORECASE)
_VARIANT = re.compile(
    r"\b(?:doubl|tripl|halv|twice|instead|becomes?|new|special case|were|not|n't|without)", re.I
)


def check_formulas(statements: list[Statement], laws: list[Law]) -> Iterator[QuantityError]:
    for statement in statements:
        formulas = list(islice(find_formulas(statement), _MAX_FORMULAS))
        if not formulas:
            continue
        symbols = frozenset().union(*(formula.variables() for formula in formulas))
        meanings = glossary(around(statements, statement.index, 3, 3), symbols)
        for formula in formulas:
            error = (
                _against_source(formula, laws)
                or _unbalanced(formula, meanings)
                or _false_identity(formula)
            )
            if error:
                yield error


def _against_source(formula: Formula, laws: list[Law]) -> QuantityError | None:
    variables = formula.variables()
    rivals = []
    for law in laws:
        if len(law.meanings) != len(variables):
            continue
        if law.formula.relation == "=" and formula.relation != "=":
            continue
        for mapping in _mappings(formula, law):
            gaps = [
                residual(formula.left, formula.right, {v: point[mapping[v]] for v in variables})
                for point in law.points
            ]
            if all(gap is None or abs(gap) < _SAME for gap in gaps):
                return None
            rivals.append(law)
    if not rivals:
        return _swapped(formula, laws)
    law = rivals[0]
    statement, stated = formula.statement, law.formula
    generic = variables <= _PLACEHOLDERS and not law.dimensions
    if generic and (len(variables) < 3 or statement.in_example or stated.statement.supposed):
        return None
    if formula.left.variables() & formula.right.variables() and not formula.in_words:
        return None
    if not formula.right.variables():
        return None  # "p + q = 1" constrains the variables; it does not restate a law.
    if _VARIANT.search(statement.text) or (formula.relation == "=") != (stated.relation == "="):
        return None
    message = f'"{formula.text}" does not follow from the source\'s "{stated.text}".'
    return QuantityError(statement.sentence, message, stated.statement.sentence)


def _mappings(formula: Formula, law: Law) -> list[dict[str, str]]:
    """The best ways to pair the response's variables with the law's."""
    ours = sorted(formula.variables())
    scores = {(v, w): _likeness(v, formula.in_words, w, law) for v in ours for w in law.meanings}
    if not all(any(scores[v, w] for w in law.meanings) for v in ours):
        return []
    best: list[dict[str, str]] = []
    best_total = 0.0
    for theirs in permutations(sorted(law.meanings)):
        pairs = list(zip(ours, theirs, strict=True))
        if all(scores[pair] for pair in pairs):
            total = round(sum(scores[pair] for pair in pairs), 6)
            if total > best_total:
                best, best_total = [], total
            if total == best_total:
                best.append(dict(pairs))
    return best


def _likeness(variable: str, in_words: bool, theirs: str, law: Law) -> float:
    if in_words:
        stems = stems_of(variable)
        return len(stems & law.meanings[theirs]) / max(len(stems | law.meanings[theirs]), 1)
    if law.formula.in_words:
        return 0.5 * any(stem[0] == variable.lower() for stem in law.meanings[theirs])
    ours, theirs = variable.removeprefix("Δ"), theirs.removeprefix("Δ")
    if ours == theirs:
        return 1.0
    if ours == "N" and theirs == "FN":
        return 0.8
    if letter_of(ours) != letter_of(theirs):
        return 0.0
    first, second = sorted((ours[1:], theirs[1:]), key=len)
    return 0.5 if first in second and not (first + second).isdigit() else 0.0


def _swapped(formula: Formula, laws: list[Law]) -> QuantityError | None:
    """One of the source's left sides with the right side of another."""
    own = [law.formula for law in laws if law.formula.left == formula.left]
    others = [law.formula for law in laws if law.formula.right == formula.right]
    if formula.relation != "=" or not formula.right.arguments or not own or not others:
        return None
    if own[0].statement is not others[0].statement or own[0] in others:
        return None
    message = f'"{formula.text}" does not follow from the source\'s "{own[0].text}".'
    return QuantityError(formula.statement.sentence, message, own[0].statement.sentence)


def _unbalanced(formula: Formula, meanings: Mapping[str, str]) -> QuantityError | None:
    """Physical quantities that the response names must agree in dimension, in any source."""
    variables = formula.variables()
    if len(variables) < 3 or formula.relation != "=" or not formula.left.is_variable:
        return None
    if not formula.in_words and any(n.value not in {0.5, 1, 2} for n in formula.right.numbers()):
        return None  # A constant may carry units.
    measures = {v: measure_in(v if formula.in_words else meanings.get(v, "")) for v in variables}
    named = {variable: name for variable, name in measures.items() if name}
    if len(named) < len(measures) or {"coefficient", "bandwidth", "throughput"} & {*named.values()}:
        return None
    right = dimension_of(formula.right, {v: dimensions_of(name)[0] for v, name in named.items()})
    if right in dimensions_of(named[formula.left.name]):
        return None
    if right is not None and any(name in {"weight", "length", "speed"} for name in named.values()):
        other = {v: dimensions_of(name)[-1] for v, name in named.items()}
        if dimension_of(formula.right, other) in dimensions_of(named[formula.left.name]):
            return None
    message = f'"{formula.text}" cannot hold: the two sides have different dimensions.'
    return QuantityError(formula.statement.sentence, message)


def _false_identity(formula: Formula) -> QuantityError | None:
    """An expansion, a factorisation or a counting formula that fails for most values."""
    left, right = formula.left, formula.right
    if formula.in_words or formula.relation != "=" or left.variables() != right.variables():
        return None
    counts = left.name in {"P", "C"} and "!" in right.operations()
    if not counts:
        if _TO_SOLVE.search(formula.statement.text) or _is_factored(left) == _is_factored(right):
            return None
        if left.is_variable or right.is_variable:
            return None
        # An equation to be solved seldom has the same leading term on both sides.
        far = {v: 1e6 if i == 0 else 1.0 for i, v in enumerate(sorted(left.variables()))}
        if abs(residual(left, right, far) or 0.0) > 1e-3 or evaluate(left, far) is None:
            return None
    gaps = [
        gap for p in sample_points(formula, 12) if (gap := residual(left, right, p)) is not None
    ]
    if 2 * sum(abs(gap) > _SAME for gap in gaps) <= len(gaps) or "≈" in formula.statement.text:
        return None
    message = f'"{formula.text}" is not an identity: the two sides take different values.'
    return QuantityError(formula.statement.sentence, message)


def _is_factored(node: Node) -> bool:
    return node.name in {"*", "^"} and any(part.name in {"+", "-"} for part in node.arguments)
