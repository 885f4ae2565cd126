"""A source's sentences, and every run of words in them that might be a term."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tutorium.explanation.concepts import constants
from tutorium.explanation.concepts.tagging import tags_of
from tutorium.explanation.text import markup
from tutorium.explanation.text.wordlists import FUNCTION_WORDS, NUMBERS, words

_TOKEN = re.compile(
    r"\w++://\S*\w|e\.g\.|i\.e\.|\w++(?:(?:[-‐‑']|(?<=\w{3})–)\w++)*(?:\+\+|#)?|--+|[^\s\"'“”]"
)
_WORD = re.compile(r"(?=.*[^\W\d_])(?!.[²³]$)[^\W_](?:[^\W_]|[-‐‑–'+#])+")
_QUOTATION = re.compile(r"""(?<!\w)(["'])(?=\S)(.{1,80}?)(?<=\S)[.,;:]?\1(?!\w)""")
_CELL = re.compile(r"[^|]++")
_JOINTS = words("of in on by per")
_ABOUT_TERMS = words("term concept notion")  # "the concept of mass" is mass
_NO_WORDS = {"`", "$"}


@dataclass(frozen=True, slots=True)
class Sentence:
    """In `tokens`, code or maths is one sign. `marks` has the sign around a range of them."""

    text: str
    is_heading: bool
    tokens: list[str]
    lower: list[str]
    tags: str
    marks: dict[tuple[int, int], str]


@dataclass(frozen=True, slots=True)
class Phrase:
    """The tokens from `start` up to `end` of the sentence that has this `number`."""

    sentence: Sentence
    number: int
    start: int
    end: int

    @property
    def text(self) -> str:
        return " ".join(self.sentence.tokens[self.start : self.end])

    @property
    def before(self) -> list[str]:
        return self.sentence.lower[max(0, self.start - constants.CONTEXT) : self.start]

    @property
    def after(self) -> list[str]:
        return self.sentence.lower[self.end : self.end + constants.CONTEXT]

    @property
    def mark(self) -> str:
        return self.sentence.marks.get((self.start, self.end), "")


def read_sentences(parts: Sequence[markup.Sentence]) -> list[Sentence]:
    """The sentences and table cells. Code and repeats are left out."""
    distinct = {part.text: part for part in parts if part.kind != "code" and not part.in_code}
    return [
        _read(part, *cell)
        for text, part in distinct.items()
        for cell in (
            [x.span() for x in _CELL.finditer(text)] if " | " in text else [(0, len(text))]
        )
    ]


def _read(part: markup.Sentence, start: int, end: int) -> Sentence:
    shown = part.text
    for first, last, sign in part.marks:
        if sign in _NO_WORDS:
            shown = shown[:first] + sign.ljust(last - first) + shown[last:]
    found = list(_TOKEN.finditer(shown, start, end))
    quoted = [markup.Mark(*x.span(2), '"') for x in _QUOTATION.finditer(shown)]
    marks = {}
    for first, last, sign in (*quoted, *part.marks):
        held = [at for at, x in enumerate(found) if first <= x.start() < last and x[0][0].isalnum()]
        if held:
            marks[held[0], held[-1] + 1] = sign
    tokens = [token[0] for token in found]
    text = " ".join(part.text[start:end].split())
    lower = [token.lower() for token in tokens]
    return Sentence(text, part.kind == "heading", tokens, lower, tags_of(lower), marks)


def find_phrases(sentence: Sentence, number: int) -> Iterator[Phrase]:
    """Runs of content words, with "of" and the like between them."""
    is_content = [
        bool(_WORD.fullmatch(word)) and word not in FUNCTION_WORDS and word not in NUMBERS
        for word in sentence.lower
    ]
    for start in (at for at, opens in enumerate(is_content) if opens):
        for last, word in enumerate(sentence.lower[start : start + constants.MOST_WORDS], start):
            if not is_content[last] and word not in _JOINTS:
                break
            phrase = Phrase(sentence, number, start, last + 1)
            may_end = is_content[last] and "'" not in word[-3:]
            if may_end and len(phrase.text) <= constants.LONGEST_NAME:
                yield phrase
            if word in _ABOUT_TERMS and last == start:
                break
