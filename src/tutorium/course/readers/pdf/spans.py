"""A page's characters as words, each with its place and style."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

import pypdfium2.raw as pdfium

from tutorium.course import prose
from tutorium.course.readers.pdf.drawings import address
from tutorium.course.readers.symbol_fonts import as_drawn

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)\w{0,2}bx|cmb\d", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|^(?:cm|sf|ec)\w{0,2}(?:ti|sl)\d", re.I)
_MATH = re.compile(r"math|symbol|^(?:cm|lm|tx|px|rtx)(?:mi|sy|ex|bsy)|^ms[ab]m", re.I)
_FIXED_PITCH_FLAG = 1
_SKEW = 9  # degrees by which the lines of a scan may differ
_LINE_END_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-"}
# TeX fonts that come without a map to Unicode have ligatures and a few signs at these codes.
_TEX_LIGATURES = dict(zip(range(0x1B, 0x20), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
_SIGNS = _LINE_END_HYPHENS | _TEX_LIGATURES | {0x03: "□", 0x0F: "ε", 0x88: "•"}
# The same goes for TeX's mathematical fonts, where a prime would otherwise read as a zero.
_MATH_SIGNS = {
    "CMSY": str.maketrans("0126", "′∞∈\u0338"),
    "CMMI": str.maketrans("`@", "ℓ∂"),
    "CMEX": str.maketrans("\0\1\2\3\x10\x11\x12\x13hiDEPXRZQYpqrs", "()[]()()[]⟨⟩∑∑∫∫∏∏√√√√"),
}


class Style(NamedTuple):
    size: float
    angle: float  # of the baseline, in degrees anticlockwise
    bold: bool
    italic: bool
    monospaced: bool
    math: bool
    in_figure: bool
    font: str
    ink: Literal["none", "white", "other"]


@dataclass(slots=True)
class Span:
    """A word, or a part of one, in one style. `y` is the baseline, and grows down the page."""

    text: str
    style: Style
    left: float
    right: float
    y: float
    after_space: bool
    characters: Sequence[int] = ()  # their places on the text page


def upright(x: float, y: float, angle: float) -> tuple[float, float]:
    """A point of the page, along and below a baseline at that angle."""
    if not angle:
        return x, -y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


def is_parallel(angle: float, other: float) -> bool:
    return abs((angle - other + 180) % 360 - 180) < _SKEW


def read_spans(text_page: Any, figure_text: set[int], angle: float) -> Iterator[Span]:
    """All the words, placed as a reader of text at `angle` sees them."""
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
        left, baseline = upright(x.value, y.value, angle)
        if angle % 90:  # the box is not turned with the letter, but has the same middle
            pdfium.FPDFText_GetCharOrigin(text_page, end - 1, x, y)
            middle = upright((box.left + box.right) / 2, (box.top + box.bottom) / 2, angle)
            right = 2 * middle[0] - upright(x.value, y.value, angle)[0]
        else:
            right = (box.right, box.top, -box.left, -box.bottom)[int(angle // 90)]
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes[start:end])
        text = text.translate(_MATH_SIGNS.get(style.font[:4].upper(), {})).translate(_SIGNS)
        text = as_drawn(text, style.font, is_decoded=True)
        if not text.isascii():  # characters past the first plane come as two halves
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if text := prose.normalise(text).strip():
            after_space = start > 0 and codes[start - 1] == 32
            yield Span(text, style, left, right, baseline, after_space, range(start, end))


def _style(text_page: Any, index: int, *, in_figure: bool) -> Style:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    size = pdfium.FPDFText_GetFontSize(text_page, index)
    angle = math.degrees(math.atan2(matrix.b, matrix.a)) + 180 * (size < 0)
    size = abs(size) * math.hypot(matrix.c, matrix.d)
    buffer, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    pdfium.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    name = buffer.value.decode(errors="replace").rpartition("+")[2]
    is_math = bool(_MATH.search(name))
    return Style(
        round(size, 1),
        round(angle, 1) % 360,
        bold=bool(_BOLD.search(name)),
        italic=bool(_ITALIC.search(name)),
        monospaced=prose.is_monospaced(name)
        or bool(flags.value & _FIXED_PITCH_FLAG and not is_math),
        math=is_math,
        in_figure=in_figure,
        font=name,
        ink=_ink(text_page, index),
    )


def _ink(text_page: Any, index: int) -> Literal["none", "white", "other"]:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text_page, index))
    if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return "none"
    *colour, opacity = channels = [ctypes.c_uint() for _ in range(4)]
    is_filled = mode == pdfium.FPDF_TEXTRENDERMODE_FILL
    if not (is_filled and pdfium.FPDFText_GetFillColor(text_page, index, *channels)):
        return "other"
    if opacity.value == 0:
        return "none"
    return "white" if all(channel.value == 255 for channel in colour) else "other"
