"""A source as sentences of tokens that remember their place and their emphasis."""

import re
from dataclasses import dataclass, field

_FENCED_CODE = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_TOKEN = re.compile(
    r"""
      (?P<block>(?:\A|\n)[ \t]{0,12}(?:\#{1,6}|[-*+•▪◦>]|\d{1,2}[.)])[ \t]|\n[ \t\r]{0,80}(?=\n)|\|)
    | (?P<skip>\]\([^()\s]{0,300}\)|</?[a-z]{1,10}(?:\s[^<>]{0,200})?/?>|\[[\d,\s–-]{1,30}\])
    | (?P<code>`[^`\n]{1,80}`)
    | (?P<symbol>
          \$\$[^$]{1,600}\$\$ | \$(?=\S)[^$\n]{1,200}(?<=\S)\$(?!\d)
        | \\\([^\n]{1,200}?\\\) | \\\[[\s\S]{1,600}?\\\] | \\[A-Za-z]+
        | (?:https?://|www\.)\S*[^\s.,;)]
        | [^\W\d_][^\W_]{0,20}(?:\([^()\s]{2,20}\)(?<!\(es\))|(?:[_^/@][^\W_]{1,3}\b)+|(?:_[^\W_]+)+)
        | [^\W\d_]\([^()]{1,20}\)
        | [A-Za-z]{1,30}(?:\.[a-z]{2,30})+\b
      )
    | (?P<abbreviation>(?i:e\.g\.|i\.e\.|cf\.|viz\.|vs\.|al\.|figs?\.|eqs?\.|dr\.|mrs?\.|st\.))
    | (?P<word>[^\W_]+(?:(?:[-‐‑]|(?<=[a-z]{3})–(?=[A-Z])|(?<=\d)[.,](?=\d)
        |['’](?!s\b))[^\W_]+)*(?:\+\+|\#)?)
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
    """A word or mark. `kind` is word, code, symbol, possessive or mark."""

    text: str
    lower: str
    kind: str
    start: int
    end: int
    tag: str = ""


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


def without_code(text: str) -> str:
    """The text with fenced code blanked out, so that offsets stay as they were."""
    return _FENCED_CODE.sub(lambda block: "\n" * len(block[0]), text)


def tokenise(text: str) -> list[Sentence]:
    """The sentences, headings, list items and table cells of a text, not yet tagged."""
    sentences: list[Sentence] = []
    current = Sentence(0, 0, opens_paragraph=True)
    opened: dict[str, tuple[int, str]] = {}
    for match in _TOKEN.finditer(text):
        kind, piece = match.lastgroup or "", match[0]
        if kind == "skip":
            continue
        if kind == "block" or _ends_before(current, match, text):
            if current.tokens:
                sentences.append(current)
            heading = kind == "block" and "#" in piece
            current = Sentence(0, 0, heading, opens_paragraph=kind == "block")
            opened = {}
            if kind == "block":
                continue
        if current.start == current.end:
            current.start = match.start()
        current.end = match.end()
        if piece in opened and not text[match.start() - 1].isspace():
            first, mark = opened.pop(piece)
            last = len(current.tokens) - (current.word(len(current.tokens) - 1) in set(".,;:"))
            if 0 < last - first <= _MOST_MARKED_TOKENS:
                current.marked.append((first, last, mark))
        elif piece in _CLOSERS and _opens(match, text):
            opened[_CLOSERS[piece]] = (len(current.tokens), piece)
        elif piece not in '"“”[]':
            current.tokens.append(_token(match, kind))
    return [*sentences, current] if current.tokens else sentences


def _token(match: re.Match[str], kind: str) -> Token:
    piece = match[0].strip("`") if kind == "code" else match[0]
    if piece in "'’" and match.string[match.start() - 1] == "s":
        kind = "possessive"
    lower = "—" if piece.startswith("--") else piece.lower().replace("’", "'")
    return Token(piece, lower, "word" if kind == "abbreviation" else kind, *match.span())


def _opens(match: re.Match[str], text: str) -> bool:
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    return not before.isalnum() and not after.isspace()


def _ends_before(sentence: Sentence, match: re.Match[str], text: str) -> bool:
    if not sentence.tokens:
        return False
    gap = text[sentence.end : match.start()]
    if len(sentence.tokens) >= _MOST_SENTENCE_TOKENS or (sentence.heading and "\n" in gap):
        return True
    last = sentence.word(len(sentence.tokens) - 1)
    if last == ")":
        last = sentence.word(len(sentence.tokens) - 2)
    if last in {".", "?", "!"}:
        return bool(gap) and not match[0][0].islower() and match[0] not in "=/×+"
    # The lines of a slide have no full stops; a wrapped paragraph has long lines.
    short_line = "\n" in text[max(0, sentence.end - 45) : sentence.end] or sentence.end < 45
    return "\n" in gap and short_line and match[0][0].isupper()
