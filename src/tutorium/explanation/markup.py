"""What a reader sees of a chat reply: plain sentences, each with its place in the raw text.

A Markdown parser is no help here: it gives no offsets within a line, reads `3*4*5` as emphasis
and takes indented working for code.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tutorium.explanation.quantities import latex_to_text
from tutorium.explanation.sentences import sentence_spans
from tutorium.explanation.traced import Traced, joined

Kind = Literal["prose", "heading", "formula", "code"]

_THINK_TAG = re.compile(r"<\s?(/?)\s?think(?:ing)?\b[^<>\n]{0,40}>", re.IGNORECASE)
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
    r"|!\[[^\[\]]*+\]\([^()]*+\)"
    r"|\\[hv]?phantom\{[^{}]*+\}"
    r"|^\[[^\[\]\n]++\]:[ \t]++(?:#|<|https?:)[^\n]*+",
    re.DOTALL | re.MULTILINE,
)
_LINK = re.compile(r"\[(?P<inner>[^\[\]\n]++)\]\((?:https?:|[#/.]|\w++\.\w)[^()\n]*+\)")
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|[ou]l|h[1-6]|tr|table|details|summary)\s?/?>")
_INLINE_TAG = re.compile(
    r"</?(?:[biu]|em|strong|sub|code|mark|small|t[dh]|answer)>|</(?:a|span|sup)>"
    r"|<(?:a|span|div|p)(?:\s++[\w-]++=\"[^\"<>]*+\")*+>"
)
_SUPERSCRIPT_TAG = re.compile(r"<sup>")
_ENTITY = re.compile(r"&#?\w{2,8};")
_CARRIAGE_RETURN = re.compile(r"\r\n?")
_DISPLAY_MATH = re.compile(
    r"\$\$([^$]++)\$\$|\\\[((?:(?!\\[\[\]]).)++)\\\]"
    r"|(\\begin\{(?:align|equation|gather)\w*+\*?\}(?:(?!\\(?:end|begin)\{[aeg]).)++\\end\{[\w*]++\})",
    re.DOTALL,
)
# Pandoc's rule tells maths from money: no space inside the dollars, and no digit after them.
_INLINE_MATH = re.compile(
    r"(?<![\\\w])\$(?!\s)((?:\\\$|[^$\n])++)(?<![\s(])\$(?!\d)"
    r"|\\\(((?:(?!\\[()]).)++)\\\)|(?<!\S)\$ ([^$\n]{0,200}[\\^_=][^$\n]{0,200}) \$(?! ?\d)"
)
_ESCAPE = re.compile(r"\\(?P<inner>[$%*_#&.])")
_BOLD = re.compile(r"(?<![\w*)])(\*{2,3}|__)(?!\s)(?P<inner>(?:(?!\1).){1,2000}+)\1")
_ITALIC = re.compile(r"(?<![\w*)])([*_])(?![\s*_])(?P<inner>[^*_\n]++)(?<!\s)\1(?![\w*])")
_INLINE_CODE = re.compile(r"`(?P<inner>[^`\n]++)`")
_LINE = re.compile(r"[^\n]*+\n?")
_RULE = re.compile(r"[\s|:=*_+-]*+")
_MARKER = re.compile(
    r"[ \t>]*+(?:(?P<heading>#{1,6}+)[ \t]++|(?P<item>[-*+•–][ \t]++(?:\[[ x]\] )?|(?=\|)\|))?"
    r"(?P<number>\d{1,2}[.)][ \t]++)?"
)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]++\1:?\s*+")
_ROW_END = re.compile(r"\|[ \t]*+$")
_ODD_CHARACTER = re.compile(r"[^\n\t -~]")
_DECOMPOSED = re.compile(r".[\u0300-\u036f]{1,4}")
_LETTERS = re.compile(r"[^\W\d_]++")
_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡ", "aeopcyxijsdhqwABEKMHOPCTXIJSoABEZHIKMNOPTYXig"
)
_CLAUSE_BREAKS = (
    re.compile(r"[;:] | [—–-] "),
    re.compile(r", (?=(?:and|but|so|while|whereas|which|because|yet|then) )"),
    re.compile(r", | (?=(?:and|but|so|because) )"),
    re.compile(r" "),
    re.compile(r"."),
)
_LONGEST_HEADING = 10
_LONGEST_SENTENCE = 320


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, heading, list item, table row, displayed formula or block of code."""

    text: str
    span: tuple[int, int]
    kind: Kind = "prose"


@dataclass(frozen=True, slots=True)
class Page:
    sentences: tuple[Sentence, ...]
    unseen_words: int
    """Words in comments, hidden elements and the like, which a reader is never shown."""


def answer_spans(raw: str) -> list[tuple[int, int]]:
    """The stretches of `raw` outside `<think>`, whether it is closed, unclosed or only closed."""
    spans: list[tuple[int, int]] = []
    start = depth = 0
    for tag in _THINK_TAG.finditer(raw):
        if not tag[1]:
            if depth == 0:
                spans.append((start, tag.start()))
            depth += 1
        elif depth == 0:
            spans.clear()
        else:
            depth -= 1
        start = tag.end()
    return spans if depth else [*spans, (start, len(raw))]


def read_page(raw: str, spans: list[tuple[int, int]] | None = None) -> Page:
    """The sentences of `raw`, or of those `spans` of it, without their formatting."""
    sentences: list[Sentence] = []
    unseen = 0
    for start, end in [(0, len(raw))] if spans is None else spans:
        text = _plain_characters(Traced.of(raw[start:end], start))
        for part, is_code in _split_fences(text):
            if is_code:
                sentences += _code(part)
            else:
                unseen += sum(len(match[0].split()) for match in _UNSEEN.finditer(part.text))
                sentences += _prose(part.replace(_UNSEEN))
    return Page(tuple(sentences), unseen)


def _plain_characters(text: Traced) -> Traced:
    """Undo what looks the same to a reader but not to a model."""
    text = text.replace(_CARRIAGE_RETURN, "\n")
    text = text.replace(_ENTITY, lambda entity: html.unescape(entity[0]))
    text = text.replace(_DECOMPOSED, lambda letter: unicodedata.normalize("NFC", letter[0]))
    return text.replace(_ODD_CHARACTER, _plain_character).replace(_LETTERS, _latin_word)


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    category = unicodedata.category(character)
    if character.isspace():
        return " "
    if category[0] == "C" or category == "Mn" or character >= "\U0001f000":
        return ""
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<compat>")):
        return unicodedata.normalize("NFKC", character)
    return {"’": "'", "‘": "'", "“": '"', "”": '"'}.get(character, character)


def _latin_word(match: re.Match[str]) -> str:
    folded = match[0].translate(_LOOKALIKES)
    return folded if folded.isascii() else match[0]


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
            prose += _sentences(words, "prose")
        else:
            code.append(line)
    whole = joined(code)
    if any(character.isalnum() for character in whole.text):
        yield Sentence(" ".join(whole.text.split()), whole.span, "code")
    yield from prose


def _prose(text: Traced) -> Iterator[Sentence]:
    text = text.unwrap(_LINK).replace(_BLOCK_TAG, "\n\n")
    text = text.replace(_SUPERSCRIPT_TAG, "^").replace(_INLINE_TAG)
    text = text.replace(_DISPLAY_MATH, lambda math: f"\n\n{_formula(math)}\n\n")
    text = text.replace(_INLINE_MATH, _formula)
    paragraph: list[Traced] = []
    for match in _LINE.finditer(text.text):
        line = text.cut(*match.span())
        marker = _MARKER.match(line.text)
        assert marker is not None  # Every part of the pattern is optional.
        line = line.cut(marker.end())
        is_blank = _RULE.fullmatch(line.text)
        is_heading = marker["heading"] or _BOLD_LINE.fullmatch(line.text)
        if is_blank or is_heading or marker["item"] is not None or marker["number"]:
            yield from _sentences(joined(paragraph), "prose")
            paragraph = []
        if is_heading:
            yield from _sentences(line, "heading")
        elif not is_blank:
            paragraph.append(line)
    yield from _sentences(joined(paragraph), "prose")


def _formula(match: re.Match[str]) -> str:
    return latex_to_text(next(group for group in match.groups() if group))


def _sentences(block: Traced, kind: Kind) -> Iterator[Sentence]:
    block = block.unwrap(_INLINE_CODE).unwrap(_BOLD).unwrap(_ITALIC).unwrap(_ESCAPE)
    block = block.replace(_ROW_END)
    for span in sentence_spans(block.text):
        for piece in _short_pieces(block.cut(*span)):
            text = " ".join(piece.text.split())
            if any(character.isalnum() for character in text):
                yield Sentence(text, piece.span, _kind(text, kind))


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


def _kind(text: str, block: Kind) -> Kind:
    if block == "heading" and len(text.split()) <= _LONGEST_HEADING and text[-1] not in ".!":
        return "heading"
    if len(re.findall(r"\b[A-Za-z]{3,}\b", text)) < 2 and re.search(r"[=→<>≈×^]|\d", text):
        return "formula"
    return "prose"
