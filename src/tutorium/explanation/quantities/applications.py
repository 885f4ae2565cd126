"""A source's law applied to the response's own numbers, which are told apart by their units."""

import re
from collections.abc import Iterator
from itertools import islice, product

from .errors import QuantityError
from .laws import Law, residual
from .rounding import significant_step
from .statements import Statement, around
from .tokens import Number, Token
from .units import DIMENSIONLESS, Dimension

_REACH = 4
_MAX_READINGS = 400
_MAX_LAWS = 12
# The numbers are not meant to go into the law as they stand.
_INDIRECT = re.compile(
    r"\b(?:doubl|tripl|quadrupl|halv|half|twice|series|parallel|extra|more|less|another|not\b"
    r"|loses?|lost|efficien|increas|decreas|chang|angle|slope|incline|initial|from\b)|n't",
    re.IGNORECASE,
)
_LIMIT = re.compile(r"max|up to|at most|limit|threshold|exceed|more than|start|budge", re.I)


def check_applications(statements: list[Statement], laws: list[Law]) -> Iterator[QuantityError]:
    physical = [law for law in laws if law.dimensions and law.formula.relation == "="]
    for law in physical[:_MAX_LAWS]:
        for statement in statements:
            target = _unexplained(law, statement, statements)
            others = (other for other in physical[:_MAX_LAWS] if other is not law)
            if target and not any(_fits(other, target, statement, statements) for other in others):
                message = (
                    f'"{target.text}" does not follow from the numbers given and the source\'s '
                    f'"{law.formula.text}".'
                )
                source = law.formula.statement.sentence
                yield QuantityError(statement.sentence, "formula", 0.8, message, source)


def _dimension(number: Number) -> Dimension | None:
    if number.unit:
        return number.unit.dimension
    return DIMENSIONLESS if number.step < 1 and number.form == "digits" else None


def _measured(statements: list[Statement], dimension: Dimension) -> list[Token]:
    return [
        t for s in statements for t in s.tokens if t.number and _dimension(t.number) == dimension
    ]


def _unexplained(law: Law, statement: Statement, statements: list[Statement]) -> Token | None:
    """The sentence's last quantity, if it completes the law's and fits no choice of the rest."""
    needed = list(law.dimensions.values())
    own = [t for t in statement.tokens if t.number and _dimension(t.number) in needed]
    if not own or not (target := own[-1]).number or not target.number.unit:
        return None
    recent = around(statements, statement.index, _REACH)

    def distinct(scope: list[Statement], dimension: Dimension) -> int:
        return len({token.number.base for token in _measured(scope, dimension) if token.number})

    if any(distinct(recent, dimension) < needed.count(dimension) for dimension in needed):
        return None
    dimension = target.number.unit.dimension
    is_limit = any("max" in variable for variable in law.dimensions)
    if is_limit and not _LIMIT.search(statement.before(target.start, 80)):
        return None
    if not is_limit and _INDIRECT.search(statement.text):
        return None
    self_contained = all(distinct([statement], d) >= needed.count(d) for d in needed)
    is_first = distinct(recent, dimension) == needed.count(dimension)
    if not (self_contained or is_first) or (is_limit and not is_first):
        return None
    if not self_contained and statement.supposed and len(own) == 1 and not statement.chains:
        return None
    # More results than cases, as in a list of harmonics, are not each the law's result.
    cases = max((distinct([statement], d) for d in needed if d != dimension), default=1)
    if not is_first and distinct([statement], dimension) > cases * needed.count(dimension):
        return None
    return None if _fits(law, target, statement, statements) else target


def _fits(law: Law, target: Token, statement: Statement, statements: list[Statement]) -> bool:
    number = target.number
    assert number
    scope = around(statements, statement.index, 2 * _REACH, _REACH)
    options = {
        variable: _values([token for token in _measured(scope, dimension) if token is not target])
        for variable, dimension in law.dimensions.items()
    }
    margin = max(significant_step(number) / 2, 0.025 * number.value)
    margin = min(margin, max(0.06 * number.value, number.step / 2)) * number.scale
    for variable, dimension in law.dimensions.items():
        if dimension != _dimension(number):
            continue
        rest = {v: values for v, values in options.items() if v != variable}
        for count, reading in enumerate(islice(product(*rest.values()), _MAX_READINGS), 1):
            point = dict(zip(rest, reading, strict=True))
            low, high = (
                residual(law.formula.left, law.formula.right, point | {variable: number.base + d})
                for d in (-margin, margin)
            )
            if count == _MAX_READINGS or (low is not None and high is not None and low * high <= 0):
                return True
    return False


def _values(tokens: list[Token]) -> list[float]:
    """The values written, and the sums and differences of a few, such as a net force."""
    numbers = [token.number for token in tokens if token.number]
    values = list(dict.fromkeys(n.base + (n.unit.offset if n.unit else 0) for n in numbers))
    if len(values) in {2, 3}:
        pairs = [(a, b) for a in values for b in values if a > b]
        values += [a - b for a, b in pairs] + [a + b for a, b in pairs]
    return values
