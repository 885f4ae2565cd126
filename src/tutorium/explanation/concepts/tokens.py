"""A source's sentences as tokens to tag: compounds and symbols whole, with their emphasis."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tutorium.explanation.text import markup
from tutorium.explanation.text.lexicon import singular
from tutorium.explanation.text.tokens import pieces

# Over a sentence's shape, in which a word is w's, a number is n's, and the rest stands as it is.
_TOKEN = re.compile(
    r"""
      (?P<skip>\[[n, –-]{1,30}\] | [][“”])
    | (?P<abbreviation>w\.w\.)
    | (?P<symbol>
          w++://\S*[wn/] | w++\((?!w\))[^()\s]{1,20}\) | w\([^()]{1,20}\)
        | w++(?:[\^@][wn]++)++ | w{1,3}(?:/w{1,3}(?!w))++ | w++(?:\.w{2,}+)++
      )
    | (?P<word>[wn]++(?:(?:[-‐‑']|(?<=www)–)[wn]++)*+(?:\+\+|\#)?)
    | (?P<possessive>'s)
    | (?P<mark>--+|\S)
    """,
    re.VERBOSE,
)
_QUOTATION = re.compile(r"""(?<!\w)(["'])(?=\S)(?P<inner>.{1,80}?)(?<=\S)[.,;:]?\1(?!\w)""")
_CELL = re.compile(r"[^|]++")
_KINDS = {"`": "code", "$": "symbol"}
_MOST_MARKED_TOKENS = 6


@dataclass(slots=True)
class Token:
    """A word or mark. `kind` is word, code, symbol, possessive or mark.

    It is `habitual` if the source has it before the same next word more than once.
    """

    text: str
    lower: str
    kind: str
    tag: str = ""
    habitual: bool = False


@dataclass(slots=True)
class Sentence:
    """`marked` holds the token ranges in quotation marks or emphasis, with their opening mark."""

    start: int
    end: int
    heading: bool = False
    tokens: list[Token] = field(default_factory=list)
    marked: list[tuple[int, int, str]] = field(default_factory=list)

    def word(self, index: int) -> str:
        """The lower-case token at `index`, or "" outside the sentence."""
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""

    def tag(self, index: int) -> str:
        """The tag at `index`, or "" outside the sentence."""
        return self.tokens[index].tag if 0 <= index < len(self.tokens) else ""


def tokenise(parts: Sequence[markup.Sentence]) -> tuple[str, list[Sentence]]:
    """A plain text, and its sentences and table cells, not yet tagged. A repeat is left out."""
    distinct = {part.text: part for part in parts if part.kind != "code" and not part.in_code}
    sentences: list[Sentence] = []
    offset = 0
    for text, part in distinct.items():
        cells = [cell.span() for cell in _CELL.finditer(text)] if " | " in text else []
        for start, end in cells or [(0, len(text))]:
            sentences += _read(part, start, end, offset)
        offset += len(text) + 2
    _mark_habits(sentences)
    return "\n\n".join(distinct), sentences


def _read(part: markup.Sentence, start: int, end: int, offset: int) -> Iterator[Sentence]:
    text = part.text
    quoted = [markup.Mark(*found.span("inner"), '"') for found in _QUOTATION.finditer(text)]
    marks = [*part.marks, *quoted]
    quotation_marks = {at for found in _QUOTATION.finditer(text) for at in _ends(found)}
    placed = [
        (first, Token(text[first:last], _lower(text[first:last]), kind))
        for first, last, kind in _spans(part, start, end)
        if first not in quotation_marks and text[first:last] != '"'
    ]
    if not placed:
        return
    sentence = Sentence(offset + start, offset + end, part.kind == "heading" and start == 0)
    sentence.tokens = [token for _, token in placed]
    for mark in marks:
        inside = [n for n, (first, _) in enumerate(placed) if mark.start <= first < mark.end]
        if inside and sentence.word(inside[-1]) in set(".,;:"):
            inside.pop()
        if mark.sign not in _KINDS and 0 < len(inside) <= _MOST_MARKED_TOKENS:
            sentence.marked.append((inside[0], inside[-1] + 1, mark.sign))
    yield sentence


def _spans(part: markup.Sentence, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    shape = _shape(part.text)
    whole = {mark.start: mark for mark in part.marks if mark.sign in _KINDS}
    while match := _TOKEN.search(shape, start, end):
        first, start = match.span()
        kind = match.lastgroup or ""
        if (mark := whole.get(first)) and mark.end > first:
            start, kind = mark.end, _KINDS[mark.sign]
        elif match[0] == "'" and part.text[first - 1 : first] == "s":
            kind = "possessive"
        elif kind == "word" and "_" in part.text[first:start]:
            kind = "symbol"
        if kind != "skip":
            yield first, start, "word" if kind == "abbreviation" else kind


def _shape(text: str) -> str:
    shape = list(text)
    for piece in pieces(text):
        stem = piece[0].removesuffix("'s").rstrip("'")
        if any(map(str.isalnum, stem)):
            letter = "w" if piece.lastgroup == "word" else "n"
            shape[piece.start() : piece.start() + len(stem)] = letter * len(stem)
    return "".join(shape)


def _ends(quotation: re.Match[str]) -> tuple[int, int]:
    return quotation.start(), quotation.end() - 1


def _lower(piece: str) -> str:
    return "—" if piece.startswith("--") else piece.lower()


def _mark_habits(sentences: list[Sentence]) -> None:
    pairs = [
        (token, (token.lower, singular(following.lower)))
        for sentence in sentences
        for token, following in pairwise(sentence.tokens)
    ]
    counts = Counter(pair for _, pair in pairs)
    for token, pair in pairs:
        token.habitual = counts[pair] > 1
