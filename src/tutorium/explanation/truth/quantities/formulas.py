"""A response's formulas against the source's, up to rearrangement, and against themselves.

Two formulas are the same law if the points that satisfy the source's satisfy the response's.
"""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, islice, pairwise

from . import constants
from .errors import QuantityError
from .expressions import Node, evaluate
from .statements import Statement

_PLACEHOLDERS = frozenset("xyzabcnk")
_TO_SOLVE = re.compile(r"solv|solution|equation|\bif\b|\bwhen\b|\bfind\b|\bonly\b", re.IGNORECASE)
_VARIANT = re.compile(
    r"\b(?:doubl|tripl|halv|twice|instead|becomes?|new|special case|were|not|n't|without)", re.I
)
_GRID = [sign * 3.0**power for sign in (1, -1) for power in range(-6, 7)]

Point = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Formula:
    left: Node
    right: Node
    text: str
    statement: Statement

    @property
    def variables(self) -> frozenset[str]:
        return self.left.variables() | self.right.variables()

    def gap(self, point: Point) -> float:
        """How far apart the sides are, as a share of their size; 0 where one is undefined."""
        first, second = evaluate(self.left, point), evaluate(self.right, point)
        if first is None or second is None:
            return 0.0
        return (first - second) / (max(abs(first), abs(second)) if first and second else 1.0)

    def holds_at(self, point: Point) -> bool:
        return abs(self.gap(point)) < constants.SAME_VALUE


@dataclass(frozen=True, slots=True)
class Law:
    """A formula of the source, with points that satisfy it."""

    formula: Formula
    points: tuple[Point, ...]


def find_laws(statements: list[Statement]) -> list[Law]:
    stated = (f for s in statements if not s.disowned for f in _formulas(s) if len(f.variables) > 1)
    laws = (
        Law(formula, tuple(islice(_solutions(formula), constants.POINTS_OF_A_LAW)))
        for formula in islice(stated, constants.MOST_LAWS)
    )
    return [law for law in laws if law.points]


def check_formulas(statement: Statement, laws: list[Law]) -> Iterator[QuantityError]:
    for formula in islice(_formulas(statement), constants.MOST_FORMULAS):
        if broken := _broken_law(formula, laws):
            message = f'"{formula.text}" does not follow from the source\'s "{broken.text}".'
            yield QuantityError(statement.sentence, message, broken.statement.sentence)
        elif _is_false_identity(formula):
            message = f'"{formula.text}" is not an identity: the two sides take different values.'
            yield QuantityError(statement.sentence, message)


def _formulas(statement: Statement) -> Iterator[Formula]:
    for chain in (x for x in statement.chains if len(x.sides) <= constants.MOST_SIDES):
        for (first, left), (last, right) in combinations(enumerate(chain.sides), 2):
            if left.node and right.node and set(chain.relations[first:last]) <= {"=", "≈"}:
                formula = Formula(left.node, right.node, f"{left.text} = {right.text}", statement)
                is_small = len(formula.variables) <= constants.MOST_VARIABLES
                calculates = left.node.arguments or right.node.arguments
                if is_small and calculates and left.node.variables():
                    yield formula


def _broken_law(formula: Formula, laws: list[Law]) -> Formula | None:
    """A formula of the source in the same variables, if it agrees with none of those."""
    rivals = []
    for law in laws:
        if names := _paired(formula.variables, law.formula.variables):
            if all(formula.holds_at({x: point[names[x]] for x in names}) for point in law.points):
                return None
            rivals.append(law.formula)
    left, right = formula.left.variables(), formula.right.variables()
    # "p + q = 1" constrains its variables, and "v = v + at" updates one.
    if not rivals or not right or left & right or _VARIANT.search(formula.statement.text):
        return None
    # Any line may be called y = 2x + 1.
    is_example = formula.statement.in_example or rivals[0].statement.supposed
    is_generic = formula.variables <= _PLACEHOLDERS and (len(formula.variables) < 3 or is_example)
    return None if is_generic else rivals[0]


def _paired(ours: frozenset[str], theirs: frozenset[str]) -> dict[str, str]:
    """Each of our variables with the same one of theirs. One may lack its subscript: E for E_k."""
    names = {name: name for name in ours & theirs}
    for name in sorted(ours - theirs):
        alike = [x for x in theirs - ours if x[0] == name or name[0] == x]
        if len(alike) == 1:
            names[name] = alike[0]
    return names if len(ours) == len(theirs) == len(set(names.values())) else {}


def _is_false_identity(formula: Formula) -> bool:
    """An expansion or a factorisation that fails for most values."""
    left, right, text = formula.left, formula.right, formula.statement.text
    if left.variables() != right.variables() or _is_factored(left) == _is_factored(right):
        return False
    if left.is_variable or right.is_variable or _TO_SOLVE.search(text) or "≈" in text:
        return False
    # An equation to be solved seldom has the same leading term on both sides.
    far = dict.fromkeys(formula.variables, 1.0) | {min(formula.variables): constants.FAR_OUT}
    holds = [formula.holds_at(point) for point in _sample_points(formula)]
    return evaluate(left, far) is not None and formula.holds_at(far) and 2 * sum(holds) < len(holds)


def _is_factored(node: Node) -> bool:
    return node.name in {"*", "^"} and any(part.name in {"+", "-"} for part in node.arguments)


def _sample_points(formula: Formula) -> Iterator[dict[str, float]]:
    generator = random.Random(0)
    whole = (formula.left.operations() | formula.right.operations()) & {"!", "P", "C"}
    for _ in range(constants.POINTS_TRIED):
        yield {
            variable: generator.randint(2, 12) if whole else generator.uniform(0.2, 2.8)
            for variable in sorted(formula.variables)
        }


def _solutions(formula: Formula) -> Iterator[Point]:
    for attempt, point in enumerate(_sample_points(formula)):
        for alone, other in ((formula.left, formula.right), (formula.right, formula.left)):
            if alone.is_variable:
                value = None if alone.name in other.variables() else evaluate(other, point)
                if value is not None:
                    yield point | {alone.name: value}
                break
        else:
            if root := _solve(formula, point, list(point)[attempt % len(point)]):
                yield root


def _solve(formula: Formula, point: dict[str, float], variable: str) -> Point | None:
    def gap(value: float) -> float:
        return formula.gap(point | {variable: value})

    for low, high in pairwise(_GRID):
        at_low = gap(low)
        if at_low * gap(high) < 0:
            for _ in range(constants.BISECTIONS):
                middle = (low + high) / 2
                low, high = (middle, high) if gap(middle) * at_low > 0 else (low, middle)
            # A pole changes sign too.
            return point | {variable: low} if abs(gap(low)) < constants.EXACT else None
    return None
