"""A page's characters as words, each with its place and style."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tutorium.course import prose
from tutorium.course.readers.pdf.drawings import address

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)\w{0,2}bx|cmb\d", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|^(?:cm|sf|ec)\w{0,2}(?:ti|sl)\d", re.I)
_MATH = re.compile(r"math|symbol|^(?:cm|lm|tx|px|rtx)(?:mi|sy|ex|bsy)|^ms[ab]m", re.I)
_FIXED_PITCH_FLAG = 1
_LINE_END_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-"}
# TeX fonts that come without a map to Unicode have ligatures and a few signs at these codes.
_TEX_LIGATURES = dict(zip(range(0x1B, 0x20), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
_SIGNS = _LINE_END_HYPHENS | _TEX_LIGATURES | {0x03: "□", 0x0F: "ε", 0x88: "•"}
# The same goes for TeX's mathematical fonts, where a prime would otherwise read as a zero.
_MATH_SIGNS = {
    "CMSY": str.maketrans("01", "′∞"),
    "CMMI": str.maketrans("`@", "ℓ∂"),
    "CMEX": str.maketrans("\0\1\2\3\x10\x11\x12\x13hiDEPXRZQYpqrs", "()[]()()[]⟨⟩∑∑∫∫∏∏√√√√"),
}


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
class Span:
    """A word, or a part of one, in one style. `y` is the baseline, and grows down the page."""

    text: str
    style: Style
    left: float
    right: float
    y: float
    after_space: bool


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn % 4]


def read_spans(text_page: Any, figure_text: set[int]) -> Iterator[Span]:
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
        left, baseline = upright(x.value, y.value, style.turn)
        right = (box.right, box.top, -box.left, -box.bottom)[style.turn % 4]
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes[start:end])
        text = text.translate(_MATH_SIGNS.get(style.family, {})).translate(_SIGNS)
        if not text.isascii():  # characters past the first plane come as two halves
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if text := prose.normalise(text).strip():
            yield Span(text, style, left, right, baseline, start > 0 and codes[start - 1] == 32)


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
