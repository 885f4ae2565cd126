"""The numbers and calculations in a sentence, whether in digits and signs or in words."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from tutorium.dialogue.terms import Operation, Term, exact, leaves, parse, value_of
from tutorium.explanation.text.wordlists import FUNCTION_WORDS
from tutorium.explanation.truth.quantities.tokens import Number, Token, normalise, tokenise

# A sentence is matched as a string of one character a token: "n" for a number, a sign for itself,
# "w" for a word that may name what is counted, and "." for anything else.
_MARKS = {
    **{sign: sign for sign in "+-*/()="},
    "×": "*",
    "·": "*",
    "x": "*",
    "÷": "/",
    "≈": "=",
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied": "M",
    "divided": "D",
    "add": "a",
    "adding": "a",
    "sum": "a",
    "subtract": "s",
    "subtracting": "s",
    "take": "s",
    "multiply": "m",
    "multiplying": "m",
    "product": "m",
    "divide": "d",
    "dividing": "d",
    "twice": "2",
    "double": "2",
    "by": "b",
    "and": "&",
    "to": "t",
    "from": "f",
    "of": "o",
    "away": "y",
    "than": "h",
    "more": ">",
    "less": "<",
    "fewer": "<",
    "the": "_",
    "those": "_",
    "that": "_",
    "your": "_",
    **dict.fromkeys(("is", "equals", "equal", "makes", "gives"), "~"),
}
_NUMBER = r"_?(?:n/n|[np])w{0,3}"
_SAID = (
    (re.compile(rf"ao?({_NUMBER})[&t]({_NUMBER})"), "{0}+{1}"),
    (re.compile(rf"sy?({_NUMBER})y?f({_NUMBER})"), "{1}-{0}"),
    (re.compile(rf"mo?({_NUMBER})[&b]({_NUMBER})"), "{0}*{1}"),
    (re.compile(rf"d({_NUMBER})b({_NUMBER})"), "{0}/{1}"),
    (re.compile(r"(n)>h(n)"), "{1}+{0}"),
    (re.compile(r"(n)<h(n)"), "{1}-{0}"),
    (re.compile(r"2(n)"), "2*{0}"),
)
_OPERAND = r"\(*[np](?:w{0,3}(?:/w)?\)+)?"
_SIGN = r"(?:w{0,3}(?:/w{1,2})?(?:[-+*/]|[MD]b|sy|(?=\())|(?<=p)o|(?<=n/n)o)"
_WRITTEN = re.compile(rf"{_OPERAND}(?:{_SIGN}{_OPERAND})+")
_OUTCOME = re.compile(r"w{0,3}(?:/w{1,2})?[=~]\(?([np])")
_AS_PYTHON = {"M": "*", "D": "/", "o": "*", "s": "-"} | {sign: sign for sign in "+-*/()"}
_WRITTEN_OUT = re.compile(r"(?<![\w.,])\d[\d,]*(?:\.\d+)?(?!\w|[.,]\d)")


class Calculation(NamedTuple):
    term: Term
    start: int
    end: int  # after its outcome, if it has one
    outcome: Number | None  # what the writer says that it comes to
    is_exact: bool  # no mixed units, percentages or algebra leave room for another reading

    @property
    def value(self) -> float:
        return exact(value_of(self.term))

    @property
    def operands(self) -> list[float]:
        return sorted(exact(value_of(leaf)) for leaf in leaves(self.term))

    @property
    def is_true(self) -> bool:
        """Rounding to the last digit written, up or down, is no error."""
        if self.outcome is None:
            return False
        is_whole = self.value == int(self.value)
        slack = 1e-6 if is_whole else max(self.outcome.step * 0.999, 1e-6)
        return any(abs(self.value - x) < slack for x in (self.outcome.value, self.outcome.amount))

    @property
    def is_false(self) -> bool:
        return self.outcome is not None and self.is_exact and not self.is_true


@dataclass(frozen=True)
class Figures:
    """A sentence as arithmetic sees it. Offsets are into `text`, which has one spelling a sign."""

    text: str
    tokens: list[Token]
    calculations: list[Calculation]

    @property
    def numbers(self) -> list[Token]:
        return [t for t in self.tokens if t.number and t.number.form != "ordinal"]

    @cached_property
    def values(self) -> frozenset[float]:
        """25% stands for both 25 and 0.25, and "3 dozen" for 3 and 36."""
        said = [t.number for t in self.numbers if t.number]
        plain = [float(x.replace(",", "")) for x in _WRITTEN_OUT.findall(self._counted())]
        return frozenset(map(exact, [*(n.value for n in said), *(n.amount for n in said), *plain]))

    @property
    def words(self) -> list[str]:
        """With the units that follow numbers."""
        return re.findall(r"[^\W\d_]+(?:'[a-z]+)?", self.text.lower())

    def _counted(self) -> str:
        return " ".join(token.text for token in self.numbers)


@lru_cache(4096)
def read_figures(sentence: str) -> Figures:
    text = normalise(sentence)
    tokens = tokenise(text)
    return Figures(text, tokens, list(_calculations(tokens)))


def with_numbers(text: str, changes: dict[float, str]) -> str:
    """Each number in digits that is among `changes` is replaced."""
    return _WRITTEN_OUT.sub(lambda x: changes.get(exact(float(x[0].replace(",", ""))), x[0]), text)


def _calculations(tokens: Sequence[Token]) -> Iterator[Calculation]:
    marks = "".join(map(_mark, tokens))
    taken: set[int] = set()
    for start, end, source in [*_said(marks, tokens), *_written(marks, tokens)]:
        term = _parsed(source)
        if term is None or taken & set(range(start, end)):
            continue
        taken |= set(range(start, end))
        stated = _OUTCOME.match(marks, end)
        stop = stated.end() if stated else end
        used = [token.number for token in tokens[start:stop] if token.number]
        is_plain = not any(n.percent and n.value > 100 for n in used) and (
            len({n.unit.factor for n in used if n.unit}) < 2
        )
        runs_on = re.match(r"w{0,3}(?:[-+*/(o><]|[MD]b)", marks[stop:])
        is_part = marks[:start][-1:] in tuple("+-*/)") or _touches_a_letter(tokens, stop)
        mixes_percent = len({n.percent for n in used}) > 1 and not set(source) & set("*/")
        is_part = is_part or (marks[start:end] == "n/n" and "~" in marks[end:stop])  # "1/3 is 6"
        yield Calculation(
            term,
            tokens[start].start,
            tokens[stop - 1].end,
            tokens[stop - 1].number if stated else None,
            is_plain and not (runs_on or is_part or mixes_percent),
        )


def _said(marks: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int, str]]:
    for pattern, form in _SAID:
        for match in pattern.finditer(marks):
            spans = [match.span(group + 1) for group in range(pattern.groups)]
            operands = [f"({_source(marks, tokens, *span)})" for span in spans]
            if not re.match(r"[-+*/]", marks[match.end() :]):
                end = match.start() + len(match[0].rstrip("w"))
                yield match.start(), end, form.format(*operands)


def _written(marks: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int, str]]:
    for match in _WRITTEN.finditer(marks):
        start, end = match.span()
        while marks[start] == "(" and marks.count("(", start, end) > marks.count(")", start, end):
            start += 1
        while marks[end - 1] == ")" and marks.count(")", start, end) > marks.count("(", start, end):
            end -= 1
        yield start, end, _source(marks, tokens, start, end)


def _source(marks: str, tokens: Sequence[Token], start: int, end: int) -> str:
    pieces = []
    for at in range(start, end):
        if number := tokens[at].number:
            pieces.append(f" {number.amount!r} ")
        elif marks[at : at + 2] != "/w":  # as in "3 eggs/day"
            pieces.append(_AS_PYTHON.get(marks[at], ""))
    return re.sub(r"(?<=[\d)]) *(?=\()", "*", "".join(pieces))


def _parsed(source: str) -> Term | None:
    try:
        term = parse(source)
    except ValueError:
        return None
    return term if isinstance(term, Operation) and math.isfinite(value_of(term)) else None


def _mark(token: Token) -> str:
    if token.number and token.number.form != "ordinal":
        return "p" if token.number.percent or 0 < token.number.value < 1 else "n"
    is_label = token.kind == "word" and token.lower not in FUNCTION_WORDS and len(token.text) > 1
    return _MARKS.get(token.lower, "w" if is_label else ".")


def _touches_a_letter(tokens: Sequence[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].kind == "word" and tokens[at].start == tokens[at - 1].end
