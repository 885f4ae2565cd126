"""A page's characters as lines, each with its place, size and style."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tutorium.course import prose

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)\w{0,2}bx|cmb\d", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|^(?:cm|sf|ec)\w{0,2}(?:ti|sl)\d", re.I)
_MATH = re.compile(r"math|symbol|^(?:cm|lm|tx|px|rtx)(?:mi|sy|ex|bsy)|^ms[ab]m", re.I)
_FIXED_PITCH_FLAG = 1
_LINE_END_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-"}
# TeX fonts that come without a map to Unicode have their ligatures at these codes.
_TEX_LIGATURES = dict(zip(range(0x1B, 0x20), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "˚": "\u030a"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
_SIGNS = _LINE_END_HYPHENS | _TEX_LIGATURES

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
        spans = list(_spans(text_page.raw))
        turns = Counter(span.style.turn for span in spans)
        turn = turns.most_common(1)[0][0] if spans else 0
        left, bottom, right, top = page.get_bbox()
        corners = [_upright(x, y, turn) for x, y in ((left, bottom), (right, top))]
        (x0, x1), (y0, y1) = (sorted(axis) for axis in zip(*corners, strict=True))
        # Text that runs sideways is an axis label, a watermark or a stamp in the margin.
        spans = [s for s in spans if s.style.turn == turn and y0 <= s.y <= y1 and s.style.size]
        lines = [line for line in map(_line, _rows(spans)) if line.text]
        has_picture = len(spans) < 50 and any(
            page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=3)
        )
    return Page(number, x1 - x0, y1 - y0, y0, lines, has_picture)


def _upright(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn % 4]


def _spans(text_page: Any) -> Iterator[_Span]:
    count = pdfium.FPDFText_CountChars(text_page)
    codes = [pdfium.FPDFText_GetUnicode(text_page, index) for index in range(count)]
    owners = [
        0
        if code in (9, 10, 13, 32, 0xA0)
        else _address(pdfium.FPDFText_GetTextObject(text_page, i))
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
            styles[owner] = _style(text_page, start)
        style = styles[owner]
        pdfium.FPDFText_GetCharOrigin(text_page, start, x, y)
        pdfium.FPDFText_GetLooseCharBox(text_page, end - 1, box)
        left, baseline = _upright(x.value, y.value, style.turn)
        right = (box.right, box.top, -box.left, -box.bottom)[style.turn % 4]
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes[start:end]).translate(_SIGNS)
        if not text.isascii():  # characters past the first plane come as two halves
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if text := prose.normalise(text).strip():
            yield _Span(text, style, left, right, baseline, start > 0 and codes[start - 1] == 32)


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def _style(text_page: Any, index: int) -> Style:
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
            if not is_level or span.left > right + widest or span.left < row[0].left - 0.1 * scale:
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


def _line(row: list[_Span]) -> Line:
    weights: Counter[tuple[float, float]] = Counter()
    largest = max(span.style.size for span in row)
    for span in row:
        is_script = span.style.size < 0.8 * largest and len(span.text) < 6
        weights[span.style.size, round(span.y, 1)] += 0 if is_script else len(span.text)
    size, base = weights.most_common(1)[0][0]
    length = sum(len(span.text) for span in row)

    def share(quality: str) -> float:
        return sum(len(span.text) for span in row if getattr(span.style, quality)) / length

    is_code = share("monospaced") > 0.9
    text, marked = (
        (_code(row),) * 2 if is_code else _text(_with_fractions(row, size, base), size, base)
    )
    right = max(span.right for span in row)
    return Line(
        text,
        marked,
        row[0].left,
        right,
        base,
        size,
        share("bold") > 0.9,
        is_code,
        share("math") > 0,
    )


def _code(row: list[_Span]) -> str:
    longest = max(row, key=lambda span: len(span.text))
    pitch = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.style.size)
    pieces = [row[0].text]
    for before, span in zip(row, row[1:], strict=False):
        spaces = max(round((span.left - before.right) / pitch), 0)
        pieces.append(" " * spaces + span.text)
    return "".join(pieces).replace("’", "'").replace("‘", "`")


def _with_fractions(row: list[_Span], size: float, base: float) -> list[_Span]:
    """Raised text that is centred over lowered text becomes `a/b`."""

    def side(span: _Span) -> int:
        return 0 if abs(span.y - base) < _SCRIPT_SHIFT * size else 1 if span.y < base else -1

    groups = [(where, list(group)) for where, group in groupby(row, side)]
    spans: list[_Span] = []
    index = 0
    while index < len(groups):
        (where, above), (next_where, below) = (
            groups[index],
            [*groups[index + 1 : index + 2], (0, [])][0],
        )
        is_stack = where == 1 and next_where == -1
        offset = is_stack and above[0].left + above[-1].right - below[0].left - below[-1].right
        if is_stack and abs(offset) < 0.25 * size:
            parts = [_text(part, part[0].style.size, part[0].y)[0] for part in (above, below)]
            text = "/".join(p if re.fullmatch(r"[\d.]+|[d∂]?\w", p) else f"({p})" for p in parts)
            left, right = min(above[0].left, below[0].left), max(above[-1].right, below[-1].right)
            style = above[0].style._replace(size=size, italic=False, bold=False)
            spans.append(
                _Span(
                    text, style, left - _WORD_GAP * size, right + _WORD_GAP * size / 2, base, True
                )
            )
            index += 2
        else:
            spans += above
            index += 1
    return spans


def _text(row: list[_Span], size: float, base: float) -> tuple[str, str]:
    """The line as plain text, and with its emphasis."""

    def look(span: _Span) -> tuple[int, str]:
        shift = span.y - base
        if span.style.size < 0.9 * size and abs(shift) > _SCRIPT_SHIFT * size:
            return (1 if shift < 0 else -1), ""
        style = span.style
        return 0, "" if style.math else "**" if style.bold else "*" if style.italic else ""

    plain, marked = [""], []
    right = row[0].left
    groups = [(key, list(group)) for key, group in groupby(row, look)]
    for index, ((shift, mark), spans) in enumerate(groups):
        text = ""
        for span in spans:
            gap = span.left - right
            text += " " * (
                gap > _WORD_GAP * size or (span.after_space and gap > -0.2 * size and not shift)
            )
            text += span.text
            right = max(right, span.right)
        if shift:
            script = prose.scripted(
                text.replace(" ", ""), raised=shift > 0, after="".join(plain[-3:])
            )
            text = "" if index == 0 else " " * text.startswith(" ") + script
        plain.append(text)
        is_apart = (
            len(groups) > 1
            and not text.endswith("-")
            and (index > 0 or text[0:1].isupper() or mark == "**")
        )
        marked.append(
            prose.emphasised(text, mark)
            if mark and is_apart and (index == 0 or not text[0].isalpha())
            else text
        )
    return _mended(plain), _mended(marked)


def _mended(pieces: list[str]) -> str:
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], "".join(pieces))
    return unicodedata.normalize("NFC", text).strip()
