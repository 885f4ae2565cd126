"""What a page holds besides its running text: pictures, embedded drawings, rules and dots."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_MOST_OBJECTS = 20_000  # a dense plot has far more, and nothing to find among them
_MOST_GROUNDS = 500
_DEEPEST_FORM = 5
_LARGEST_FIGURE = 0.6  # of the page; a larger form is the page itself, wrapped
_THICKEST_STROKE = 7


class Box(NamedTuple):
    """In the page's own coordinates, which grow upwards."""

    left: float
    low: float
    right: float
    high: float


@dataclass
class Drawings:
    """`figure_text` holds addresses of text objects, and `strokes` the thin or small shapes.

    `grounds` is what white text could show against, or None if there is too much to tell.
    """

    has_picture: bool = False
    figure_text: set[int] = field(default_factory=set)
    strokes: list[Box] = field(default_factory=list)
    grounds: list[Box] | None = None


def address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def drawings(page: Any) -> Drawings:
    found = Drawings(strokes=list(_strike_outs(page)))
    page_area = page.get_width() * page.get_height()
    count = pdfium.FPDFPage_CountObjects(page.raw)
    grounds = []
    for index in range(min(count, _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        outer = _bounds(drawn)
        is_figure = (outer.right - outer.left) * (
            outer.high - outer.low
        ) < _LARGEST_FIGURE * page_area
        for kind, inner, matrix in islice(_leaves(drawn, pypdfium2.PdfMatrix()), _MOST_OBJECTS):
            found.has_picture |= kind == pdfium.FPDF_PAGEOBJ_IMAGE
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                found.figure_text.update([address(inner)] * is_figure)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH and (inner is drawn or not is_figure):
                box = Box(*matrix.on_rect(*_bounds(inner)))
                if min(box.right - box.left, box.high - box.low) < _THICKEST_STROKE:
                    found.strokes.append(box)
        grounds.append(outer)
    if count <= _MOST_OBJECTS and len(grounds) <= _MOST_GROUNDS:
        found.grounds = grounds
    del found.strokes[_MOST_OBJECTS:]
    return found


def _bounds(drawn: Any) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(drawn, *sides)
    return Box(*(side.value for side in sides))


def _leaves(drawn: Any, matrix: Any, depth: int = 0) -> Iterator[tuple[int, Any, Any]]:
    """An object, or those inside a form, each with its kind and its way onto the page."""
    kind = pdfium.FPDFPageObj_GetType(drawn)
    if kind != pdfium.FPDF_PAGEOBJ_FORM:
        yield kind, drawn, matrix
    elif depth < _DEEPEST_FORM:
        own = pdfium.FS_MATRIX()
        pdfium.FPDFPageObj_GetMatrix(drawn, own)
        matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix)
        for index in range(pdfium.FPDFFormObj_CountObjects(drawn)):
            yield from _leaves(pdfium.FPDFFormObj_GetObject(drawn, index), matrix, depth + 1)


def _strike_outs(page: Any) -> Iterator[Box]:
    """A reviewer's strike-out, as the line through the middle of each stretch that it marks."""
    quad = pdfium.FS_QUADPOINTSF()
    for index in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MOST_OBJECTS)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for stretch in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, stretch, quad)
                across = (quad.x1, quad.x2, quad.x3, quad.x4)
                middle = (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
                yield Box(min(across), middle, max(across), middle)
        pdfium.FPDFPage_CloseAnnot(annotation)
