"""A sentence read once for all the checks, with the stance that it takes to its own numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .chains import Chain, find_chains
from .tokens import Number, Token, normalise, tokenise
from .words import content_stems

# The sentence reports a mistake and does not make it.
_DISOWNED = re.compile(
    r"\b(?:mistak\w+|misconception|wrong(?:ly)?|incorrect(?:ly)?|erroneous\w*|false(?:ly|hood)?|myth"
    r"|tempt\w+|absurd|nonsense|impossible|contradiction|fallacy|untrue|not true|unbalanced"
    r"|(?:common|an|typical|classic|frequent) (?:error|slip|trap)|not (?:yet )?balanced|skeleton"
    r"|(?:might|may|could|often|sometimes|people|students|beginners) (?:\w+ )?"
    r"(?:think|guess|expect|assume|believe|write|say|claim)"
    r"|(?:not|n't|never) (?:mean|say|write|think|claim|conclude|imply|the case))\b|[✗✘❌]",
    re.IGNORECASE,
)
_REBUTTAL = re.compile(
    r"\W*(?:(?:but|however|yet),? )?(?:no[,.!]|wrong\b|not (?:so|quite)\b|(?:this|that|it|which)"
    r"(?:'s| is| would be| can't be| cannot be|) (?:\w+ ){0,2}?"
    r"(?:wrong|false|incorrect|mistake|error|not (?:right|true|correct|balanced)|unbalanced))",
    re.IGNORECASE,
)
_ANNOUNCES_MISTAKE = re.compile(r"\b(?:mistake|misconception|wrong|incorrect|error)\b", re.I)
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
_STANCE_REACH = 3
_MAX_LENGTH = 1200  # Of one statement; a longer sentence is read in parts.


@dataclass(frozen=True, slots=True)
class Statement:
    index: int  # Among the statements.
    sentence: int
    text: str
    tokens: list[Token]
    chains: list[Chain]
    stems: frozenset[str]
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


def read_statements(sentences: Sequence[str]) -> list[Statement]:
    parts = [(i, part) for i, text in enumerate(sentences) for part in _parts(normalise(text))]
    texts = [text for _, text in parts]
    supposed = [bool(_SUPPOSED.search(text)) for text in texts]
    other = [bool(_OTHER_ARITHMETIC.search(text)) for text in texts]
    statements = []
    for index, text in enumerate(texts):
        tokens = tokenise(text)
        recent = slice(max(index - _STANCE_REACH, 0), index + 1)
        statements.append(
            Statement(
                index,
                parts[index][0],
                text,
                tokens,
                find_chains(text, tokens),
                content_stems(token.text for token in tokens),
                _is_disowned(texts, index),
                supposed[index],
                any(supposed[recent]),
                any(other[recent]),
            )
        )
    return statements


def _parts(text: str) -> Iterator[str]:
    """Bounds the work on one statement. A cut inside a clause is marked with an unknown sign."""
    start, mark = 0, ""
    while len(text) - start > _MAX_LENGTH:
        limit = start + _MAX_LENGTH
        cut = max(text.rfind(stop, limit - _MAX_LENGTH // 2, limit) for stop in ("; ", ", ", ". "))
        end, end_mark = (cut + 1, "") if cut > 0 else (limit, "±")
        yield mark + text[start:end] + end_mark
        start, mark = end, end_mark
    yield mark + text[start:]


def around(statements: list[Statement], index: int, before: int, after: int = 0) -> list[Statement]:
    return statements[max(index - before, 0) : index + after + 1]


def _is_disowned(texts: list[str], index: int) -> bool:
    if _DISOWNED.search(texts[index]) or texts[index].endswith("?"):
        return True
    if index + 1 < len(texts) and _REBUTTAL.match(texts[index + 1][:80]):
        return True
    lead = texts[index - 1] if index else ""
    is_lead_in = lead.endswith(":") or len(lead) < 25
    return is_lead_in and bool(_ANNOUNCES_MISTAKE.search(lead))
