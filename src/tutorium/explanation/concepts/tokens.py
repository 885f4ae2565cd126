"""A source as sentences of tokens with their emphasis."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from tutorium.explanation.concepts.lexicon import singular
from tutorium.explanation.sentences import sentence_spans

_NOT_PROSE = re.compile(
    r"\A---[ \t\r]*+\n\w++:.{0,2000}?\n---"
    r"|^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|!\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\([^()]*+\)(?:\{[^{}]*+\})?"
    r"|^(?::::|:\w++:)[^\n]*+",
    re.MULTILINE | re.DOTALL,
)
_TOKEN = re.compile(
    r"""
      (?P<heading>^\#{1,6}[ \t])
    | (?P<skip>^[ \t]{0,12}(?:[-*+•▪◦>]|\d{1,2}[.)])[ \t] | \]\([^()\s]{0,300}\)
        | </?[a-z]{1,10}(?:\s[^<>]{0,200})?/?> | \[[\d,\s–-]{1,30}\])
    | (?P<code>`[^`\n]{1,80}`)
    | (?P<symbol>
          \$\$[^$]{1,600}\$\$ | \$(?=\S)[^$\n]{1,200}(?<=\S)\$(?!\d)
        | \\\((?:(?!\\[()]).){1,200}\\\) | \\[A-Za-z]+
        | (?:https?://|www\.)\S{0,500}[^\s.,;)]
        | [^\W\d_][^\W_]{0,20}\((?!e?s\))[^()\s]{1,20}\) | [^\W\d_]\([^()]{1,20}\)
        | [^\W\d_][^\W_]{0,20}(?:[_^@][^\W_]++)++ | [A-Za-z]{1,3}(?:/[^\W_]{1,3}\b)++
        | [A-Za-z]{1,30}(?:\.[a-z]{2,30}){1,9}\b
      )
    | (?P<abbreviation>(?i:e\.g\.|i\.e\.|cf\.|viz\.|vs\.|a\ p(?:ri|osteri)ori\b))
    | (?P<word>[^\W_]++(?:[\u0300-\u036f]++[^\W_]*+)*+
        (?:(?:[-‐‑] | (?<=[a-z]{3})–(?=[A-Z]) | (?<=\d)[.,](?=\d) | ['’](?!s\b))[^\W_]++)*+
        (?:\+\+|\#)?)
    | (?P<possessive>(?<=[\w*])['’]s\b)
    | (?P<mark>--+|\*{1,3}|_{1,3}|\S)
    """,
    re.VERBOSE,
)
_CLOSERS = {"“": "”", "‘": "’", '"': '"', "'": "'", "«": "»"}
_CLOSERS |= {mark * count: mark * count for mark in "*_" for count in (1, 2, 3)}
_MOST_MARKED_TOKENS = 6
# Text without full stops is cut here, which keeps every per-sentence search bounded.
_MOST_SENTENCE_TOKENS = 120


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
    opens_paragraph: bool = False

    def word(self, index: int) -> str:
        """The lower-case token at `index`, or "" outside the sentence."""
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""

    def tag(self, index: int) -> str:
        """The tag at `index`, or "" outside the sentence."""
        return self.tokens[index].tag if 0 <= index < len(self.tokens) else ""


def prose_of(text: str) -> str:
    """The text with code blocks, comments and figures blanked out; offsets stay as they were."""
    return _NOT_PROSE.sub(lambda block: "\n" * len(block[0]), text)


def tokenise(text: str) -> list[Sentence]:
    """The sentences, headings and list items of a text, not yet tagged. A repeat is left out."""
    sentences: dict[str, Sentence] = {}
    previous_end = 0
    for start, end in sentence_spans(text):
        opens_paragraph = not start or text.count("\n", previous_end, start) > 1
        for sentence in _read(text[start:end], start):
            sentence.opens_paragraph, opens_paragraph = opens_paragraph, False
            if sentence.tokens:
                sentences.setdefault(text[sentence.start : sentence.end], sentence)
        previous_end = end
    _mark_habits(list(sentences.values()))
    return list(sentences.values())


def _read(text: str, offset: int) -> Iterator[Sentence]:
    """One span as a sentence, or as several if it is a table row or never ends."""
    current = Sentence(offset, offset)
    opened: dict[str, tuple[int, str]] = {}
    for match in _TOKEN.finditer(text):
        kind, piece = match.lastgroup or "", match[0]
        past_heading = current.heading and "\n" in text[current.end - offset : match.start()]
        is_cell = piece == "|" and text.startswith("|")
        if is_cell or past_heading or len(current.tokens) >= _MOST_SENTENCE_TOKENS:
            yield current
            current, opened = Sentence(offset + match.start(), offset), {}
        current.end = offset + match.end()
        if is_cell or kind in {"skip", "heading"}:
            current.heading |= kind == "heading"
            current.start = current.start if current.tokens else current.end
        elif piece in opened and not text[match.start() - 1].isspace():
            first, mark = opened.pop(piece)
            last = len(current.tokens) - (current.word(len(current.tokens) - 1) in set(".,;:"))
            if 0 < last - first <= _MOST_MARKED_TOKENS:
                current.marked.append((first, last, mark))
        elif piece in _CLOSERS and _opens(match, text):
            opened[_CLOSERS[piece]] = (len(current.tokens), piece)
        elif piece not in '"“”[]':
            current.tokens.append(_token(match, kind))
    yield current


def _mark_habits(sentences: list[Sentence]) -> None:
    pairs = [
        (token, (token.lower, singular(following.lower)))
        for sentence in sentences
        for token, following in pairwise(sentence.tokens)
    ]
    counts = Counter(pair for _, pair in pairs)
    for token, pair in pairs:
        token.habitual = counts[pair] > 1


def _token(match: re.Match[str], kind: str) -> Token:
    piece = unicodedata.normalize("NFC", match[0].strip("`") if kind == "code" else match[0])
    if piece in "'’" and match.string[match.start() - 1] == "s":
        kind = "possessive"
    lower = "—" if piece.startswith("--") else piece.lower().replace("’", "'")
    return Token(piece, lower, "word" if kind == "abbreviation" else kind)


def _opens(match: re.Match[str], text: str) -> bool:
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    return not before.isalnum() and not after.isspace()
