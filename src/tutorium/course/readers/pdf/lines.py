"""A page's characters as lines, each with its place, size and style."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tutorium.course import prose
from tutorium.course.readers.pdf.drawings import address, drawings

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)\w{0,2}bx|cmb\d", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|^(?:cm|sf|ec)\w{0,2}(?:ti|sl)\d", re.I)
_MATH = re.compile(r"math|symbol|^(?:cm|lm|tx|px|rtx)(?:mi|sy|ex|bsy)|^ms[ab]m", re.I)
_FIXED_PITCH_FLAG = 1
_MOST_MARKS_A_LINE = 100
_LINE_END_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-"}
# TeX fonts that come without a map to Unicode have ligatures and a few signs at these codes.
_TEX_LIGATURES = dict(zip(range(0x1B, 0x20), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "˚": "\u030a"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
_SIGNS = _LINE_END_HYPHENS | _TEX_LIGATURES | {0x03: "□", 0x0F: "ε", 0x88: "•"}
# The same goes for TeX's mathematical fonts, where a prime would otherwise read as a zero.
_MATH_SIGNS = {
    "CMSY": str.maketrans("01", "′∞"),
    "CMMI": str.maketrans("`@", "ℓ∂"),
    "CMEX": str.maketrans("\0\1\2\3\x10\x11\x12\x13hiDEPXRZQYpqrs", "()[]()()[]⟨⟩∑∑∫∫∏∏√√√√"),
}

# Distances, as multiples of the type's size.
_CELL_GAP = 1.4
_WORD_GAP = 0.14
_SAME_LINE = 0.8
_SCRIPT_SHIFT = 0.1


class Style(NamedTuple):
    size: float
    turn: int  # quarter turns of the baseline
    bold: bool
    italic: bool
    monospaced: bool
    math: bool
    in_figure: bool
    family: str


@dataclass(slots=True)
class _Span:
    """A word, or a part of one, in one style. `y` is the baseline, and grows down the page."""

    text: str
    style: Style
    left: float
    right: float
    y: float
    after_space: bool


@dataclass(slots=True)
class Line:
    text: str
    marked: str  # with the marks of emphasis
    left: float
    right: float
    y: float
    size: float
    bold: bool
    monospaced: bool
    math: bool
    in_figure: bool
    cells: tuple["Line", ...] = ()  # of a table's row


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    top: float
    lines: list[Line]
    has_picture: bool


def read_page(pdf: Any, number: int) -> Page:
    """Lines come in the order in which they are drawn, and end at wide gaps."""
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text_page:
        drawn = drawings(page)
        spans = list(_spans(text_page.raw, drawn.figure_text))
        turns = Counter(span.style.turn for span in spans)
        turn = turns.most_common(1)[0][0] if spans else 0
        left, bottom, right, top = page.get_bbox()
        corners = [_upright(x, y, turn) for x, y in ((left, bottom), (right, top))]
        (x0, x1), (y0, y1) = (sorted(axis) for axis in zip(*corners, strict=True))
        # Text that runs sideways is an axis label, a watermark or a stamp in the margin.
        spans = [s for s in spans if s.style.turn == turn and y0 <= s.y <= y1 and s.style.size]
        rows = (_with_underscores(row, drawn.rules) for row in _rows(spans))
        rows = (_with_bullet(row, drawn.dots) for row in rows)
        lines = [line for line in map(_line, rows) if line.text]

    return Page(number, x1 - x0, y1 - y0, y0, lines, drawn.has_picture)


def _upright(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn % 4]


def _spans(text_page: Any, figure_text: set[int]) -> Iterator[_Span]:
    count = pdfium.FPDFText_CountChars(text_page)
    codes = [pdfium.FPDFText_GetUnicode(text_page, index) for index in range(count)]
    owners = [
        0 if code in (9, 10, 13, 32, 0xA0) else address(pdfium.FPDFText_GetTextObject(text_page, i))
        for i, code in enumerate(codes)
    ]
    styles: dict[int, Style] = {}
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    end = 0
    for owner, group in groupby(owners):
        start, end = end, end + len(list(group))
        if not owner:
            continue
        if owner not in styles:
            styles[owner] = _style(text_page, start, in_figure=owner in figure_text)
        style = styles[owner]
        pdfium.FPDFText_GetCharOrigin(text_page, start, x, y)
        pdfium.FPDFText_GetLooseCharBox(text_page, end - 1, box)
        left, baseline = _upright(x.value, y.value, style.turn)
        right = (box.right, box.top, -box.left, -box.bottom)[style.turn % 4]
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes[start:end])
        text = text.translate(_MATH_SIGNS.get(style.family, {})).translate(_SIGNS)
        if not text.isascii():  # characters past the first plane come as two halves
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if text := prose.normalise(text).strip():
            yield _Span(text, style, left, right, baseline, start > 0 and codes[start - 1] == 32)


def _style(text_page: Any, index: int, *, in_figure: bool) -> Style:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else 4
    buffer, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    pdfium.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    name = buffer.value.decode(errors="replace").rpartition("+")[2]
    is_math = bool(_MATH.search(name))
    return Style(
        round(size, 1),
        turn,
        bold=bool(_BOLD.search(name)),
        italic=bool(_ITALIC.search(name)),
        monospaced=prose.is_monospaced(name)
        or bool(flags.value & _FIXED_PITCH_FLAG and not is_math),
        math=is_math,
        in_figure=in_figure,
        family=name[:4].upper(),
    )


def _rows(spans: list[_Span]) -> Iterator[list[_Span]]:
    row: list[_Span] = []
    right = base = size = 0.0
    for span in spans:
        if row:
            last, scale = row[-1], max(size, span.style.size)
            is_code = last.style.monospaced and span.style.monospaced
            is_bullet = len(row) == 1 and len(last.text) <= 3
            widest = scale * (40 if is_code else 2.5 * _CELL_GAP if is_bullet else _CELL_GAP)
            is_level = abs(span.y - base) <= _SAME_LINE * scale
            is_under_numerator = last.y < base - 0.2 * scale and span.y > base
            back = row[0].left - 0.1 * scale if is_under_numerator else last.left - 2 * scale
            if not is_level or not back <= span.left <= right + widest:
                yield row
                row = []
            elif span.text == last.text and abs(span.left - last.left) < 0.1 * scale:
                continue  # drawn twice, to look bold or to cast a shadow
        if not row or span.style.size > 1.15 * size:
            base, size = span.y, span.style.size
        right = max(right, span.right) if row else span.right
        row.append(span)
    if row:
        yield row


def _with_underscores(row: list[_Span], rules: dict[int, list[tuple[float, float]]]) -> list[_Span]:
    """TeX draws an underscore as a short rule on the baseline."""
    reach = 2 * row[0].style.size
    underscores = [
        _Span(
            "_",
            min(row, key=lambda s: max(s.left - right, left - s.right)).style,
            left,
            right,
            row[0].y,
            after_space=False,
        )
        for height in (-1, 0, 1)
        for left, right in rules.get(round(row[0].y) + height, [])[:_MOST_MARKS_A_LINE]
        if row[0].left - reach < left < row[-1].right + reach
        if not any(span.left < (left + right) / 2 < span.right for span in row)
    ]
    if not underscores:
        return row
    spans = sorted([*row, *underscores], key=lambda span: span.left)
    for before, span in pairwise(spans):
        if "_" in (before.text, span.text) and span.left - before.right < 0.2 * span.style.size:
            span.left, span.after_space = before.right, False
            span.style = before.style if span.text == "_" else span.style
    return spans


def _with_bullet(row: list[_Span], dots: dict[int, list[tuple[float, float]]]) -> list[_Span]:
    """A browser draws a bullet as a shape, a little above the baseline and left of the text."""
    first, size = row[0], row[0].style.size
    for height in range(round(first.y - 0.45 * size), round(first.y - 0.15 * size) + 1):
        for left, right in dots.get(height, [])[:_MOST_MARKS_A_LINE]:
            if right - left < 0.45 * size and 0.3 * size < first.left - right < 1.2 * size:
                return [_Span("•", first.style, left, right, first.y, after_space=False), *row]
    return row


def _line(row: list[_Span]) -> Line:
    weights: Counter[tuple[float, float]] = Counter()
    largest = max(span.style.size for span in row)
    for span in row:
        is_script = span.style.size < 0.8 * largest and len(span.text) < 6
        weights[span.style.size, round(span.y, 1)] += 0 if is_script else len(span.text)
    size, base = weights.most_common(1)[0][0]
    # In a formula most of the text may stand above or below the line, but "=" stands on it.
    size, base = next(
        ((s.style.size, s.y) for s in row if s.text == "=" and s.style.size >= size), (size, base)
    )
    is_code = _share(row, "monospaced") > 0.9
    if is_code:
        text = marked = _code(row)
    else:
        text, marked = _text(_with_fractions(row, size, base), size, base)
    has_marker = len(row) > 1 and prose.split_marker(f"{row[0].text} x")[0]
    return Line(
        text,
        marked,
        left=row[0].left,
        right=max(span.right for span in row),
        y=base,
        size=size,
        bold=_share(row[1:] if has_marker else row, "bold") > 0.9,
        monospaced=is_code,
        math=any(span.style.math for span in row[bool(has_marker) :]),
        in_figure=row[0].style.in_figure,
    )


def _share(row: list[_Span], quality: str) -> float:
    having = sum(len(span.text) for span in row if getattr(span.style, quality))
    return having / sum(len(span.text) for span in row)


def _code(row: list[_Span]) -> str:
    longest = max(row, key=lambda span: len(span.text))
    pitch = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.style.size)
    pieces = [row[0].text]
    for before, span in pairwise(row):
        spaces = max(round((span.left - before.right) / pitch), 0)
        pieces.append(" " * spaces + span.text)
    return "".join(pieces).replace("’", "'").replace("‘", "`")


def _with_fractions(row: list[_Span], size: float, base: float) -> list[_Span]:
    """Raised text that is centred over lowered text becomes `a/b`."""

    def side(span: _Span) -> int:
        return 0 if abs(span.y - base) < _SCRIPT_SHIFT * size else 1 if span.y < base else -1

    spans: list[_Span] = []
    above: list[_Span] = []
    for where, group in groupby(row, side):
        part = list(group)
        offset = above[0].left + above[-1].right - part[0].left - part[-1].right if above else size
        is_scripts = bool(spans and above) and above[0].left - spans[-1].right < 0.08 * size
        if where == -1 and abs(offset) < 0.25 * size and not is_scripts:
            spans.append(_fraction(above, part, size, base))
        else:
            spans += above if where == 1 else [*above, *part]
        above = part if where == 1 else []
    return [*spans, *above]


def _fraction(above: list[_Span], below: list[_Span], size: float, base: float) -> _Span:
    parts = [_text(part, part[0].style.size, part[0].y)[0] for part in (above, below)]
    text = "/".join(p if re.fullmatch(r"[\d.]+|[d∂]?\w", p) else f"({p})" for p in parts)
    style = above[0].style._replace(size=size, italic=False, bold=False)
    # Narrowed, so that spaces stand on both sides: "3/2 N" and not "3/2N".
    return _Span(text, style, above[0].left + size, above[0].left, base, after_space=True)


def _text(row: list[_Span], size: float, base: float) -> tuple[str, str]:
    """The line as plain text, and with its emphasis and code marked."""

    def look(span: _Span) -> tuple[int, str]:
        shift, style = span.y - base, span.style
        if style.size < 0.9 * size and abs(shift) > _SCRIPT_SHIFT * size:
            return (1 if shift < 0 else -1), ""
        if style.monospaced or style.math:
            return 0, "`" * style.monospaced
        return 0, "**" if style.bold else "*" if style.italic else ""

    plain: list[str] = []
    marked: list[str] = []
    right = row[0].left
    groups = [(key, list(group)) for key, group in groupby(row, look)]
    for (shift, mark), spans in groups:
        text = ""
        for span in spans:
            gap = (span.left - right) / size
            is_apart = gap > _WORD_GAP or (span.after_space and gap > -0.2 and not shift)
            text += " " * is_apart + span.text
            right = max(right, span.right)
        if shift:
            script = prose.scripted(text.replace(" ", ""), raised=shift > 0, after="".join(plain))
            is_note_number = shift > 0 and not plain and len(row) > 3
            text = "" if is_note_number else " " * (script != "" and text[0] == " ") + script
        starts_word = not (text[:1].isalpha() and plain and plain[-1][-1:].isalpha())
        plain.append(text)
        marked.append(_marked(text, mark) if len(groups) > 1 and starts_word else text)
    return _mended(plain), _mended(marked)


def _marked(text: str, mark: str) -> str:
    if mark == "`":
        is_link = "://" in text or "`" in text
        return text if is_link else text.replace(text.strip(), f"`{text.strip()}`")
    return prose.emphasised(text, mark) if mark and not text.endswith("-") else text


def _mended(pieces: list[str]) -> str:
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], "".join(pieces))
    return unicodedata.normalize("NFC", text).strip()
