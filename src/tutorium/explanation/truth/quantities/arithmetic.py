"""The response's own calculations: each link of a chain must hold under some fair reading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import prod

from . import constants
from .chains import Chain, Side
from .errors import QuantityError, show
from .expressions import OTHER_CONVENTIONS, Node, dimension_of, evaluate
from .rounding import close, significant_step, states
from .statements import Statement
from .tokens import Number
from .units import DIMENSIONLESS, involves, is_only

# Words before a chain that make its first side the argument of something else.
_APPLIED = re.compile(
    r"\b(?:average|mean|median|root|log|logarithm|derivative|integral|square|cube|inverse|sine"
    r"|cosine|tangent|reciprocal|remainder|floor|ceiling|digits?|value|complement|times|plus|minus"
    r"|by|twice|double|over|not|than|choose|sum|product|mod)(?: of)? $"
)
_GOVERNED = re.compile(r"\b(?:of|for|at|from|to|with|in|on|when|if|and|or|between|\w+ing) $")
_COMPARATIVE = re.compile(
    r" ?(?:times|more|less|fewer|greater|larger|bigger|smaller|higher|lower|short|away|above|below"
    r"|of (?:the|a|an|it|that|them)|in \d|to \d|and a|-|/|digits?|multipl|divid|plus|minus|shy)"
)
_REMAINDER = re.compile(
    r"remainder|left ?over|\br ?\d|integer division|quotient|round\w* (?:up|down)|whole|floor|ceil"
    r"|truncat|\bints?\b|\bindex",
    re.IGNORECASE,
)
_ORDERS = {"<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
_TESTED = re.compile(r"\b(?:if|whether|is|check|test|fails?|not|need|needs|unless)\b|n't", re.I)


def check_arithmetic(statement: Statement) -> Iterator[QuantityError]:
    for chain in statement.chains:
        for index, (left, right) in enumerate(pairwise(chain.sides)):
            if left.node and right.node and _is_claim(statement, chain, index):
                error = _check_link(statement, chain.relations[index], left, right)
                if error and not _is_running_total(chain, index):
                    yield error


def plain_number(node: Node) -> Number | None:
    """The number that an expression is, if it is no calculation."""
    if node.name == "negative" and (inner := node.arguments[0].number):
        return replace(inner, value=-inner.value)
    return node.number


def _is_claim(statement: Statement, chain: Chain, index: int) -> bool:
    left, right = chain.sides[index], chain.sides[index + 1]
    before = statement.before(chain.start) if index == 0 else ""
    assert left.node and right.node
    if _APPLIED.search(before) and not (before.endswith("value of ") and "absolute" not in before):
        return False
    relation = chain.relations[index]
    if relation in _ORDERS:
        return not _TESTED.search(statement.text[max(chain.start - 30, 0) : chain.end + 30])
    if relation == "or":
        result = plain_number(right.node)
        return bool(result and result.percent and left.node.name == "/" and index > 0)
    if relation.startswith("is"):
        is_last = index + 2 == len(chain.sides)
        if is_last and _COMPARATIVE.match(statement.after(chain.end)):
            return False
        # "4 + 1 + 1, which is three coins" counts the terms.
        in_words = [number.form == "words" for number in left.node.numbers() + right.node.numbers()]
        if (
            in_words[-1:] == [True]
            and not all(in_words)
            and statement.after(chain.end, 2).strip().isalpha()
        ):
            return False
        if index == 0 and _GOVERNED.search(before):
            return False
        if re.fullmatch(r"[\d.]+ ?(?:/|over|out of) ?[\d.]+", left.text):
            result = plain_number(right.node)
            is_share = result and (result.percent or (0 < result.value < 1 and result.step < 1))
            return bool(is_share or (result and result.form == "fraction"))
        if plain_number(left.node):
            return not any(number.label for number in left.node.numbers()) and index == 0
        return not re.fullmatch(r"[\d.,]+-\S+(?: \w+)*", left.text)
    return True


def _is_running_total(chain: Chain, index: int) -> bool:
    """In "3 + 4 = 7 × 2 = 14" the first sign is careless, but nothing is miscalculated."""
    left, right = chain.sides[index].node, chain.sides[index + 1].node
    if not (left and right and right.arguments and index + 2 < len(chain.sides)):
        return False
    value = evaluate(left)
    return value is not None and any(states(first, value) for first in right.numbers()[:1])


def _check_link(
    statement: Statement, relation: str, left: Side, right: Side
) -> QuantityError | None:
    assert left.node and right.node
    first, second = evaluate(left.node), evaluate(right.node)
    if first is None or second is None or _is_excused(statement, left.node, right.node):
        return None
    claim = f"{left.text} {relation} {right.text}"
    if relation in _ORDERS:
        if any(n.unit or n.label for n in left.node.numbers() + right.node.numbers()):
            return None
        order = 0 if close(first, second) else 1 if first > second else -1
        if order in _ORDERS[relation]:
            return None
        return QuantityError(statement.sentence, f'"{claim}" is false.')
    roughly = relation in {"≈", "is about"} or bool(re.search("round|approx", statement.text))
    if plain_number(left.node) and not plain_number(right.node):
        left, right = right, left
    assert left.node and right.node
    given, result = plain_number(left.node), plain_number(right.node)
    if given and result:
        return _check_conversion(statement, claim, given, result, relation)
    verdict = _compare(left.node, right.node, roughly)
    if verdict == "unit":
        message = f'"{claim}" has the wrong unit: the two sides do not measure the same amount.'
        return QuantityError(statement.sentence, message)
    if verdict == "value":
        value = evaluate(left.node) or 0.0
        shown = f"{show(100 * value)}%" if result and result.percent and value <= 1 else show(value)
        message = f'"{claim}" is miscalculated: {left.text} comes to {shown}.'
        return QuantityError(statement.sentence, message)
    return None


def _is_excused(statement: Statement, left: Node, right: Node) -> bool:
    if right.name == "!" and evaluate(left) == evaluate(right.arguments[0]):
        return True  # An exclamation mark.
    numbers = left.numbers() + right.numbers()
    operations = left.operations() | right.operations()
    digits_only = all(set(f"{number.value:.0f}") <= {"0", "1"} for number in numbers)
    if digits_only and operations and all(number.step == 1 for number in numbers):
        first, second = (evaluate(_as_binary(node)) for node in (left, right))
        if first == second:
            return True
    wraps = digits_only or not operations & {"^", "*", "/", "!"} or "mod" in statement.text
    if statement.other_arithmetic and wraps and all(number.step == 1 for number in numbers):
        return True
    first, second = evaluate(left) or 0.0, evaluate(right) or 0.0
    if "/" in operations and abs(first - second) < 1 and _REMAINDER.search(statement.text):
        return True
    labels = {number.label for number in left.numbers()}
    if len(labels) > 1 and operations <= {"+", "-"}:
        # "2 dimes + 1 nickel = 25" adds unlike things, and its result is nowhere near their count.
        return not 0.67 < abs(second) / max(abs(first), 1e-9) < 1.5 or abs(second) < 5
    return False


def _as_binary(node: Node) -> Node:
    if node.number:
        return Node("", number=Number(int(f"{node.number.value:.0f}", 2)))
    return Node(node.name, tuple(map(_as_binary, node.arguments)))


def _check_conversion(
    statement: Statement, claim: str, given: Number, result: Number, relation: str
) -> QuantityError | None:
    """Two plain numbers: "1 km = 100 m", "0.25 = 30%". Others ("1 = true") define things."""
    roughly = relation in {"≈", "is about"}
    if given.label or result.label:
        return None
    if given.unit and result.unit:
        units = (given.unit, result.unit)
        if given.unit.dimension != result.unit.dimension:
            # "1 mol = 18 g" and "1 hour = 60 miles" are rates. "1 H = 1 J/A" defines a unit.
            derived = any(sum(map(bool, unit.dimension)) > 2 for unit in units) or all(
                involves(unit.dimension, "ampere") for unit in units
            )
            if derived and given.value == result.value == 1:
                message = f'"{claim}" equates units of different dimensions.'
                return QuantityError(statement.sentence, message)
            return None
        if given.unit == result.unit or given.is_money:
            return None
        if relation.startswith("is") and given.value != 1 and statement.supposed:
            return None
        slack = max(constants.CONVERSION, given.unit.slack, result.unit.slack)
        offset = given.unit.offset - result.unit.offset
        values = [(given.base + shift) / result.unit.factor for shift in (offset, 0.0)]
        if "map" in statement.text or "scale" in statement.text:
            return None
    elif (
        given.percent != result.percent and not (given.unit or result.unit) and "is" not in relation
    ):
        if not 0 < (result if given.percent else given).value < 1:
            return None
        values, slack = [given.base / result.scale], 0.0
    else:
        return None
    if any(states(result, value, roughly=roughly, slack=slack) for value in values):
        return None
    message = f'"{claim}" is a wrong conversion: the number should be {show(values[0])}.'
    return QuantityError(statement.sentence, message)


def _compare(left: Node, right: Node, roughly: bool) -> str | None:
    """What is wrong with ``left = right``: its "value", its "unit", or nothing."""
    numbers = left.numbers() + right.numbers()
    as_written = agree(left, right, roughly=roughly)
    units = [number.unit for number in numbers if number.unit]
    if not units:
        return None if as_written else "value"
    first, second = dimension_of(left), dimension_of(right)
    if agree(left, right, roughly=roughly, in_base_units=True) and (
        first == second or not as_written
    ):
        return None
    if not as_written:
        return None if _is_unit_left_out(left, right, roughly) else "value"
    return "unit" if _is_unit_wrong(left, right) else None


def _is_unit_wrong(left: Node, right: Node) -> bool:
    """For a calculation whose digits are right, but not its amount."""
    first, second = dimension_of(left), dimension_of(right)
    numbers = left.numbers() + right.numbers()
    units = [number.unit for number in numbers if number.unit]
    if None in (first, second) or DIMENSIONLESS in (first, second):
        return False
    if any(unit.offset for unit in units):
        return False
    plain = [number for number in left.numbers() if not number.unit]
    if first == second:
        # In "2 h × 60 = 120 min" the plain number converts.
        written, base = evaluate(left) or 1.0, evaluate(left, in_base_units=True) or 1.0
        ratio = base / written / right.numbers()[-1].scale
        factors = [n.value for n in plain] + [prod(n.value for n in plain)]
        return not any(close(ratio, k, 0.1) or close(ratio * k, 1, 0.1) for k in factors)
    # People drop the "per" of a rate: 5 lb × 8 cents = 40 cents, 3 h × 60 min = 180 min.
    everyday = any(involves(unit.dimension, "dollar", "bit", "mole") for unit in units) or (
        any(is_only(unit.dimension, "second") for unit in units)
        and any(number.unit in [n.unit for n in left.numbers()] for number in right.numbers())
    )
    # A plain number may have lost its unit (10 kg × 9.8), unless it is a share or a constant.
    measured = all(0 < n.base < 1 or (n.value == 2 and len(units) > 2) for n in plain)
    return measured and not everyday and not any(number.label for number in numbers)


def _is_unit_left_out(left: Node, right: Node, roughly: bool) -> bool:
    """One side may omit its unit: "5 × 40 = $2", "2 km + 300 m = 2300"."""
    result = plain_number(right)
    value = evaluate(left)
    if result is None or value is None:
        return False
    if result.unit is None:
        base = evaluate(left, in_base_units=True) or 0.0
        scales = [number.scale for number in left.numbers() if number.unit]
        return any(states(result, base / scale, roughly=roughly) for scale in scales)
    scales = [
        n.scale for n in left.numbers() if n.unit and n.unit.dimension == result.unit.dimension
    ]
    if not any(number.unit for number in left.numbers()):
        scales = [1.0, 1000.0] + [0.01] * involves(result.unit.dimension, "dollar")
    return any(states(result, value * scale / result.scale, roughly=roughly) for scale in scales)


def agree(left: Node, right: Node, *, roughly: bool = False, in_base_units: bool = False) -> bool:
    """Whether two expressions can be equal, given the digits written. Unknown values can."""
    result = plain_number(right)
    slack = max(_slack(left), 0.0 if result else _slack(right))
    ambiguous = (left.operations() | right.operations()) & {"log", "sin", "cos", "tan"}
    for convention in ({}, *(OTHER_CONVENTIONS if ambiguous else ())):
        first, second = (
            evaluate(node, in_base_units=in_base_units, convention=convention)
            for node in (left, right)
        )
        if first is None or second is None:
            return True
        if result is None:
            rounded = any(number.step < 1 for number in right.numbers())
            if close(
                first, second, max(slack, constants.ROUGH * roughly, constants.SAME_VALUE * rounded)
            ):
                return True
            continue
        readings = [first / result.scale if in_base_units or result.percent else first]
        if result.percent or any(number.percent for number in left.numbers()):
            readings += _percent_readings(left, first, result)
        for value in readings:
            same_sign = value * result.value >= 0
            if same_sign and states(result, value, roughly=roughly, slack=slack):
                return True
    return False


def _percent_readings(left: Node, value: float, result: Number) -> list[float]:
    """People write "1/4 × 100 = 25%" and "50 + 10% = 55"."""
    readings = [value] if result.percent else [value * 100] * all(n.percent for n in left.numbers())
    if left.name in {"+", "-"} and (rate := left.arguments[1].number) and rate.percent:
        start = evaluate(left.arguments[0]) or 0.0
        readings.append(start * (1 + rate.base if left.name == "+" else 1 - rate.base))
    return readings


def _slack(node: Node) -> float:
    """Operands that look rounded (9.81, 0.33) pass their error on through a product."""
    numbers = node.numbers()
    slack = max((number.unit.slack for number in numbers if number.unit), default=0.0)
    if node.operations() <= {"+", "-", "negative"}:
        return slack
    for number in numbers:
        step = significant_step(number)
        if number.form == "scaled" or 0 < step < 1:
            digits = round(number.value / step) if step else 0
            if digits >= 100 or digits in {33, 67, 17}:
                slack = max(slack, 0.5 / digits if digits >= 100 else 0.02)
        elif not step and close(number.value, 3.14, 0.001):
            slack = max(slack, 0.001)
    return slack
