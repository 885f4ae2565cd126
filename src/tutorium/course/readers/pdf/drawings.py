"""What a page holds besides its running text: pictures, embedded drawings, rules and dots."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pypdfium2.raw as pdfium

_MOST_OBJECTS = 20_000  # a dense plot has far more, and nothing to find among them
_DEEPEST_FORM = 5
_LARGEST_FIGURE = 0.6  # of the page; a larger form is the page itself, wrapped


@dataclass
class Drawings:
    """`figure_text` holds addresses of text objects; `rules` and `dots`, their ends by height."""

    has_picture: bool = False
    figure_text: set[int] = field(default_factory=set)
    rules: dict[int, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))
    dots: dict[int, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))


def address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def drawings(page: Any) -> Drawings:
    found = Drawings()
    page_area = page.get_width() * page.get_height()
    sides = [ctypes.c_float() for _ in range(4)]
    for index in range(min(pdfium.FPDFPage_CountObjects(page.raw), _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, index)
        kind = pdfium.FPDFPageObj_GetType(drawn)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        pdfium.FPDFPageObj_GetBounds(drawn, *sides)
        left, bottom, right, top = (side.value for side in sides)
        found.has_picture |= kind == pdfium.FPDF_PAGEOBJ_IMAGE
        if kind == pdfium.FPDF_PAGEOBJ_PATH and 2 < right - left < 7:
            height = round(-(top + bottom) / 2)
            if top - bottom < 1:
                found.rules[height].append((left, right))
            elif abs((top - bottom) - (right - left)) < 0.5:
                found.dots[height].append((left, right))
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            is_figure = (right - left) * (top - bottom) < _LARGEST_FIGURE * page_area
            for inner_kind, inner in islice(_inside(drawn, depth=1), _MOST_OBJECTS):
                found.has_picture |= inner_kind == pdfium.FPDF_PAGEOBJ_IMAGE
                if is_figure and inner_kind == pdfium.FPDF_PAGEOBJ_TEXT:
                    found.figure_text.add(address(inner))
    return found


def _inside(form: Any, depth: int) -> Iterator[tuple[int, Any]]:
    for index in range(pdfium.FPDFFormObj_CountObjects(form)):
        inner = pdfium.FPDFFormObj_GetObject(form, index)
        kind = pdfium.FPDFPageObj_GetType(inner)
        yield kind, inner
        if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            yield from _inside(inner, depth + 1)
