"""A sentence read once for all the checks, with the stance that it takes to its own numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tutorium.explanation.text.markup import Sentence
from tutorium.explanation.text.stances import Stance

from . import constants
from .chains import Chain, find_chains
from .tokens import Number, Token, normalise, tokenise

_SUPPOSED = re.compile(
    r"\b(?:suppose|supposing|imagine|pretend|assume|assuming|picture|consider|hypothetical\w*|if"
    r"|instead|would|let's|let us|example|instance|analogy|another|might|could|whereas|unlike"
    r"|e\.g)\b|(?:^|[,(:] ?)(?:say|take|let|try|think of)\b|\byour\b|\byou (?:have|buy|own)\b",
    re.IGNORECASE,
)
_OTHER_ARITHMETIC = re.compile(
    r"\b(?:binary|base[- ](?:2|two|8|eight|16|sixteen)|hexadecimal|octal|mod|modulo|modular"
    r"|clock|boolean|xor|overflows?|wraps?|concatenat\w+|floating[- ]point|synergy)\b|≡",
    re.IGNORECASE,
)
_FORMULA = re.compile(r"(?!.*[A-Za-z]{3}|.*\w \()[^=<>≈]+")


@dataclass(frozen=True, slots=True)
class Statement:
    index: int  # Among the statements.
    sentence: int
    text: str
    tokens: list[Token]
    chains: list[Chain]
    disowned: bool  # Names a mistake, or is called one by a neighbour.
    supposed: bool  # Sets up an example or a hypothesis.
    in_example: bool  # Supposed, or shortly after a sentence that is.
    other_arithmetic: bool  # Near talk of binary, clocks and the like, where 1 + 1 may not be 2.

    @property
    def numbers(self) -> list[Number]:
        return [token.number for token in self.tokens if token.number]

    def before(self, position: int, length: int = 40) -> str:
        return self.text[max(position - length, 0) : position].lower()

    def after(self, position: int, length: int = 40) -> str:
        return self.text[position : position + length].lower()


def read_statements(sentences: Sequence[Sentence], stances: Sequence[Stance]) -> list[Statement]:
    parts = [
        (index, part)
        for index, sentence in enumerate(sentences)
        for line in _lines(sentence)
        for part in _parts(normalise(line))
    ]
    texts = [text for _, text in parts]
    supposed = [bool(_SUPPOSED.search(text)) for text in texts]
    other = [bool(_OTHER_ARITHMETIC.search(text)) for text in texts]
    statements = []
    for index, text in enumerate(texts):
        tokens = tokenise(text)
        recent = slice(max(index - constants.STANCE_REACH, 0), index + 1)
        statements.append(
            Statement(
                index,
                parts[index][0],
                text,
                tokens,
                find_chains(text, tokens),
                stances[parts[index][0]] is not Stance.ASSERTED or text.endswith("?"),
                supposed[index],
                any(supposed[recent]),
                any(other[recent]),
            )
        )
    return statements


def _lines(sentence: Sentence) -> list[str]:
    """A cell under a formula says that the two are equal: "n = 3; n^2 = 9"."""
    if not (cells := sentence.cells):
        return sentence.text.split("\n")
    return ["; ".join(f"{x} = {cell}" if _is_formula(x, cell) else cell for x, cell in cells)]


def _is_formula(column: str, cell: str) -> bool:
    return bool(_FORMULA.fullmatch(column) and _FORMULA.fullmatch(cell))


def _parts(text: str) -> Iterator[str]:
    """Bounds the work on one statement. A cut inside a clause is marked with an unknown sign."""
    start, mark = 0, ""
    while len(text) - start > constants.LONGEST_STATEMENT:
        limit = start + constants.LONGEST_STATEMENT
        cut = max(
            text.rfind(stop, limit - constants.LONGEST_STATEMENT // 2, limit)
            for stop in ("; ", ", ", ". ")
        )
        end, end_mark = (cut + 1, "") if cut > 0 else (limit, "±")
        yield mark + text[start:end] + end_mark
        start, mark = end, end_mark
    yield mark + text[start:]


def around(statements: list[Statement], index: int, before: int, after: int = 0) -> list[Statement]:
    return statements[max(index - before, 0) : index + after + 1]
