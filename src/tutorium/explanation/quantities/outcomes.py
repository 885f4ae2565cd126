"""Results that a worked example announces with no calculation shown.

Such a result is wrong if the numbers before it do not give it, but do give one like it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

from .derivation import is_derived, is_within_two_steps, one_step
from .errors import QuantityError, show
from .facts import Facts
from .mentions import Mention
from .rounding import close, states
from .statements import Statement, around
from .tokens import Number
from .units import DIMENSIONLESS, combine

_BEFORE, _AFTER = 6, 2
_MAX_GIVENS = 5
_MAX_NEARBY = 24

_INFERS = (
    r"(?:\b(?:so|therefore|thus|hence|then|which|that|and|meaning|means|giving|making|for an?)\b"
    r"|^|[,:(→—])[a-z' ]{0,30}?\b"
)
_LINK = (
    r"(?: (?:is|are|was|be|of|to|comes?|falls?|drops?|rises?|climbs?|becomes?|equals|will|would|now"
    r"|only|just|about|roughly|around|her|him|you|them|an?|up|down|=|≈)|:){0,6} $"
)
_TAKINGS = re.compile(
    rf"{_INFERS}(?:spending|spends?|spent|revenues?|takings|receipts|outlay|expenditure|bill|pays?"
    rf"|paying|earns?|earning|brings? in|bringing in|takes? in){_LINK}"
)
_DIFFERENCE = re.compile(
    rf"{_INFERS}(?:profits?|loss|surplus|shortage|shortfall|deficit|excess|difference|gap|leaving"
    rf"|leaves|margin|savings?|remaining|the other){_LINK}"
)
_TOTAL = re.compile(
    rf"{_INFERS}(?:totals?|totall?ing|sums?|total [a-z]+|altogether){_LINK}|\badd(?:s|ing)? up to $"
)
_LEFT_OVER = re.compile(
    r"(?: of)?(?: [a-z]+)?(?: is| are| will)? (?:left|remains?|stays? (?:on|at|solid|behind))\b"
)
_IN_ALL = re.compile(r"(?: [a-z]+)? (?:in all|in total|altogether)[.,;]")
_FOLLOWS_ON = re.compile(r"\W*(?:so|that|this|therefore|then|thus|total)\b", re.IGNORECASE)
_CONCLUDED = re.compile(
    r"\b(?:so|therefore|thus|hence|which means)\b[a-z' ,]{0,50}\b(?:is|are|be|expect|gets?|has|have"
    r"|needs?|holds?|contains?|weighs?|dissolves?|takes?|costs?)(?: only| just)? $"
)
_RESULT_VERB = re.compile(
    r"\b(?:is|are|be|of|takes?|needs?|draws?|gives?|covers?|travels?|carries|delivers|does|has"
    r"|accelerates at|moves at|gets?|produces|drives|that's|means)"
    r"(?: about| only| just| roughly)? $"
)
_FACTORS = {"doubl": 2.0, "tripl": 3.0, "quadrupl": 4.0, "halv": 0.5}
_SCALED = re.compile(rf"\b({'|'.join(_FACTORS)})(?:es?|ed)(?: [a-z]+){{0,2}},? to $")
_RANGE = re.compile(r"\b(?:so|therefore|thus|hence)\b.{0,50} between $")
# The number is not the whole result, or the result rests on amounts that are not given.
_UNFINISHED = re.compile(
    r" (?:on|more|less|extra|each|per|apiece|an?|times|higher|lower|if|when)\b"
)
_PARTIAL = re.compile(r"\b(?:tax|fee|tip|discount|other \D|estimat|includ|among|already|so far)")
_UNSTATED = re.compile(
    r"\b(?:tax|fee|tip|discount|other|plus|friction|drag|overhead|latency|delay|angle|efficien\w+"
    r"|loss\w*|only|but|rest|initial\w*|compound\w*|amplitude|away|left|remain\w*)\b|°",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Outcome:
    """A number that may be a result, among the numbers that it may come from."""

    result: Mention
    givens: list[Mention]  # Before it in its sentence.
    rest: list[Mention]  # After it in its sentence.
    earlier: list[Mention]
    elsewhere: list[Mention]  # In the next sentences, and of the same size in the source.

    def lead(self) -> str:
        return self.result.statement.before(self.result.token.start, 90)

    def within(self, sentences: int) -> list[Mention]:
        index = self.result.statement.index
        return [m for m in self.earlier if index - m.statement.index <= sentences] + self.givens

    def amounts(self, mentions: list[Mention]) -> list[float]:
        """Those of the result's kind, in its unit."""
        result = self.result
        return [m.number.base / result.number.scale for m in mentions if m.kind == result.kind]

    def instead(self, value: float) -> str:
        return f'The numbers given come to {show(value)}, not "{self.result.token.text}".'


def check_outcomes(
    own: Facts, source: Facts, statements: list[Statement]
) -> Iterator[QuantityError]:
    for statement in statements:
        mentions = own.mentions([statement])
        if not 0 < len(mentions) <= 2 * _MAX_GIVENS:
            continue
        earlier = own.mentions(around(statements, statement.index, _BEFORE)[:-1])[-_MAX_NEARBY:]
        later = own.mentions(around(statements, statement.index, 0, _AFTER)[1:])[:_MAX_NEARBY]
        for position, result in enumerate(mentions):
            if not _may_be_result(result):
                continue
            elsewhere = later + source.same_size(result)
            outcome = _Outcome(
                result, mentions[:position], mentions[position + 1 :], earlier, elsewhere
            )
            rules = (_announced, _by_dimension, _scaled, _concluded, _range)
            if message := next(filter(None, (rule(outcome) for rule in rules)), None):
                yield QuantityError(statement.sentence, "arithmetic", 0.75, message)


def _may_be_result(mention: Mention) -> bool:
    if mention.in_calculation or mention.bound or not mention.token.number:
        return False
    if mention.kind in {"ordinal", "year", "day"} or mention.number.form == "fraction":
        return False
    after = mention.statement.after(mention.token.end)
    return mention.number.value > 0 and not _UNFINISHED.match(after)


def _resembles(number: Number, value: float) -> bool:
    ratio = value / number.value
    return 0.33 <= ratio <= 3 or any(close(ratio, slip) for slip in (0.01, 0.1, 10, 100))


def _takings(givens: list[Mention], result: Number) -> list[float]:
    numbers = [mention.number for mention in givens if result.is_money]
    return [
        price.value * price.unit.leading_factor * count.value / result.scale
        for price in numbers
        for count in numbers
        if price.unit and price.is_money and not (count.is_money or count.percent)
    ]


def _expected(outcome: _Outcome, givens: list[Mention]) -> list[float]:
    """What the words around the result say that it is."""
    result, amounts = outcome.result, outcome.amounts(givens)
    lead, after = outcome.lead(), result.statement.after(result.token.end)
    if _TAKINGS.search(lead):
        return _takings(givens, result.number)
    if _DIFFERENCE.search(lead) or _LEFT_OVER.match(after):
        less_the_rest = [2 * max(amounts) - sum(amounts)] if len(amounts) > 2 else []
        return [abs(a - b) for a, b in combinations(amounts, 2)] + less_the_rest
    if _TOTAL.search(lead) or _IN_ALL.match(after):
        return [sum(amounts)] * (len(amounts) > 1) + _takings(givens, result.number)
    return []


def _announced(outcome: _Outcome) -> str | None:
    """Takings, differences and totals: "at $4 each, 30 sell, so revenue is $140"."""
    result, number = outcome.result, outcome.result.number
    follows_on = len(outcome.givens) < 2 and _FOLLOWS_ON.match(result.statement.text)
    givens = outcome.within(1) if follows_on else outcome.givens
    if not 1 < len(givens) <= _MAX_GIVENS or _PARTIAL.search(outcome.lead()):
        return None
    expected = _expected(outcome, givens)
    near = [value for value in expected if _resembles(number, value)]
    if not near or any(states(number, value, roughly=result.rough) for value in expected):
        return None
    # The result may repeat an amount, or take one more step with the example's other numbers.
    amounts = outcome.amounts(outcome.within(_BEFORE))
    spare = outcome.amounts(outcome.earlier) if len(givens) == 2 else amounts
    rates = [m.number.base for m in outcome.within(_BEFORE) if m.number.percent]
    counts = [m.number.value for m in outcome.within(1) if m.kind != result.kind]
    others = outcome.amounts(outcome.givens + outcome.elsewhere)
    others += [v + sign * a for v in expected for a in spare + expected for sign in (1, -1)]
    others += [v * k for v in expected + amounts for r in rates for k in (r, 1 + r, 1 - r)]
    others += [v * count for v in expected for count in counts if len(givens) > 2]
    if not _TAKINGS.search(outcome.lead()):
        others += [a - b for a in outcome.amounts(outcome.givens) for b in spare]
        others += [a + b for a in outcome.amounts(outcome.givens) for b in spare]
    if any(close(number.value, abs(value)) for value in others):
        return None
    return outcome.instead(min(near, key=lambda value: abs(value - number.value)))


def _by_dimension(outcome: _Outcome) -> str | None:
    """Two measured amounts and a third that is their product or ratio: 12 C, 4 s and 3 A."""
    result, number = outcome.result, outcome.result.number
    if len(outcome.givens) != 2 or outcome.rest or not _RESULT_VERB.search(outcome.lead()):
        return None
    mentions = [*outcome.givens, result]
    units = [m.number.unit for m in mentions if m.number.unit and not m.number.unit.offset]
    if len({unit.dimension for unit in units} - {DIMENSIONLESS}) != 3:
        return None
    if _UNSTATED.search(result.statement.text) or any(
        m.in_calculation or m.bound for m in mentions
    ):
        return None
    slack = max(0.025, *(unit.slack for unit in units))
    for i, j in permutations((0, 1)):
        first, second = mentions[i].number, mentions[j].number
        for power in (1, -1) if second.base else ():
            if combine(units[i].dimension, units[j].dimension, power) != units[2].dimension:
                continue
            value = first.base * (second.base if power == 1 else 1 / second.base) / number.scale
            # Uniform growth from nothing, as in ½at or ½QV, brings a factor of two.
            if any(
                states(number, value * k, roughly=result.rough, slack=slack) for k in (1, 0.5, 2)
            ):
                return None
            is_attempt = is_derived(number, [first, second]) or _resembles(number, value)
            return outcome.instead(value) if is_attempt else None
    return None


def _scaled(outcome: _Outcome) -> str | None:
    """A limit that "doubles to 50 N" was 25 N before."""
    result, match = outcome.result, _SCALED.search(outcome.lead())
    amounts = outcome.amounts(outcome.within(_BEFORE))
    if not (match and amounts and result.number.unit):
        return None
    if any(states(result.number, a * _FACTORS[match[1]], roughly=result.rough) for a in amounts):
        return None
    if not any(_resembles(result.number, a * _FACTORS[match[1]]) for a in amounts):
        return None
    return f'No amount given before comes to "{result.token.text}" when {match[1]}ed.'


def _concluded(outcome: _Outcome) -> str | None:
    """Any other conclusion must be within two steps of arithmetic of what was given."""
    result, number = outcome.result, outcome.result.number
    if result.rough or not _CONCLUDED.search(outcome.lead()):
        return None
    givens = outcome.givens if len(outcome.givens) > 1 else outcome.within(1)
    if not 1 < len(givens) <= 4 or any(m.in_calculation for m in givens):
        return None
    # Laws with roots and constants lead from one kind of amount to another; two steps do not.
    kinds = {m.kind for m in givens}
    if _UNSTATED.search(result.statement.text) or not (result.kind in kinds or "share" in kinds):
        return None
    if any(map(result.agrees_with, outcome.within(_BEFORE) + outcome.elsewhere)):
        return None
    if not any(0.5 <= value / number.amount <= 2 for value in one_step([m.number for m in givens])):
        return None
    if is_within_two_steps(number, [m.number for m in outcome.within(3)[-7:]]):
        return None
    return f'"{result.token.text}" does not follow from the numbers given.'


def _range(outcome: _Outcome) -> str | None:
    """A range that is concluded from an example must meet the example's amounts."""
    if not (outcome.result.number.unit and outcome.rest and _RANGE.search(outcome.lead())):
        return None
    ends = [outcome.result, outcome.rest[0]]
    amounts, bounds = outcome.amounts(outcome.within(_BEFORE)), sorted(outcome.amounts(ends))
    if len(bounds) < 2 or len(set(amounts)) < 2 or bounds[1] > 3 * max(amounts):
        return None
    latest = [m.number for m in outcome.within(_BEFORE)[-4:] if m.kind == outcome.result.kind]
    if any(is_derived(end.number, latest) for end in ends):
        return None
    if any(bounds[0] <= amount <= bounds[1] for amount in amounts):
        return None
    return (
        f'No amount of the example lies between "{ends[0].token.text}" and "{ends[1].token.text}".'
    )
