"""Text that a page holds and does not assert: second copies, and what is hidden or struck out."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from tutorium.course.readers.pdf.drawings import Box, Drawings
from tutorium.course.readers.pdf.spans import Span, upright

_MOST_COMPARED = 200
# Distances, as multiples of the type's size.
_SHADOW = 0.2
_LOWEST_STRIKE, _HIGHEST_STRIKE = 0.15, 0.45
_OVERHANG = 0.7


def is_hidden(span: Span, drawn: Drawings, angle: float) -> bool:
    """Text without ink may transcribe a scan, or letters drawn as shapes. White needs a ground."""
    if span.style.ink == "none":
        return not drawn.has_picture and drawn.grounds is not None
    if span.style.ink == "white" and drawn.grounds is not None:
        # `upright` is its own inverse.
        x, y = upright((span.left + span.right) / 2, span.y - 0.3 * span.style.size, angle)
        return not any(
            box.left <= x <= box.right and box.low <= y <= box.high for box in drawn.grounds
        )
    return False


def without_copies(spans: list[Span]) -> list[Span]:
    """Text is drawn twice to look bold, to cast a shadow, or by OCR run on a page that had text."""
    rows: dict[int, list[Span]] = defaultdict(list)
    kept = set()
    for span in sorted(spans, key=lambda span: span.style.ink == "none"):
        height = round(span.y)
        reach = min(round(_SHADOW * span.style.size * (1 + (span.style.ink == "none"))), 20)
        nearby = (rows.get(at) for at in range(height - reach, height + reach + 1))
        if not any(_is_copy(span, row) for row in nearby if row):
            insort(rows[height], span, key=_left)
            kept.add(id(span))
    return [span for span in spans if id(span) in kept]


def _left(span: Span) -> float:
    return span.left


def _is_copy(span: Span, row: list[Span]) -> bool:
    start = max(bisect_left(row, span.left, key=_left) - 1, 0)
    under = row[start : min(bisect_left(row, span.right, key=_left), start + _MOST_COMPARED)]
    covered = sum(max(min(span.right, s.right) - max(span.left, s.left), 0) for s in under)
    if covered <= 0.55 * (span.right - span.left):
        return False
    return span.style.ink == "none" or span.text in "".join(other.text for other in under)


def without_struck(
    spans: list[Span], strokes: list[Box], text_page: Any, angle: float
) -> list[str]:
    """Take the letters that a line runs through out of `spans`, and return them.

    Such a line ends where text does, unlike a grid or the rule of a table.
    """
    ordered = sorted(spans, key=lambda span: span.y)
    heights = [span.y for span in ordered]
    largest = max((span.style.size for span in spans), default=0)
    struck = []
    for stroke in strokes:
        left, right, top, bottom = turned(stroke, angle)
        y = (top + bottom) / 2
        crossed = [
            span
            for span in ordered[bisect_left(heights, y) : bisect_left(heights, y + largest / 2)]
            if _LOWEST_STRIKE < (span.y - y) / span.style.size < _HIGHEST_STRIKE
            if span.text and span.left < right and left < span.right
            if bottom - top < 0.25 * span.style.size < right - left
        ]
        if not crossed or all(span.style.math for span in crossed):  # there, it is a bar
            continue
        size = crossed[0].style.size
        start, end = min(span.left for span in crossed), max(span.right for span in crossed)
        covered = sum(min(span.right, right) - max(span.left, left) for span in crossed)
        if max(start - left, right - end) > _OVERHANG * size or covered < 0.6 * (right - left):
            continue
        for span in crossed:
            letters = list(_letters(span, text_page, angle))
            struck.append("".join(letter for letter, x in letters if left <= x <= right))
            span.text = "".join(letter for letter, x in letters if not left <= x <= right)
            span.characters = [
                index
                for index, (_, x) in zip(span.characters, letters, strict=False)
                if not left <= x <= right
            ]
    return [text for text in struck if text]


def _letters(span: Span, text_page: Any, angle: float) -> Iterator[tuple[str, float]]:
    """Each with its middle. Where letters and glyphs do not pair off, the word counts as one."""
    if len(span.text) != len(span.characters):
        yield span.text, (span.left + span.right) / 2
        return
    box = pdfium.FS_RECTF()
    for letter, index in zip(span.text, span.characters, strict=True):
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        yield letter, upright((box.left + box.right) / 2, (box.top + box.bottom) / 2, angle)[0]


def turned(box: Box, angle: float) -> tuple[float, float, float, float]:
    """Its left, right, top and bottom for a reader of text at that angle."""
    corners = [upright(x, y, angle) for x in (box.left, box.right) for y in (box.low, box.high)]
    across, down = zip(*corners, strict=True)
    return min(across), max(across), min(down), max(down)
