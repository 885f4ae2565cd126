"""Numbers that follow from others: a result said again, a share of a whole, a term's value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .arithmetic import plain_number
from .chains import Chain
from .derivation import is_derived
from .errors import QuantityError, differs, show
from .expressions import Node, evaluate
from .facts import Facts
from .mentions import Mention
from .rounding import close, states
from .statements import Statement, around
from .substitution import values_given
from .tokens import Number
from .words import content_stems

_REACH = 4
_MAX_TERMS = 100
_MAX_NEARBY = 24
_CONCLUSION = re.compile(
    r"(?:\b(?:so|therefore|thus|hence|that's|that is|i\.e\.|meaning|means|giving|in other words"
    r"|answer is|or)\b[a-z ,']{0,40}|\(|→ ?)$"
)
_UNREACTED = re.compile(r"left|extra|excess|mix|\badd|\btry|more|unreacted|spare", re.IGNORECASE)
_TRIAL_VALUES = (3.0, 7.0, 11.0)


def check_restated_results(
    own: Facts, source: Facts, statements: list[Statement]
) -> Iterator[QuantityError]:
    """A result that changes when it is said again: "... = 720. So there are 702 ways"."""
    for statement in statements:
        if statement.supposed:
            continue
        recent = around(statements, statement.index, _REACH)
        for mention in own.by_statement[statement.index]:
            if mention.in_calculation or mention.bound or mention.number.form != "digits":
                continue
            if not _CONCLUSION.search(statement.before(mention.token.start, 60)):
                continue
            result = _last_result(recent[-2:], mention)
            if result is None or not _is_near_miss(mention, result):
                continue
            others = [m for m in own.mentions(recent) if m is not mention]
            if any(mention.agrees_with(other) for other in others + source.same_size(mention)):
                continue
            known = [other.number for other in others[::-1]]
            steps = [
                is_derived(mention.number, [result, n], roughly=mention.rough) for n in known[:8]
            ]
            if not any(steps) and not is_derived(mention.number, known[:3], roughly=mention.rough):
                message = f'The result was {show(result.value)}, not "{mention.token.text}".'
                yield QuantityError(statement.sentence, "arithmetic", 0.75, message)


def _last_result(statements: list[Statement], mention: Mention) -> Number | None:
    for statement in statements[::-1]:
        for chain in statement.chains[::-1]:
            if statement is mention.statement and chain.end > mention.token.start:
                continue
            last = chain.sides[-1].node
            if last and any(side.node and side.node.arguments for side in chain.sides[:-1]):
                return plain_number(last)
    return None


def _is_near_miss(mention: Mention, result: Number) -> bool:
    number = mention.number
    if number.unit and result.unit and number.unit.dimension != result.unit.dimension:
        return False
    if number.percent != result.percent and not (number.percent and 0 < result.value < 1):
        return False
    if bool(number.unit) != bool(result.unit) or (not number.unit and not number.percent):
        return number.value >= 20 and 0.4 < result.value / number.value < 2.5
    return number.base > 0 and 0.4 < result.base / number.base < 2.5


def check_shares(own: Facts, source: Facts, statements: list[Statement]) -> Iterator[QuantityError]:
    """The source's "11% hydrogen" applied: "200 g of water holds 30 g of hydrogen"."""
    for statement in statements:
        if _UNREACTED.search(statement.text):
            continue
        for part in own.by_statement[statement.index]:
            if not part.number.unit or part.in_calculation or len(part.label) != 1:
                continue
            [label] = part.label
            shares = [m for m in source.by_context.get(("share", label), ()) if label in m.label]
            if not shares:
                continue
            nearby = own.mentions(around(statements, statement.index, 2))[-_MAX_NEARBY:]
            larger = [m for m in nearby if m.kind == part.kind and m.number.base > part.number.base]
            pairs = [(w, share) for share in shares for w in larger if _is_whole(w, share, source)]
            values = [w.number.base * share.number.base / part.number.scale for w, share in pairs]
            if values and not any(
                states(part.number, v, roughly=part.rough, slack=0.01) for v in values
            ):
                whole, share = pairs[-1]
                message = (
                    f"{share.token.text} of {whole.token.text} is {show(values[-1])}, "
                    f"not {part.token.text}."
                )
                yield QuantityError(
                    statement.sentence, "arithmetic", 0.75, message, share.statement.sentence
                )


def _is_whole(whole: Mention, share: Mention, source: Facts) -> bool:
    parts = source.by_statement[share.statement.index]
    subject = content_stems(token.text for token in share.statement.tokens[:4])
    return any(whole.context.get(word, 0.0) > 0.7 for word in subject) and not any(
        part.label & whole.label - subject for part in parts if part.label
    )


@dataclass(frozen=True, slots=True)
class Term:
    """An expression that stands alone in prose: "up to b+1 elements"."""

    node: Node
    text: str
    before: tuple[str, ...]
    label: frozenset[str]
    sentence: int

    def fingerprint(self) -> list[float | None]:
        variables = sorted(self.node.variables())
        return [
            evaluate(self.node, {v: trial + i for i, v in enumerate(variables)})
            for trial in _TRIAL_VALUES
        ]

    def is_placed_like(self, before: tuple[str, ...], label: frozenset[str]) -> bool:
        same_lead = len(before) == 2 and before == self.before
        return same_lead and (bool(label & self.label) or bool(content_stems(before)))


def _surroundings(
    statement: Statement, start: int, end: int
) -> tuple[tuple[str, ...], frozenset[str]]:
    before = tuple(statement.before(start).split()[-2:])
    label = content_stems(re.findall(r"^ ([a-z]+)", statement.after(end)))
    # These all mark a limit, whatever the thing limited is called.
    if before in {("up", "to"), ("at", "most"), ("maximum", "of")}:
        return ("up", "to"), label | {"limit"}
    return before, label


def _term(statement: Statement, chain: Chain) -> Term | None:
    side = chain.sides[0]
    if not (side.node and side.node.arguments and side.node.variables()):
        return None
    before, label = _surroundings(statement, chain.start, chain.end)
    return Term(side.node, side.text, before, label, statement.sentence)


def find_terms(statements: list[Statement]) -> list[Term]:
    terms = (_term(s, chain) for s in statements for chain in s.chains if len(chain.sides) == 1)
    return [term for term in terms if term][:_MAX_TERMS]


def check_terms(statements: list[Statement], stated: list[Term]) -> Iterator[QuantityError]:
    for statement in statements if stated else ():
        for term in filter(None, (_term(statement, chain) for chain in statement.chains)):
            alike = [t for t in stated if t.node.variables() == term.node.variables()]
            rivals = [t for t in alike if t.is_placed_like(term.before, term.label)]
            if rivals and not any(_same(term, other) for other in alike):
                message = differs(term.text, rivals[0].text)
                same_label = bool((term.label - {"limit"}) & rivals[0].label)
                confidence = 0.8 if same_label or not statement.supposed else 0.5
                yield QuantityError(
                    statement.sentence, "formula", confidence, message, rivals[0].sentence
                )
        yield from _check_term_values(statement, statements, stated)


def _same(first: Term, second: Term) -> bool:
    pairs = zip(first.fingerprint(), second.fingerprint(), strict=True)
    return all(a is None or b is None or close(a, b) for a, b in pairs)


def _check_term_values(
    statement: Statement, statements: list[Statement], stated: list[Term]
) -> Iterator[QuantityError]:
    """A number in a term's place: "with b = 4, a block holds up to 6 elements"."""
    given: dict[str, float] = {}
    for token in statement.tokens:
        if token.number is None or token.number.form not in {"digits", "words"}:
            continue
        if re.match(r" ?[-+×*/^=]", statement.after(token.end)):
            continue
        before, label = _surroundings(statement, token.start, token.end)
        terms = [term for term in stated if term.is_placed_like(before, label)]
        if terms and not given:
            for earlier in around(statements, statement.index, 1):
                for variable, nodes in values_given(earlier).items():
                    given[variable] = (evaluate(nodes[-1]) if nodes and nodes[-1] else None) or 0.0
        values = [(value, t) for t in terms if (value := evaluate(t.node, given)) is not None]
        if values and not any(states(token.number, value) for value, _ in values):
            value, term = values[0]
            if 0.5 <= token.number.value / (value or 1) <= 2:
                message = (
                    f"With the values given, {term.text} comes to {show(value)}, not {token.text}."
                )
                yield QuantityError(statement.sentence, "arithmetic", 0.75, message, term.sentence)
