"""A page's words as lines, each with its place, size and style."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from tutorium.course import prose
from tutorium.course.readers.pdf.drawings import drawings
from tutorium.course.readers.pdf.spans import Span, read_spans, upright
from tutorium.course.readers.pdf.spelling import code_text, styled_text, with_fractions

_MOST_MARKS_A_LINE = 100

# Distances, as multiples of the type's size.
_CELL_GAP = 1.4
_SAME_LINE = 0.8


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
        spans = list(read_spans(text_page.raw, drawn.figure_text))
        turns = Counter(span.style.turn for span in spans)
        turn = turns.most_common(1)[0][0] if spans else 0
        left, bottom, right, top = page.get_bbox()
        corners = [upright(x, y, turn) for x, y in ((left, bottom), (right, top))]
        (x0, x1), (y0, y1) = (sorted(axis) for axis in zip(*corners, strict=True))
        # Text that runs sideways is an axis label, a watermark or a stamp in the margin.
        spans = [s for s in spans if s.style.turn == turn and y0 <= s.y <= y1 and s.style.size]
        rows = (_with_underscores(row, drawn.rules) for row in _rows(spans))
        rows = (_with_bullet(row, drawn.dots) for row in rows)
        lines = [line for line in map(_line, rows) if line.text]

    return Page(number, x1 - x0, y1 - y0, y0, lines, drawn.has_picture)


def _rows(spans: list[Span]) -> Iterator[list[Span]]:
    row: list[Span] = []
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


def _with_underscores(row: list[Span], rules: dict[int, list[tuple[float, float]]]) -> list[Span]:
    """TeX draws an underscore as a short rule on the baseline."""
    reach = 2 * row[0].style.size
    underscores = [
        Span(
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


def _with_bullet(row: list[Span], dots: dict[int, list[tuple[float, float]]]) -> list[Span]:
    """A browser draws a bullet as a shape, a little above the baseline and left of the text."""
    first, size = row[0], row[0].style.size
    for height in range(round(first.y - 0.45 * size), round(first.y - 0.15 * size) + 1):
        for left, right in dots.get(height, [])[:_MOST_MARKS_A_LINE]:
            if right - left < 0.45 * size and 0.3 * size < first.left - right < 1.2 * size:
                return [Span("•", first.style, left, right, first.y, after_space=False), *row]
    return row


def _line(row: list[Span]) -> Line:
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
        text = marked = code_text(row)
    else:
        text, marked = styled_text(with_fractions(row, size, base), size, base)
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


def _share(row: list[Span], quality: str) -> float:
    having = sum(len(span.text) for span in row if getattr(span.style, quality))
    return having / sum(len(span.text) for span in row)
