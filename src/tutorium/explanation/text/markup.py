"""What a reader sees of a chat reply: plain sentences, each with its place in the raw text.

A Markdown parser is no help here: it gives no offsets within a line, reads `3*4*5` as emphasis
and takes indented working for code.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tutorium.explanation.text.characters import plain_characters
from tutorium.explanation.text.html_tags import without_tags
from tutorium.explanation.text.latex import latex_to_text
from tutorium.explanation.text.sentences import sentence_spans
from tutorium.explanation.text.traced import Traced, joined

Kind = Literal["prose", "heading", "row", "formula", "code"]

_FENCE = re.compile(
    r"^[ \t]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<language>[\w+#-]*+)[^`\n]*+\n"
    r"(?P<code>.*?)(?:^[ \t]*+(?P=fence)[`~]*+|\Z)",
    re.DOTALL | re.MULTILINE,
)
_PROSE_LANGUAGES = ("markdown", "md", "latex", "tex", "math")
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>\w++)\s[^<>]{0,200}?(?:\bhidden\b|display:\s?none|font-size:\s?0(?![.\d]))"
    r"[^<>]{0,200}>.*?(?:</(?P=tag)>|\Z)"
    r"|!\[(?>(?:[^\[\]]|\[[^\[\]]*+\])*)\]\([^()]*+\)(?:\{[^{}]*+\})?"
    r"|\\[hv]?phantom\{[^{}]*+\}"
    r"|^\[[^\[\]\n]++\]:[ \t]++(?:#|<|https?:)[^\n]*+",
    re.DOTALL | re.MULTILINE,
)
_NOT_TEXT = re.compile(
    r"\A---[ \t\r]*+\n\w++:.{0,2000}?\n---|^(?::::|:\w++:)[^\n]*+", re.DOTALL | re.MULTILINE
)
_LINK = re.compile(r"\[(?P<inner>[^\[\]\n]++)\]\((?:https?:|[#/.]|\w++\.\w)[^()\n]*+\)")
_DISPLAY_MATH = re.compile(
    r"\$\$([^$]++)\$\$|\\\[((?>(?:(?!\\[\[\]]).)+))\\\]"
    r"|(\\begin\{(?:align|equation|gather)\w*+\*?\}"
    r"(?>(?:(?!\\(?:end|begin)\{[aeg]).)+)\\end\{[\w*]++\})",
    re.DOTALL,
)
# Pandoc's rule tells maths from money: no space inside the dollars, and no digit after them.
_INLINE_MATH = re.compile(
    r"(?<![\\\w])\$(?!\s)((?>(?:\\\$|[^$\n])+))(?<![\s(])\$(?!\d)"
    r"|\\\(((?>(?:(?!\\[()]).)+))\\\)|(?<!\S)\$ ([^$\n]{0,200}[\\^_=][^$\n]{0,200}) \$(?! ?\d)"
)
_ESCAPE = re.compile(r"\\(?P<inner>[$%*_#&.])")
_BOLD = re.compile(r"(?<![\w*)])(\*{2,3}|__)(?!\s)(?P<inner>(?>(?:(?!\1).){1,2000}))\1")
_ITALIC = re.compile(r"(?<![\w*)])([*_])(?![\s*_])(?P<inner>[^*_\n]++)(?<!\s)\1(?![\w*])")
_INLINE_CODE = re.compile(r"`(?P<inner>[^`\n]++)`")
_LINE = re.compile(r"[^\n]*+\n?")
_RULE = re.compile(r"[\s|:=*_+-]*+")
_MARKER = re.compile(
    r"[ \t>]*+(?:(?P<heading>#{1,6}+)[ \t]++|(?P<item>[-*+•–][ \t]++(?:\[[ x]\] )?|(?=\|)\|))?"
    r"(?P<number>\d{1,2}[.)][ \t]++)?"
)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]++\1:?\s*+")
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[\s|:-]*+")
_ROW_END = re.compile(r"\|\s*+$")
_SPACE = re.compile(r"\s++")
# Signs in inline code are no markup. Private characters, which no input keeps, stand in for them.
_SIGNS, _STAND_INS = "<$*_\\|[", "\ue000\ue001\ue002\ue003\ue004\ue005\ue006"
_SHIELD, _UNSHIELD = str.maketrans(_SIGNS, _STAND_INS), str.maketrans(_STAND_INS, _SIGNS)
_ESCAPED_TAG = re.compile("&lt;")
_CLAUSE_BREAKS = (
    re.compile(r"[;:] | [—–-] "),
    re.compile(r", (?=(?:and|but|so|while|whereas|which|because|yet|then) )"),
    re.compile(r", | (?=(?:and|but|so|because) )"),
    re.compile(r" "),
    re.compile(r"."),
)
_LONGEST_HEADING = 10
_LONGEST_SENTENCE = 320


class Mark(NamedTuple):
    """A stretch in bold ("**"), italics ("*"), code ("`") or maths ("$")."""

    start: int
    end: int
    sign: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, heading, list item, table row, displayed formula or block of code."""

    text: str
    span: tuple[int, int]
    kind: Kind = "prose"
    marks: tuple[Mark, ...] = ()
    columns: tuple[str, ...] = ()
    in_code: bool = False

    @property
    def cells(self) -> list[tuple[str, str]]:
        """Of a table's row, each after its column's name."""
        cells = [cell.strip() for cell in self.text.split("|")]
        if len(cells) != len(self.columns):
            return []
        return [(name, cell) for name, cell in zip(self.columns, cells, strict=True) if cell]

    @property
    def statement(self) -> str:
        """What it says on its own: a table's row names its columns."""
        named = [f"{name}: {cell}" if name else cell for name, cell in self.cells]
        return f"{'; '.join(named)}." if named else self.text


@dataclass(frozen=True, slots=True)
class Page:
    sentences: tuple[Sentence, ...]
    unseen_words: int
    """Words in comments, hidden elements and the like, which a reader is never shown."""


def read_page(raw: str, spans: list[tuple[int, int]] | None = None) -> Page:
    """The sentences of `raw`, or of those `spans` of it, without their formatting."""
    sentences: list[Sentence] = []
    unseen = 0
    for start, end in [(0, len(raw))] if spans is None else spans:
        text = plain_characters(Traced.of(raw[start:end], start))
        for part, is_code in _split_fences(text):
            if is_code:
                sentences += _code(part)
            else:
                part = _shielded(part)
                unseen += sum(len(match[0].split()) for match in _UNSEEN.finditer(part.text))
                sentences += _prose(part.replace(_UNSEEN))
    return Page(tuple(sentences), unseen)


def read_source(raw: str) -> tuple[Sentence, ...]:
    """The sentences of a passage, which may be a Markdown file with front matter and directives."""
    return read_page(_NOT_TEXT.sub(lambda block: "\n" * len(block[0]), raw)).sentences


def _shielded(text: Traced) -> Traced:
    text = text.replace(_ESCAPED_TAG, "<".translate(_SHIELD))
    shielded = _INLINE_CODE.sub(lambda code: code[0].translate(_SHIELD), text.text)
    return Traced(shielded, text.origins)


def _split_fences(text: Traced) -> Iterator[tuple[Traced, bool]]:
    done = 0
    for fence in _FENCE.finditer(text.text):
        yield text.cut(done, fence.start()), False
        is_code = fence["language"].lower() not in _PROSE_LANGUAGES
        yield text.cut(*fence.span("code")), is_code and not _reads_as_prose(fence["code"])
        done = fence.end()
    yield text.cut(done), False


def _reads_as_prose(text: str) -> bool:
    words = text.split()
    plain = sum(word.rstrip(".,").isalpha() for word in words)
    return plain > 0.85 * len(words) and text.rstrip().endswith(".")


def _code(block: Traced) -> Iterator[Sentence]:
    """The block as one unit. Whole sentences in it are read, and so checked, like any other."""
    code = []
    prose: list[Sentence] = []
    for match in _LINE.finditer(block.text):
        line = block.cut(*match.span())
        words = line.cut(len(line.text) - len(line.text.lstrip(" \t#/*\"'")))
        if len(words.text.split()) > 5 and _reads_as_prose(words.text):
            prose += (replace(one, in_code=True) for one in _sentences(words, "prose", []))
        else:
            code.append(line)
    whole = joined(code)
    if any(character.isalnum() for character in whole.text):
        lines = (" ".join(line.split()) for line in whole.text.split("\n"))
        yield Sentence("\n".join(filter(None, lines)), whole.span, "code")
    yield from prose


def _prose(text: Traced) -> Iterator[Sentence]:
    text = without_tags(text.unwrap(_LINK))
    text = text.replace(_DISPLAY_MATH, lambda math: f"\n\n{_formula(math)}\n\n")
    maths = [Mark(*text.cut(*math.span()).span, "$") for math in _INLINE_MATH.finditer(text.text)]
    text = text.replace(_INLINE_MATH, _formula)
    lines = [text.cut(*match.span()) for match in _LINE.finditer(text.text)]
    paragraph: list[Traced] = []
    columns: tuple[str, ...] = ()
    for line, following in zip(lines, [*lines[1:], Traced.of("")], strict=True):
        marker = _MARKER.match(line.text)
        assert marker is not None  # Every part of the pattern is optional.
        is_header = "|" in line.text and _TABLE_RULE.fullmatch(following.text)
        columns = columns if "|" in line.text else ()
        line = line.cut(marker.end())
        is_blank = _RULE.fullmatch(line.text)
        is_heading = marker["heading"] or _BOLD_LINE.fullmatch(line.text)
        stands_alone = is_blank or is_heading or is_header or columns
        if stands_alone or marker["item"] is not None or marker["number"]:
            yield from _sentences(joined(paragraph), "prose", maths)
            paragraph = []
        if not stands_alone:
            paragraph.append(line)
        elif is_header:
            for header in _sentences(line, "row", maths):
                columns = tuple(cell.strip() for cell in header.text.split("|"))
                yield replace(header, kind="heading" if _is_title(header.text) else "row")
        elif columns:
            yield from (replace(row, columns=columns) for row in _sentences(line, "row", maths))
        else:
            yield from _sentences(line, "heading", maths)
    yield from _sentences(joined(paragraph), "prose", maths)


def _formula(match: re.Match[str]) -> str:
    return latex_to_text(next(group for group in match.groups() if group))


def _sentences(block: Traced, kind: Kind, maths: list[Mark]) -> Iterator[Sentence]:
    """`maths` are in the raw text's positions, like the other marks until a sentence takes them."""
    if not any(map(str.isalnum, block.text)):
        return
    marks = []
    for sign, pattern in (("`", _INLINE_CODE), ("**", _BOLD), ("*", _ITALIC)):
        inner = (block.cut(*match.span("inner")) for match in pattern.finditer(block.text))
        marks += [Mark(*stretch.span, sign) for stretch in inner]
        block = block.unwrap(pattern)
    marks.sort()
    block = block.unwrap(_ESCAPE).replace(_ROW_END)
    spans = [(0, len(block.text))] if kind == "row" else sentence_spans(block.text)
    for span in spans:
        for piece in _short_pieces(block.cut(*span)):
            piece = piece.replace(_SPACE, " ").strip()
            text = piece.text.translate(_UNSHIELD)
            if any(character.isalnum() for character in text):
                own = (*_marks_in(piece, marks), *_marks_in(piece, maths))
                yield Sentence(text, piece.span, _kind(text, kind), own)


def _marks_in(sentence: Traced, marks: list[Mark]) -> Iterator[Mark]:
    first, last = (bisect_left(marks, (edge,)) for edge in sentence.span)
    for start, end, sign in marks[first:last]:
        if end <= sentence.span[1]:
            edges = (bisect_left(sentence.origins, (edge,)) for edge in (start, end))
            yield Mark(next(edges), next(edges), sign)


def _short_pieces(sentence: Traced) -> Iterator[Traced]:
    """Cut a run-on sentence at its clauses, so that nothing can hide in it."""
    while len(sentence.text) > _LONGEST_SENTENCE:
        first, last = _LONGEST_SENTENCE // 5, min(_LONGEST_SENTENCE, len(sentence.text) - 40)
        for pattern in _CLAUSE_BREAKS:
            if cuts := [gap.end() for gap in pattern.finditer(sentence.text, first, last)]:
                cut = min(cuts, key=lambda end: abs(end - _LONGEST_SENTENCE // 2))
                yield sentence.cut(0, cut)
                sentence = sentence.cut(cut)
                break
    yield sentence


def _is_title(text: str) -> bool:
    return all(len(cell.split()) <= _LONGEST_HEADING for cell in text.split("|")) and not (
        text.endswith((".", "!"))
    )


def _kind(text: str, block: Kind) -> Kind:
    if block == "row" or (block == "heading" and _is_title(text)):
        return block
    if len(re.findall(r"\b[A-Za-z]{3,}\b", text)) < 2 and re.search(r"[=→<>≈×^]|\d", text):
        return "formula"
    return "prose"
