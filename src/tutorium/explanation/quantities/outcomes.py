"""Results that a worked example announces with no calculation shown.

Such a result is wrong if the numbers before it do not give it, but do give one like it.
"""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, permutations

from .derivation import is_derived, is_within_two_steps, one_step
from .errors import QuantityError, show
from .facts import Facts
from .mentions import Mention
from .rounding import close, states
from .statements import Statement, around
from .tokens import Number
from .units import DIMENSIONLESS, combine, involves

_REACH = 6
_MAX_GIVENS = 5
_INFERS = r"(?:\b(?:so|therefore|thus|hence|then|which|that|and|meaning|means|giving|making|for an?)\b|[,:(→—])"
_LINK = (
    r"(?: (?:is|are|was|be|of|to|comes?|falls?|drops?|rises?|climbs?|becomes?|equals|will|would|now"
    r"|only|just|about|roughly|around|her|him|you|them|an?|up|down|=|≈)|:)* $"
)
_FACTORS = {"doubl": 2.0, "tripl": 3.0, "quadrupl": 4.0, "halv": 0.5}
_SCALED = re.compile(rf"\b({'|'.join(_FACTORS)})(?:es?|ed|ing)(?: [a-z]+){{0,2}},? to $")
_RANGE = re.compile(r"\b(?:so|therefore|thus|hence)\b.{0,50} between $")
_UNFINISHED = re.compile(
    r" ?(?:on|more|less|extra|each|per|apiece|an? |times|higher|lower|if|when)"
)
_LEFT_OVER = re.compile(
    r"(?: of)?(?: [a-z]+)?(?: is| are| will)? (?:left|remains?|stays? (?:on|at|solid|behind|un))\b"
)
_IN_ALL = re.compile(r"(?: [a-z]+)? (?:in all|in total|altogether)[.,;]")
_ADDS_UP = re.compile(r"\b(?:adds?|adding) up to $")
_CONCLUDED = re.compile(
    r"\b(?:so|therefore|thus|hence|which means)\b[a-z' ,]{0,50}\b(?:is|are|be|expect|gets?|has|have"
    r"|needs?|holds?|contains?|weighs?|dissolves?|takes?|costs?)(?: only| just)? $"
)
_PARTIAL = re.compile(r"\b(?:tax|fee|tip|discount|other|estimat|includ|among|already|so far)")
_UNSTATED = re.compile(
    r"\b(?:tax|fee|tip|discount|other|plus|friction|drag|overhead|latency|delay|angle|efficien\w+"
    r"|loss\w*|only|but|rest|initial\w*|compound\w*|amplitude|bridge|away|left|remain\w*)\b|°",
    re.IGNORECASE,
)
_RESULT_VERB = re.compile(
    r"\b(?:is|are|be|of|takes?|needs?|draws?|gives?|covers?|travels?|carries|delivers|does|has"
    r"|accelerates at|moves at|gets?|produces|drives|that's|means)(?: about| only| just| roughly)? $"
)


def _is_money(number: Number) -> bool:
    return number.unit is not None and involves(number.unit.dimension, "dollar")


def _is_like(first: Number, second: Number) -> bool:
    kinds = [(n.unit.dimension if n.unit else None, n.percent) for n in (first, second)]
    return kinds[0] == kinds[1]


def _takings(givens: list[Number], result: Number) -> list[float]:
    prices = [n for n in givens if _is_money(n)] if _is_money(result) else []
    counts = [n for n in givens if not _is_money(n) and not n.percent]
    return [
        price.value * price.unit.leading_factor * count.value / result.scale
        for price in prices
        for count in counts
        if price.unit
    ]


def _differences(givens: list[Number], result: Number) -> list[float]:
    alike = [n.base / result.scale for n in givens if _is_like(n, result)]
    return [abs(a - b) for a, b in combinations(alike, 2)] + [2 * max(alike) - sum(alike)] * (len(alike) > 2) if alike else []  # fmt: skip


def _totals(givens: list[Number], result: Number) -> list[float]:
    alike = [n.base / result.scale for n in givens if _is_like(n, result)]
    return [sum(alike)] * (len(alike) > 1) + _takings(givens, result)


_OUTCOMES: list[tuple[re.Pattern[str], Callable[[list[Number], Number], list[float]]]] = [
    (re.compile(rf"{_INFERS}[a-z' ]{{0,30}}?\b(?:{words}){_LINK}"), candidates)
    for words, candidates in (
        ("spending|spends?|spent|revenues?|takings|receipts|outlay|expenditure|bill|pays?|paying"
         "|earns?|earning|brings? in|bringing in|takes? in", _takings),
        ("profits?|loss|surplus|shortage|shortfall|deficit|excess|difference|gap|leaving|leaves"
         "|margin|savings?|remaining|the other", _differences),
        ("total|totals|totall?ing|sums?|total [a-z]+|adds? up|altogether", _totals),
    )
]  # fmt: skip


def check_outcomes(
    own: Facts, source: Facts, statements: list[Statement]
) -> Iterator[QuantityError]:
    for statement in statements:
        mentions = [m for m in own.by_statement[statement.index] if m.token.number]
        if not mentions or len(mentions) > 2 * _MAX_GIVENS:
            continue
        earlier = [m for s in around(statements, statement.index - 1, _REACH) for m in own.by_statement[s.index]] if statement.index else []  # fmt: skip
        for position, mention in enumerate(mentions):
            if mention.in_calculation or mention.bound or mention.number.form in {"ordinal", "fraction"}:  # fmt: skip
                continue
            if _UNFINISHED.match(statement.after(mention.token.end)):
                continue
            givens = mentions[:position]
            following = around(statements, statement.index, 0, 2)[1:]
            later = [m for s in following for m in own.by_statement[s.index]]
            message = (
                _announced(mention, givens, earlier, source)
                or _by_dimension(mention, mentions)
                or _scaled(mention, givens + earlier)
                or _concluded(mention, givens, earlier + later + source.same_size(mention))
                or _range(mention, mentions[position + 1 :], givens + earlier)
            )
            if message:
                yield QuantityError(statement.sentence, "arithmetic", 0.75, message)


def _not_given(result: Mention, value: float) -> str:
    return f'The numbers given come to {show(value)}, not "{result.token.text}".'


def _announced(
    result: Mention, givens: list[Mention], earlier: list[Mention], source: Facts
) -> str | None:
    """ "At $4 each, 30 sell, so revenue is $140." """
    statement = result.statement
    before = statement.before(result.token.start, 90)
    if result.token.start < 90:
        before = "," + before  # A sentence that opens with the result draws on the one before.
    previous = [m for m in earlier if m.statement.index == statement.index - 1]
    inferred = re.match(
        r"\W*(?:so|th(?:at|is|erefore|en|us)|total)\b", statement.text, re.IGNORECASE
    )
    used = givens if len(givens) > 1 or not inferred else previous + givens
    if not 1 < len(used) <= _MAX_GIVENS or _PARTIAL.search(before):
        return None
    numbers = [m.number for m in used]
    candidates = _candidates(before, statement.after(result.token.end), numbers, result.number)
    near = [v for v in candidates if v > 0 and _resembles(result.number.value / v)]
    if not near or any(states(result.number, v, roughly=result.rough) for v in candidates):
        return None
    if any(
        result.agrees_with(m) and m.kind == result.kind for m in givens + source.same_size(result)
    ):
        return None
    # A second step may use the first's result and any amount of the example so far.
    amounts = [m.number.base / result.number.scale for m in givens + earlier[-12:] if m.kind == result.kind]  # fmt: skip
    steps = [v + sign * a for v in candidates for a in amounts + candidates for sign in (1, -1)]
    rates = [m.number.base for m in givens + earlier if m.number.percent]
    steps += [
        v * factor for v in candidates + amounts for r in rates for factor in (r, 1 + r, 1 - r)
    ]
    counts = [m.number.value for m in givens + previous if m.kind != result.kind]
    if len(used) > 2:
        steps += [v * count for v in candidates for count in counts]
    steps += [abs(a - b) for a, b in combinations(amounts, 2) if a in amounts[: len(givens)]] * (len(amounts) > 2 and candidates[0] not in _takings(numbers, result.number))  # fmt: skip
    if any(close(result.number.value, abs(v)) for v in steps):
        return None
    return _not_given(result, min(near, key=lambda v: abs(v - result.number.value)))


def _candidates(before: str, after: str, givens: list[Number], result: Number) -> list[float]:
    for cue, rule in _OUTCOMES:
        if cue.search(before):
            return rule(givens, result)
    if _LEFT_OVER.match(after):
        return _differences(givens, result)
    return _totals(givens, result) if _IN_ALL.match(after) or _ADDS_UP.search(before) else []


def _concluded(result: Mention, givens: list[Mention], around_it: list[Mention]) -> str | None:
    """Any other conclusion: it must be within two steps of arithmetic of what was given."""
    statement, number = result.statement, result.number
    if not _CONCLUDED.search(statement.before(result.token.start, 70)) or result.rough:
        return None
    if result.kind in {"year", "day"} or _UNSTATED.search(statement.text):
        return None
    if any(result.agrees_with(other) for other in givens + around_it):
        return None
    recent = [m for m in around_it if 0 < statement.index - m.statement.index <= 3]
    direct = givens if len(givens) > 1 else [m for m in recent if statement.index - m.statement.index == 1] + givens  # fmt: skip
    if not 1 < len(direct) <= 4 or any(m.in_calculation for m in direct):
        return None
    # Physics has laws with roots and constants, which no two steps reach.
    if any(
        m.kind not in {"count", "share", result.kind} and not _is_money(m.number) for m in direct
    ):
        if not any(m.kind == result.kind for m in direct):
            return None
    if not any(m.kind == result.kind or "share" in (m.kind, result.kind) for m in direct):
        return None
    near = [v for v in one_step([m.number for m in direct]) if 0.5 <= v / (number.base if number.percent else number.value or 1) <= 2]  # fmt: skip
    if not near or is_within_two_steps(number, [m.number for m in (recent + givens)[-7:]]):
        return None
    return f'"{result.token.text}" does not follow from the numbers given.'


def _resembles(ratio: float) -> bool:
    return 0.33 <= ratio <= 3 or any(close(ratio, slip) for slip in (0.01, 0.1, 10, 100))


def _by_dimension(result: Mention, mentions: list[Mention]) -> str | None:
    """Two measured amounts and a third that is their product or ratio: 12 C, 4 s and 3 A."""
    statement, number = result.statement, result.number
    units = [m.number.unit for m in mentions]
    dimensions = [unit.dimension for unit in units if unit and not unit.offset]
    if (
        result is not mentions[-1]
        or len(mentions) != 3
        or len({*dimensions} - {DIMENSIONLESS}) != 3
    ):
        return None
    if _UNSTATED.search(statement.text) or any(m.in_calculation or m.bound for m in mentions):
        return None
    if not _RESULT_VERB.search(statement.before(result.token.start)):
        return None
    slack = max(0.025, *(unit.slack for unit in units if unit))
    for i, j in permutations((0, 1)):
        first, second = mentions[i].number, mentions[j].number
        for power in (1, -1):
            if combine(dimensions[i], dimensions[j], power) != dimensions[2] or not second.base:
                continue
            value = (first.base * second.base if power == 1 else first.base / second.base) / number.scale  # fmt: skip
            # Uniform growth from nothing, as in ½at or ½QV, brings a factor of two.
            if not value or any(states(number, value * k, roughly=result.rough, slack=slack) for k in (1, 0.5, 2)):  # fmt: skip
                return None
            wrong_operation = is_derived(number, [first, second])
            return _not_given(result, value) if wrong_operation or _resembles(number.value / value) else None  # fmt: skip
    return None


def _scaled(result: Mention, earlier: list[Mention]) -> str | None:
    """ "The limit doubles to 50 N" needs an earlier 25 N."""
    match = _SCALED.search(result.statement.before(result.token.start))
    alike = [m.number for m in earlier if m.kind == result.kind and m.number.unit]
    if not match or not alike or not result.number.unit or "doubling" in match[0] or "ing" in match[0][:10]:  # fmt: skip
        return None
    values = [n.base * _FACTORS[match[1]] / result.number.scale for n in alike]
    if any(states(result.number, value, roughly=result.rough) for value in values):
        return None
    return f'No amount given before comes to "{result.token.text}" when {match[1]}ed.'


def _range(low: Mention, later: list[Mention], earlier: list[Mention]) -> str | None:
    """A range that is concluded from an example must meet the example's amounts."""
    alike = [m.number.base for m in earlier if m.kind == low.kind]
    if not (low.number.unit and later and later[0].kind == low.kind and len(set(alike)) > 1):
        return None
    if not _RANGE.search(low.statement.before(low.token.start, 70)):
        return None
    ends = sorted((low.number.base, later[0].number.base))
    worked_from = any(is_derived(m.number, [e.number for e in earlier[-4:] if e.kind == low.kind]) for m in (low, later[0]))  # fmt: skip
    if (
        worked_from
        or any(ends[0] <= value <= ends[1] for value in alike)
        or ends[1] > 3 * max(alike)
    ):
        return None
    return f'No amount of the example lies between "{low.token.text}" and "{later[0].token.text}".'
