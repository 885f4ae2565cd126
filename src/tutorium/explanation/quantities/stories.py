"""Sums told as prose: "from 40 to 50, a 20% rise", "3 pens at $2 each cost $5"."""

import re
import statistics
from collections.abc import Callable, Iterator
from math import prod

from .errors import QuantityError, show
from .rounding import close, states
from .statements import Statement
from .tokens import Number

# Patterns run over a sentence in which each number is "#" and its token's index.
_N = r"#(\d++)"
_WORDS = r"(?: [a-z]+){0,3}?"
_ABOUT = r"(?: (?:about|roughly|around|nearly|just|only|exactly|~|≈))?"
_GIVES = (
    rf"(?: ,)?(?: (?:to|and|you|we|which|that|will|'ll)){{0,3}} (?:get|gets|gives?|giving|leaves?"
    rf"|leaving|makes?|yields?|is)(?: (?:you|us))?{_ABOUT} {_N}(?! (?:[-+×*/^!]|times|more|less))"
)
_MOVE = r"(?:rise|increase|jump|gain|drop|fall|decrease|cut|reduction|change|discount)"
_THAT_IS = r"(?: (?:[(,:—-]|that|which|this|is|'|s|or|an?|up|down|by)){1,5}"
_LIST = r"((?:#\d+ , ){0,12}#\d+(?: ,)? and #\d+)"
_TOTALS = (
    r"(?:costs?|costing|comes? to|totals?|totall?ing|total of|spends?|spending|pays?|paying|is"
    r"|brings? in|earns?|earning|revenue of|makes?|for|=|→)"
)

Reading = Callable[[list[Number]], list[float]]


def _change(numbers: list[Number]) -> list[float]:
    start, end, result = numbers
    if not start.unit or not end.unit:
        first, second = start.value, end.value
    else:
        first, second = start.base, end.base
    gap = abs(second - first)
    if not result.percent:
        return [abs(end.value - start.value), gap / result.scale, second / first, first / second]
    shares = [gap / first, second / first, 2 * gap / (first + second)]
    return [100 * share for share in shares] + [gap] * start.percent


def _percent_change(numbers: list[Number]) -> list[float]:
    return _change(numbers) if numbers[-1].percent else []


def _conversion(numbers: list[Number]) -> list[float]:
    given, result = numbers
    if result.percent and not given.percent and not given.unit and 0 < given.value < 1:
        return [100 * given.value, 100 - 100 * given.value] * (given.form == "digits")
    if not (given.unit and result.unit) or given.unit.dimension != result.unit.dimension:
        return []
    if given.unit == result.unit or given.is_money:
        return []
    shifts = (given.unit.offset - result.unit.offset, 0.0)
    # The sign of a temperature is not part of its token.
    values = [(sign * given.base + shift) / result.scale for shift in shifts for sign in (1, -1)]
    slack = max(0.03, given.unit.slack, result.unit.slack, given.step / 2 / (given.value or 1))
    return [result.value] if any(close(abs(v), result.value, slack) for v in values) else values


def _purchase(numbers: list[Number]) -> list[float]:
    count, price, total = numbers
    if not (price.is_money and total.is_money) or count.is_money or count.percent:
        return []
    coin = price.unit.leading_factor if price.unit else 1.0
    return [count.value * price.value * coin / total.scale, count.base * price.base / total.scale]


def _plainly(operation: Callable[[list[float]], float]) -> Reading:
    def reading(numbers: list[Number]) -> list[float]:
        *operands, result = numbers
        return [
            operation([number.value for number in operands]),
            operation([number.base for number in operands]) / result.scale,
        ]

    return reading


def _percentage(numbers: list[Number]) -> list[float]:
    share, whole, result = numbers
    if (
        not share.percent
        or whole.percent
        or result.percent
        or bool(whole.unit) != bool(result.unit)
    ):
        return []
    part = share.base * whole.base / result.scale
    return [part, share.base * whole.value, whole.base / result.scale + part]


def _share(numbers: list[Number]) -> list[float]:
    part, whole, result = numbers
    return [100 * part.value / whole.value] if result.percent else []


_ALONE = r"(?<![-+×*/^] )"
# In "half of the sum of 2 and 4 is 3" it is not the sum that is 3.
_ITSELF = r"(?<!of the )(?<!\d the )(?<!twice the )(?<!times the )(?<!by the )"
_ENDS = r"(?= [.,;)]| of)"
_STORIES: dict[str, Reading] = {
    rf"from {_N} to {_N}{_WORDS}{_THAT_IS}{_ABOUT} {_N} {_MOVE}": _change,
    rf"from {_N} to {_N}{_WORDS}{_THAT_IS} {_MOVE} of{_ABOUT} {_N}": _change,
    rf"from {_N} to {_N}{_WORDS} [,(](?: or| down| up)?{_ABOUT} {_N}(?= [.)])": _percent_change,
    rf"(?:{_MOVE}s?|grows?|up|down)(?: by)?{_ABOUT} (?P<result>{_N})(?: [,(])? from {_N} to {_N}":
        _change,
    rf"{_N}{_WORDS} (?:out of|of the|of) {_N}{_WORDS} (?:\(|, or|, which is){_ABOUT} {_N}{_ENDS}":
        _share,
    rf"{_ALONE}{_N} / {_N} (?:\(|, or){_ABOUT} {_N}{_ENDS}": _share,
    rf"{_N}{_WORDS} at {_N}(?: each| apiece| (?:a|per) [a-z]+)?(?: ,)?"
    rf"(?: (?:so|and|she|he|you|they|it|will|would|that|which)){{0,3}} {_TOTALS}"
    rf"(?: her| him| you)?{_ABOUT} {_N}(?! (?:[-+×*/]|more|less|extra|each|in profit|profit))":
        _purchase,
    rf"{_N}(?: (?:return|interest|tax|tip|commission|fee|share))? (?:on|of)(?: an?| the| that)?"
    rf" {_N}{_WORDS}{_GIVES}": _percentage,
    rf"{_ALONE}{_N} \({_ABOUT} {_N} \)": _conversion,
    rf"{_ALONE}{_N} , (?:or|which is|that is|i \. e \.)(?: ,)?{_ABOUT} {_N}{_ENDS}": _conversion,
    rf"add(?:ing)? {_N}{_WORDS} (?:and|to) {_N}{_WORDS}{_GIVES}": _plainly(sum),
    rf"(?:^|that |, ){_N} and {_N} (?:are|makes?) {_N}(?= [.,;]| without)": _plainly(sum),
    rf"{_ITSELF}(?:sum|total) of {_LIST}{_GIVES}": _plainly(sum),
    rf"(?:subtract|tak)(?:e|ing)?(?: away)? {_N}{_WORDS} from {_N}{_GIVES}":
        _plainly(lambda v: v[1] - v[0]),
    rf"{_ITSELF}difference (?:between|of) {_N} and {_N}{_GIVES}":
        _plainly(lambda v: abs(v[0] - v[1])),
    rf"multiply(?:ing)? {_N} (?:by|and) {_N}{_GIVES}": _plainly(prod),
    rf"{_ITSELF}product of {_LIST}{_GIVES}": _plainly(prod),
    rf"square of {_N}{_GIVES}": _plainly(lambda v: v[0] * v[0]),
    rf"divid(?:e|ing) {_N} by {_N}{_GIVES}(?!.{{0,30}}(?:remainder|left))":
        _plainly(lambda v: v[0] / v[1]),
    rf"(?<!weighted )(?<!geometric )(?<!harmonic )(?:average|mean) of {_LIST}{_GIVES}":
        _plainly(statistics.fmean),
    rf"median of {_LIST}{_GIVES}": _plainly(statistics.median),
}  # fmt: skip
_PATTERNS = {re.compile(pattern): reading for pattern, reading in _STORIES.items()}


def _is_decimal_product(match: re.Match[str], numbers: list[Number]) -> bool:
    """Talk of base 2 excuses a sum that wraps or a product in binary digits, but no other."""
    is_binary = all(set(f"{number.value:.0f}") <= {"0", "1"} for number in numbers)
    is_product = match[0].startswith(("product", "multiply", "square"))
    return is_product and not is_binary and "mod" not in match.string


def check_stories(statement: Statement) -> Iterator[QuantityError]:
    tokens = statement.tokens
    if len(statement.numbers) < 2:
        return
    outline = " ".join(
        f"#{index}" if token.number else token.lower.replace("#", "no")
        for index, token in enumerate(tokens)
    )
    for pattern, reading in _PATTERNS.items():
        for match in pattern.finditer(outline + " ."):
            used = [tokens[int(index)] for index in re.findall(_N, match[0])]
            numbers = [token.number for token in used if token.number]
            if statement.other_arithmetic and not _is_decimal_product(match, numbers):
                continue
            if "result" in pattern.groupindex:  # Said first; the readings take it last.
                numbers = [*numbers[1:], numbers[0]]
            try:
                values = [value for value in reading(numbers) if abs(value) < 1e300]
            except ArithmeticError:
                continue
            roughly = bool(re.search(r"about|roughly|around|nearly|[~≈]", match[0]))
            if values and not any(states(numbers[-1], v, roughly=roughly) for v in values):
                told = statement.text[used[0].start : used[-1].end]
                message = f'"{told}" is miscalculated: the result is {show(values[0])}.'
                yield QuantityError(statement.sentence, "arithmetic", 0.85, message)
