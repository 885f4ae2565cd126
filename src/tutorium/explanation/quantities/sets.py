"""Unions, intersections and differences of sets that are written out."""

import operator
import re
from collections.abc import Iterator

from .errors import QuantityError
from .statements import Statement

_LITERAL = r"\{[^{}|:…]{0,200}\}|∅"
_SET = rf"(?:{_LITERAL}|\b[A-Z]\b)"
_IS = r" ?(?:=|is|gives|equals|is just|is the set) ?"
_NAMING = re.compile(rf"(?<![∪∩∖\\×-] )(?<![∪∩∖\\×-])\b([A-Z]) ?(?:=|is|be) ?({_LITERAL})?")
_RESULT = rf"{_IS}(?P<c>{_LITERAL})(?! ?[∪∩])"
_CLAIMS = (
    re.compile(rf"(?<![∪∩] )(?<![∪∩])(?P<a>{_SET}) ?(?P<sign>[∪∩∖\\]) ?(?P<b>{_SET}){_RESULT}"),
    re.compile(rf"(?P<sign>union|intersection) of (?P<a>{_SET}) and (?P<b>{_SET}){_RESULT}"),
)
_OPERATIONS = {
    "∪": operator.or_, "union": operator.or_, "∩": operator.and_, "intersection": operator.and_,
    "∖": operator.sub, "\\": operator.sub,
}  # fmt: skip

NamedSets = dict[str, frozenset[str] | None]


def _members(text: str | None, named: NamedSets) -> frozenset[str] | None:
    if not text or "..." in text:
        return None
    if text[0] not in "{∅":
        return named.get(text)
    members = frozenset(filter(None, (m.strip().lower() for m in text.strip("{}∅").split(","))))
    described = len(members) == 1 and any(" " in member for member in members)
    return None if described or "(" in text else members


def named_sets(statements: list[Statement]) -> NamedSets:
    return {m[1]: _members(m[2], {}) for s in statements for m in _NAMING.finditer(s.text) if m[2]}


def check_sets(statements: list[Statement], source_sets: NamedSets) -> Iterator[QuantityError]:
    named = dict(source_sets)
    for statement in statements:
        text = statement.text
        if "{" not in text and "∅" not in text:
            continue
        events = [match for pattern in (_NAMING, *_CLAIMS) for match in pattern.finditer(text)]
        claims = [match.span() for match in events if match.re is not _NAMING]
        for match in sorted(events, key=re.Match.start):
            if match.re is _NAMING:
                if match[2] and not any(start <= match.start() < end for start, end in claims):
                    named[match[1]] = _members(match[2], {})
                continue
            first, second, result = (_members(match[part], named) for part in "abc")
            if first is None or second is None or result is None:
                continue
            right = _OPERATIONS[match["sign"]](first, second)
            # Members from neither set mean that the names were given new sets in prose.
            if result != right and len(result - first - second) <= 1:
                members = ", ".join(sorted(right, key=lambda member: (len(member), member)))
                message = f'"{match[0]}" is wrong: the result is {{{members}}}.'
                yield QuantityError(statement.sentence, "arithmetic", 0.9, message)
