"""A page's words as lines, each with its place, size and style."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers.pdf import unseen
from tutorium.course.readers.pdf.drawings import Box, Drawings, drawings
from tutorium.course.readers.pdf.spans import Span, is_parallel, read_spans
from tutorium.course.readers.pdf.spelling import code_text, styled_text, with_fractions

_MOST_MARKS_A_LINE = 100
_MOST_DIRECTIONS = 6

# Distances, as multiples of the type's size.
_CELL_GAP = 1.4
_SAME_LINE = 0.8

_Marks = dict[int, list[tuple[float, float]]]  # the two ends of each, by height


@dataclass(slots=True)
class PageLine:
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
    cells: tuple["PageLine", ...] = ()  # of a table's row


@dataclass(slots=True)
class PdfPage:
    number: int
    width: float
    height: float
    top: float
    lines: list[PageLine]
    has_picture: bool


def read_page(pdf: Any, number: int, document: Document) -> list[PdfPage]:
    """The page once for each direction in which text runs, the one with the most text first."""
    with closing(pdf[number - 1]) as page:
        drawn = drawings(page)
        page.set_rotation(0)
        with closing(page.get_textpage()) as text_page:
            spans = list(read_spans(text_page.raw, drawn.figure_text, 0))
            pages: list[PdfPage] = []
            while not pages or (spans and len(pages) < _MOST_DIRECTIONS):
                letters: Counter[float] = Counter()
                for span in spans:
                    letters[span.style.angle] += len(span.text)
                angle = max(letters, key=letters.__getitem__, default=0.0)
                along = [span for span in spans if is_parallel(span.style.angle, angle)]
                spans = [span for span in spans if not is_parallel(span.style.angle, angle)]
                view = _View(page, number, drawn, angle, document)
                pages.append(view.turned() if angle else view.of(along, text_page))
    if spans:
        document.leave_out(Reason.FIGURE, " ".join(span.text for span in spans), number)
    return pages


@dataclass(frozen=True)
class _View:
    """A page, held so that its text at `angle` is level."""

    page: Any
    number: int
    drawn: Drawings
    angle: float
    document: Document

    def turned(self) -> PdfPage:
        """PDFium sorts text as if it ran across the page, so the page is turned to make it so."""
        self.page.set_rotation(round(self.angle / 90) % 4 * 90)
        with closing(self.page.get_textpage()) as text_page:
            spans = read_spans(text_page.raw, self.drawn.figure_text, self.angle)
            return self.of([s for s in spans if is_parallel(s.style.angle, self.angle)], text_page)

    def of(self, spans: list[Span], text_page: Any) -> PdfPage:
        """Lines come in the order in which they are drawn, and end at wide gaps."""
        left, right, top, bottom = unseen.turned(Box(*self.page.get_bbox()), self.angle)
        shown, gone = [], []
        for span in unseen.without_copies(spans):
            is_on_page = top <= span.y <= bottom and span.style.size
            if is_on_page and not unseen.is_hidden(span, self.drawn, self.angle):
                shown.append(span)
            else:
                gone.append(span.text)
        gone += unseen.without_struck(shown, self.drawn.strokes, text_page.raw, self.angle)
        if gone:
            self.document.leave_out(Reason.STRUCK, " ".join(gone), self.number)
        rules, dots = self._marks()
        rows = ([span for span in row if span.text] for row in _rows(shown))
        rows = (_with_bullet(_with_underscores(row, rules), dots) for row in rows if row)
        lines = [line for line in map(_line, rows) if line.text]
        return PdfPage(self.number, right - left, bottom - top, top, lines, self.drawn.has_picture)

    def _marks(self) -> tuple[_Marks, _Marks]:
        """Short rules, and dots."""
        rules: _Marks = defaultdict(list)
        dots: _Marks = defaultdict(list)
        for stroke in self.drawn.strokes:
            left, right, top, bottom = unseen.turned(stroke, self.angle)
            is_rule, is_dot = bottom - top < 1, abs((bottom - top) - (right - left)) < 0.5
            if 2 < right - left < 7 and (is_rule or is_dot):
                (rules if is_rule else dots)[round((top + bottom) / 2)].append((left, right))
        return rules, dots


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
        if not row or span.style.size > 1.15 * size:
            base, size = span.y, span.style.size
        right = max(right, span.right) if row else span.right
        row.append(span)
    if row:
        yield row


def _with_underscores(row: list[Span], rules: _Marks) -> list[Span]:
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


def _with_bullet(row: list[Span], dots: _Marks) -> list[Span]:
    """A browser draws a bullet as a shape, a little above the baseline and left of the text."""
    first, size = row[0], row[0].style.size
    for height in range(round(first.y - 0.45 * size), round(first.y - 0.15 * size) + 1):
        for left, right in dots.get(height, [])[:_MOST_MARKS_A_LINE]:
            if right - left < 0.45 * size and 0.3 * size < first.left - right < 1.2 * size:
                return [Span("•", first.style, left, right, first.y, after_space=False), *row]
    return row


def _line(row: list[Span]) -> PageLine:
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
    return PageLine(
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
