"""Sums told as prose: "from 40 to 50, a 20% rise", "3 pens at $2 each cost $5"."""

import re
import statistics
from collections.abc import Callable, Iterator
from math import prod

from .errors import QuantityError, show
from .rounding import close, states
from .statements import Statement
from .tokens import Number
from .units import involves

# Patterns run over a sentence in which each number is "#" and its token's index.
_N = r"#(\d+)"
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


def _change_first(numbers: list[Number]) -> list[float]:
    numbers.append(numbers.pop(0))  # The caller takes the last number for the result.
    return _change(numbers)


def _conversion(numbers: list[Number]) -> list[float]:
    given, result = numbers
    if result.percent and not given.percent and not given.unit and 0 < given.value < 1:
        return [100 * given.value, 100 - 100 * given.value] * (given.form == "digits")
    if not (given.unit and result.unit) or given.unit.dimension != result.unit.dimension:
        return []
    if given.unit == result.unit or involves(given.unit.dimension, "dollar"):
        return []
    shifts = (given.unit.offset - result.unit.offset, 0.0)
    # The sign of a temperature is not part of its token.
    values = [(sign * given.base + shift) / result.scale for shift in shifts for sign in (1, -1)]
    slack = max(0.03, given.unit.slack, result.unit.slack, given.step / 2 / (given.value or 1))
    return [result.value] if any(close(abs(v), result.value, slack) for v in values) else values


def _purchase(numbers: list[Number]) -> list[float]:
    count, price, total = numbers
    if not all(n.unit and involves(n.unit.dimension, "dollar") for n in (price, total)):
        return []
    if count.percent or (count.unit and involves(count.unit.dimension, "dollar")):
        return []
    plain = count.value * price.value
    return [plain, plain / 100, plain * 100, count.base * price.base / total.scale]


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


_STORIES: list[tuple[re.Pattern[str], Reading]] = [
    (re.compile(pattern), reading)
    for pattern, reading in (
        (rf"from {_N} to {_N}{_WORDS}{_THAT_IS}{_ABOUT} {_N} {_MOVE}", _change),
        (rf"from {_N} to {_N}{_WORDS}{_THAT_IS} {_MOVE} of{_ABOUT} {_N}", _change),
        (rf"{_N}{_WORDS} (?:out of|of the|of) {_N}{_WORDS} (?:\(|, or|, which is){_ABOUT} {_N} [),.]", _share),
        (rf"{_N}{_WORDS} at {_N}(?: each| apiece| (?:a|per) [a-z]+)?(?: ,)?(?: (?:so|and|she|he|you|they|it|will|would|that|which)){{0,3}} {_TOTALS}(?: (?:her|him|you))?{_ABOUT} {_N}(?! (?:[-+×*/]|more|less|extra|each|in profit|profit))", _purchase),
        (rf"add(?:ing)? {_N}{_WORDS} (?:and|to) {_N}{_WORDS}{_GIVES}", _plainly(sum)),
        (rf"(?:subtract|tak)(?:e|ing)?(?: away)? {_N}{_WORDS} from {_N}{_GIVES}", _plainly(lambda v: v[1] - v[0])),
        (rf"multiply(?:ing)? {_N} (?:by|and) {_N}{_GIVES}", _plainly(prod)),
        (rf"divid(?:e|ing) {_N} by {_N}{_GIVES}(?!.{{0,30}}(?:remainder|left))", _plainly(lambda v: v[0] / v[1])),
        (rf"(?:sum|total) of {_LIST}{_GIVES}", _plainly(sum)),
        (rf"{_N}(?: (?:return|interest|tax|tip|commission|fee|share))? (?:on|of)(?: an?| the| that)? {_N}{_WORDS}{_GIVES}", _percentage),
        (rf"(?:^|that |, ){_N} and {_N} (?:are|makes?) {_N}(?= (?:[.,;]|without|is|in any))", _plainly(sum)),
        (rf"from {_N} to {_N}{_WORDS} [,(](?: (?:only|just|or|down|up))?{_ABOUT} {_N}(?= [.)])", _percent_change),
        (rf"(?:rises?|falls?|drops?|grows?|up|down|increases?|decreases?)(?: by)?{_ABOUT} {_N}(?: [,(])? from {_N} to {_N}", _change_first),
        (rf"(?<![-+×*/^] ){_N} \({_ABOUT} {_N} \)", _conversion),
        (rf"(?<![-+×*/^] ){_N} , (?:or|which is|that is|i \. e \.)(?: ,)?{_ABOUT} {_N}(?= [.,;)]| of)", _conversion),
        (rf"(?<![-+×*/^] ){_N} / {_N} (?:\(|, or){_ABOUT} {_N}(?= [.,;)]| of)", _share),
        (rf"product of {_LIST}{_GIVES}", _plainly(prod)),
        (rf"(?<!weighted )(?<!geometric )(?<!harmonic )(?:average|mean) of {_LIST}{_GIVES}", _plainly(statistics.fmean)),
        (rf"median of {_LIST}{_GIVES}", _plainly(statistics.median)),
        (rf"difference between {_N} and {_N}{_GIVES}", _plainly(lambda v: abs(v[0] - v[1]))),
        (rf"square of {_N}{_GIVES}", _plainly(lambda v: v[0] * v[0])),
    )
]  # fmt: skip


def check_stories(statement: Statement) -> Iterator[QuantityError]:
    tokens = statement.tokens
    if len(statement.numbers) < 2 or statement.other_arithmetic:
        return
    outline = " ".join(
        f"#{index}" if token.number else token.lower.replace("#", "no")
        for index, token in enumerate(tokens)
    )
    for pattern, reading in _STORIES:
        for match in pattern.finditer(outline + " ."):
            if outline[match.end() : match.end() + 1].isdigit():
                continue
            used = [tokens[int(index)] for index in re.findall(_N, match[0])]
            numbers = [token.number for token in used if token.number]
            try:
                values = [value for value in reading(numbers) if abs(value) < 1e300]
            except ArithmeticError:
                continue
            roughly = bool(re.search(r"about|roughly|around|nearly|[~≈]", match[0]))
            if values and not any(states(numbers[-1], v, roughly=roughly) for v in values):
                told = statement.text[used[0].start : used[-1].end]
                message = f'"{told}" is miscalculated: the result is {show(values[0])}.'
                yield QuantityError(statement.sentence, "arithmetic", 0.85, message)
