"""Numbers and dates that restate a fact with another value.

A response may bring numbers of its own, so a value that differs from the source's is no error in
itself. The confidence grows with the evidence that both are values of the same thing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from .derivation import is_derived
from .errors import CERTAIN, QuantityError, differs
from .mentions import Mention, find_mentions, value_key
from .rounding import close
from .statements import Statement
from .words import content_stems, word_set

_MAX_RIVALS = 40
_FAR_WEIGHT = 0.45
_SUSPECT = 0.42
_TIMELESS = re.compile(
    r"^(?!It|They|He|She|This|That)\w.* (?:is|are|has|have|contains|holds|weighs) "
)
_EXACTLY = ("exactly ", "only ", "just ", "at most ", "more than ")
_RATE = re.compile(r"/| (?:per|an?|each|every) ")
_TELLING = word_set("before after then now other another not more less up down")
_DATES = {"year", "month", "day", "weekday"}


@dataclass(frozen=True, slots=True)
class Facts:
    by_context: dict[tuple[Hashable, str], list[Mention]]
    by_size: dict[str, list[Mention]]
    by_statement: dict[int, list[Mention]]
    vocabulary: frozenset[str]

    def mentions(self, statements: list[Statement]) -> list[Mention]:
        return [mention for s in statements for mention in self.by_statement[s.index]]

    def rivals(self, mention: Mention) -> list[Mention]:
        """The values of the same kind that share a nearby word."""
        found = (m for key in mention.context for m in self.by_context.get((mention.kind, key), ()))
        return list({id(rival): rival for rival in found}.values())

    def same_size(self, mention: Mention) -> list[Mention]:
        return [m for key in _size_keys(mention) for m in self.by_size.get(key, ())]


def _size_keys(mention: Mention) -> set[str]:
    return {f"{value:.2g}" for value in (mention.number.value, mention.number.base)}


def find_facts(statements: list[Statement]) -> Facts:
    facts = Facts(defaultdict(list), defaultdict(list), {}, _vocabulary(statements))
    for statement in statements:
        facts.by_statement[statement.index] = list(find_mentions(statement))
        for mention in facts.by_statement[statement.index]:
            entries = [facts.by_context[mention.kind, key] for key in mention.context]
            for entry in entries + [facts.by_size[key] for key in _size_keys(mention)]:
                if len(entry) < _MAX_RIVALS:
                    entry.append(mention)
    return facts


def _vocabulary(statements: list[Statement]) -> frozenset[str]:
    return frozenset().union(*(statement.stems for statement in statements))


def check_facts(own: Facts, source: Facts, statements: list[Statement]) -> Iterator[QuantityError]:
    uses = Counter(value_key(m.number) for ms in own.by_statement.values() for m in ms)
    for statement in statements:
        for mention in own.by_statement[statement.index]:
            if _is_checkable(mention):
                error = _against_source(mention, source, own, uses) or _against_self(mention, own)
                if error:
                    yield error
        yield from _mispaired(own.by_statement[statement.index], source)


def _is_checkable(mention: Mention) -> bool:
    before = mention.statement.before(mention.token.start, 16)
    if before.endswith(("not ", "than ", "instead of ", "n't ")) and not mention.bound:
        return False
    return not (mention.in_calculation or _is_article(mention) or mention.token.lower == "half")


def _is_article(mention: Mention) -> bool:
    """In "one reason" and "the first step" the word counts nothing."""
    before = mention.statement.before(mention.token.start, 10)
    return mention.token.lower in {"one", "once", "first"} and not before.endswith(_EXACTLY)


def _overlap(mention: Mention, other: Mention, *, words_only: bool = False) -> float:
    """The weight of the context that both share. A word far off in the same sentence counts too."""
    return sum(
        min(weight, max(other.context.get(key, 0.0), _FAR_WEIGHT * (key in other.statement.stems)))
        for key, weight in mention.context.items()
        if not (words_only and key.startswith("#"))
    )


def _foreign_share(mention: Mention, source: Facts) -> float:
    """How much of the context the source never speaks of: a sign of a new example."""
    words = {key: w for key, w in mention.context.items() if not key.startswith("#")}
    foreign = sum(weight for key, weight in words.items() if key not in source.vocabulary)
    return foreign / (sum(mention.context.values()) or 1.0)


def _label_match(mention: Mention, other: Mention) -> float:
    """1 where both count the same thing, -1 where they count different things."""
    if mention.label & other.label:
        return len(mention.label & other.label) / min(len(mention.label), len(other.label))
    if mention.label and other.label:
        return -1.0
    if mention.label and not mention.label & other.statement.stems:
        return -0.5
    label, context = (
        (mention.label, other.context) if mention.label else (other.label, mention.context)
    )
    return 0.7 * any(context.get(word, 0.0) > 0.6 for word in label)


def _fit(mention: Mention, other: Mention) -> float:
    return _overlap(mention, other) + 0.8 * _label_match(mention, other)


def _against_source(
    mention: Mention, source: Facts, own: Facts, uses: Counter[str]
) -> QuantityError | None:
    candidates = source.rivals(mention)
    same_size = source.same_size(mention)
    if error := _wrong_unit(mention, same_size, source):
        return error
    agreeing = [m for m in candidates + same_size if _supports(m, mention)]
    rivals = [m for m in candidates if not mention.agrees_with(m) and not _is_article(m)]
    if not rivals:
        return None
    siblings = own.by_statement[mention.statement.index]
    rivals.sort(key=lambda m: _is_restated(m, siblings, mention) - _fit(mention, m))
    if mention.allows(rivals[0]):
        return None
    if agreeing:
        rival = rivals[0]
        confidence = _misplaced(mention, rival, agreeing)
        if _is_alike_by_chance(mention, rival, agreeing):
            confidence = max(confidence, _replaced(mention, rival, source, siblings, uses) - 0.15)
    else:
        scored = [(_replaced(mention, m, source, siblings, uses), m) for m in rivals[:3]]
        confidence, rival = max(scored, key=lambda pair: pair[0])
    if confidence < _SUSPECT:
        return None
    message = differs(_quote(mention), _quote(rival))
    return QuantityError(
        mention.statement.sentence, "value", confidence, message, rival.statement.sentence
    )


def _supports(stated: Mention, mention: Mention) -> bool:
    """Whether a value of the source is this one, and not alike by chance."""
    if (stated.kind in _DATES) != (mention.kind in _DATES) or not mention.agrees_with(stated):
        return False
    if mention.digits > stated.digits:
        return _fit(mention, stated) > 1.5
    return mention.digits > 1 or mention.kind != "count" or _fit(mention, stated) > 0.3


def _is_alike_by_chance(mention: Mention, rival: Mention, agreeing: list[Mention]) -> bool:
    """The source has this value too, but for something else."""
    label = _label_match(mention, rival)
    if mention.digits > 1 and any(m.statement is rival.statement for m in agreeing):
        return False
    return label > 0 and all(
        _label_match(mention, m) < label and _fit(mention, m) < _fit(mention, rival) - 1
        for m in agreeing
    )


def _is_restated(rival: Mention, siblings: list[Mention], mention: Mention) -> bool:
    return any(m is not mention and m.kind == rival.kind and m.agrees_with(rival) for m in siblings)


def _replaced(
    mention: Mention, rival: Mention, source: Facts, siblings: list[Mention], uses: Counter[str]
) -> float:
    """The confidence that a value which the source lacks stands in the place of ``rival``."""
    if not _overlap(mention, rival, words_only=True):
        return 0.0
    neighbours = source.by_statement[rival.statement.index]
    overlap, label = _overlap(mention, rival), _label_match(mention, rival)
    coverage = overlap / max(min(sum(m.context.values()) for m in (mention, rival)), overlap)
    anchored = any(
        sibling.agrees_with(other) and sibling.kind == other.kind
        and (other.digits > 1 or other.kind != "count" or bool(sibling.label & other.label))
        for sibling in siblings[:_MAX_RIVALS] if sibling is not mention
        for other in neighbours[:_MAX_RIVALS] if other is not rival
    )  # fmt: skip
    shared = [m for m in neighbours if m is rival or _label_match(mention, m) >= 0]
    known = [m.number for m in siblings + shared if m is not mention and m.kind not in _DATES]
    small = (
        mention.kind in {"count", "ordinal"} and max(mention.number.value, rival.number.value) <= 12
    )
    evidence = (
        0.15
        + 0.12 * min(overlap, 3.0)
        + 0.25 * coverage
        + 0.15 * label * (1 if label > 0 or mention.kind == "count" else 0.3)
        + 0.2 * anchored
        + 0.25 * _looks_mistyped(mention, rival)
        + 0.1 * (mention.kind != "count")
        + 0.05 * (not uses[value_key(rival.number)])
        - 0.3 * _foreign_share(mention, source)
        + 0.2 * all(m.statement.before(m.token.start).endswith(_EXACTLY) for m in (mention, rival))
        - 0.1 * small
        - 0.1 * _has_new_subject(mention, rival, source)
        - 0.3 * (mention.kind == "count" and not 0.04 < _ratio(mention, rival) < 25)
        - 0.15 * (uses[value_key(mention.number)] > 1 and not small)
        - 0.4 * _is_restated(rival, siblings, mention)
        - 0.2 * (mention.bound * (rival.number.base - mention.number.base) > 0)
        + 0.2 * (mention.kind == "magnitude")
    )
    if not anchored:
        evidence -= 0.3 if mention.statement.supposed else 0.15 * mention.statement.in_example
        evidence -= 0.15 * rival.statement.supposed
    elif mention.statement.supposed and not rival.statement.supposed:
        evidence -= 0.1
    if evidence >= _SUSPECT and mention.kind not in _DATES:
        evidence -= (0.1 if small else 0.25) * is_derived(
            mention.number, known, roughly=mention.rough
        )
    return round(min(evidence, 0.95), 3)


def _ratio(mention: Mention, rival: Mention) -> float:
    """Of the two values; 1 where only the number of zeros differs."""
    ours, theirs = mention.number.value, rival.number.value
    return 1.0 if _leading_digits(ours) == _leading_digits(theirs) or not theirs else ours / theirs


def _leading_digits(value: float) -> str:
    return f"{value:.12e}".partition("e")[0].rstrip("0")


def _has_new_subject(mention: Mention, rival: Mention, source: Facts) -> bool:
    """ "A neon atom has 10 protons" does not restate "a boron atom has 5 protons"."""
    ours, theirs = (
        content_stems(m.statement.before(m.token.start).split()[-4:-1]) for m in (mention, rival)
    )
    return bool(ours - source.vocabulary) and bool(theirs - mention.context.keys())


def _looks_mistyped(mention: Mention, rival: Mention) -> bool:
    """Two exact values that differ in one or two places, or only in scale."""
    if min(mention.digits, rival.digits) < 2 or mention.kind in _DATES:
        return False
    ours, theirs = (_leading_digits(m.number.value) for m in (mention, rival))
    if ours == theirs or sorted(ours) == sorted(theirs):
        return True
    changed = sum(a != b for a, b in zip(ours, theirs, strict=False))
    return (
        rival.digits > 2
        and mention.number.step == rival.number.step
        and changed <= rival.digits // 2
    )


def _misplaced(mention: Mention, rival: Mention, agreeing: list[Mention]) -> float:
    """The confidence that one of the source's values is given to the wrong thing."""
    if any(_label_match(mention, m) >= _label_match(mention, rival) for m in agreeing):
        margin = _fit(mention, rival) - max(_fit(mention, m) for m in agreeing)
        return min(0.25 * margin, CERTAIN - 0.1) * (not mention.statement.supposed)
    if _label_match(mention, rival) < 1:
        return 0.0
    side_by_side = any(
        m.statement is rival.statement and m.kind == rival.kind and m.label for m in agreeing
    )
    if side_by_side and rival.digits > 1 and all(m.label for m in agreeing):
        return 0.8
    margin = _fit(mention, rival) - max(_fit(mention, m) for m in agreeing)
    return min(0.2 * margin, CERTAIN - 0.1) * (not mention.statement.in_example)


def _wrong_unit(mention: Mention, same_size: list[Mention], source: Facts) -> QuantityError | None:
    """The source's number, about the same thing, with a unit that changes the amount."""
    if not mention.number.unit or any(mention.agrees_with(m) and m.number.unit for m in same_size):
        return None
    for other in same_size:
        if not other.number.unit or not close(other.number.value, mention.number.value):
            continue
        # "8 cents" for "8 cents per pound" leaves the rate's unit out; it does not change it.
        leads = {m.number.unit.leading_factor for m in (mention, other) if m.number.unit}
        is_rate = any(_RATE.search(m.token.text) for m in (mention, other))
        if other.kind != mention.kind and is_rate and len(leads) == 1:
            continue
        words = _overlap(mention, other, words_only=True)
        needed = 0.4 if other.digits > 2 else 0.8 if other.kind == mention.kind else 2.0
        is_new_example = mention.statement.in_example or _foreign_share(mention, source) > 0.45
        if words >= needed + 1.5 * (is_new_example and other.digits < 3):
            message = differs(mention.token.text, other.token.text)  # fmt: skip
            return QuantityError(
                mention.statement.sentence, "unit", 0.8, message, other.statement.sentence
            )
    return None


def _mispaired(mentions: list[Mention], source: Facts) -> Iterator[QuantityError]:
    """The source pairs 5 kg with $8 and 6 kg with $7; the response pairs 5 kg with $7."""
    if len(mentions) != 2 or mentions[0].kind == mentions[1].kind:
        return
    first, second = mentions
    text = first.statement.text.lower()
    if any(word in text for word in ("not ", "n't", "than", "would", " if ", "from")):
        return
    verdicts = []
    for match in source.same_size(first):
        if match.kind != first.kind or not close(match.number.base, first.number.base):
            continue
        neighbours = source.by_statement[match.statement.index]
        ours, theirs = ([m for m in neighbours if m.kind == one.kind] for one in mentions)
        if len(ours) == len(theirs) and any(second.agrees_with(m) for m in theirs):
            partner = next(b for a, b in zip(ours, theirs, strict=True) if a is match)
            verdicts.append((second.agrees_with(partner), match, partner))
    if verdicts and not any(agrees for agrees, _, _ in verdicts):
        _, match, partner = verdicts[0]
        message = (
            f'The source pairs "{match.token.text}" with "{partner.token.text}", '
            f'not with "{second.token.text}".'
        )
        confidence = 0.5 if "count" in (first.kind, second.kind) else 0.75
        yield QuantityError(
            first.statement.sentence, "value", confidence, message, match.statement.sentence
        )


def _against_self(mention: Mention, own: Facts) -> QuantityError | None:
    """The same words as in an earlier sentence, around another value."""
    if mention.statement.in_example or len(mention.context) < 3:
        return None
    if mention.kind in _DATES | {"ordinal"} or not _TIMELESS.search(mention.statement.text):
        return None
    for earlier in own.rivals(mention):
        statement = earlier.statement
        if statement.index >= mention.statement.index or statement.disowned or statement.in_example:
            continue
        if mention.context.keys() != earlier.context.keys() or mention.agrees_with(earlier):
            continue
        is_revised = mention.allows(earlier) or earlier.token.text in mention.statement.text
        if _markers(statement) == _markers(mention.statement) and not is_revised:
            message = f'"{_quote(mention)}" contradicts the earlier "{_quote(earlier)}".'
            return QuantityError(mention.statement.sentence, "value", 0.75, message)
    return None


def _markers(statement: Statement) -> set[str]:
    """The small words that tell "cart A" from "cart B", and "before" from "after"."""
    words = (token.text for token in statement.tokens if token.kind == "word")
    return {word for word in words if len(word) < 2 or word.lower() in _TELLING}


def _quote(mention: Mention) -> str:
    """The value among its nearest words."""
    tokens = mention.statement.tokens
    index = tokens.index(mention.token)
    start, end = max(index - 3, 0), min(index + 2, len(tokens) - 1)
    return mention.statement.text[tokens[start].start : tokens[end].end].strip(" ,.;:")
