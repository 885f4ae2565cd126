"""Running headers and reading order, from where lines stand."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers.pdf.lines import PageLine, PdfPage

_MARGIN_SHARE = 0.18
_MOST_MARGIN_ROWS = 3
_PAGE_NUMBER = re.compile(
    r"[-–\s]*(?:page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of) ?\d+)?[-–\s]*", re.I
)
_LEAST_COLUMN_WORDS = 4
_MOST_GUTTERS_TRIED = 8
_MOST_RUNS_SORTED = 100


def body_size(pages: list[PdfPage]) -> float:
    """The size in which most of the running text is set."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            is_running_text = not line.monospaced and line.text.count(" ") >= 4
            sizes[line.size] += len(line.text) * (100 if is_running_text else 1)
    return sizes.most_common(1)[0][0] if sizes else 0.0


def drop_running_lines(pages: list[PdfPage], document: Document) -> None:
    """Drop page numbers, and margin rows that repeat on nearby pages.

    A header that names the section changes often, so all lines go at a height where most repeat.
    """
    largest = 1.1 * body_size(pages)
    for _ in range(2):  # a footer may have two separate rows
        by_height: dict[int, list[tuple[PdfPage, PageLine]]] = defaultdict(list)
        seen: dict[str, set[int]] = defaultdict(set)
        for page in pages:
            for line in _margin_lines(page):
                if line.size <= largest or not document.is_slides:
                    by_height[round((line.y - page.top) / 3)].append((page, line))
                    seen[_pattern(line)].add(page.number)
        dropped = set()
        for row in by_height.values():
            repeated = [
                (page, line)
                for page, line in row
                if any(page.number + step in seen[_pattern(line)] for step in (-2, -1, 1, 2))
                or _PAGE_NUMBER.fullmatch(line.text)
            ]
            pages_with = len({page.number for page, _ in repeated})
            is_common = pages_with >= max(2, len({page.number for page, _ in row}) / 2)
            if is_common and pages_with >= min(len(pages) / 4, 8):
                dropped |= {id(line) for _, line in row if line.size <= largest}
                dropped |= {id(line) for _, line in repeated if _is_constant(line, seen, pages)}
            dropped |= {id(line) for page, line in row if _is_page_number(line, page)}
        for page in pages:
            if running := [line.text for line in page.lines if id(line) in dropped]:
                document.leave_out(Reason.RUNNING, " ".join(running), page.number)
                page.lines = [line for line in page.lines if id(line) not in dropped]


def _is_page_number(line: PageLine, page: PdfPage) -> bool:
    if line.monospaced or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    return not any(other is not line and abs(other.y - line.y) < 2 for other in page.lines)


def _is_constant(line: PageLine, seen: dict[str, set[int]], pages: list[PdfPage]) -> bool:
    """Large type is a header only if it is the same all through, unlike "Lesson 3"."""
    return not re.search(r"\d", line.text) and 2 * len(seen[_pattern(line)]) > len(pages)


def _pattern(line: PageLine) -> str:
    return re.sub(r"\d+", "#", line.text)


def _margin_lines(page: PdfPage) -> Iterator[PageLine]:
    """The rows at the top and the bottom that a gap sets off, or else the outermost one."""
    for sign, edge in ((1, page.top), (-1, page.top + page.height)):
        lines = sorted(page.lines, key=lambda line: sign * line.y)
        rows, count = 1, 0
        for index, line in enumerate(lines):
            if abs(line.y - edge) > _MARGIN_SHARE * page.height or rows > _MOST_MARGIN_ROWS:
                break
            gap = abs(lines[index + 1].y - line.y) if index + 1 < len(lines) else page.height
            if gap > 1.7 * line.size:
                count = index + 1
                break
            count += rows == 1 and not line.monospaced
            rows += gap > 0.6 * line.size
        yield from lines[:count]


def in_reading_order(lines: list[PageLine]) -> list[PageLine]:
    """Columns one after another, between the lines that span them."""
    gutter = _gutter(lines)
    if gutter is None:
        return _joined_cells(_top_down(lines))
    spanning = _spanning_rows(lines, gutter)
    parts: dict[tuple[int, int], list[PageLine]] = defaultdict(list)
    for line in lines:
        band = bisect_left(spanning, line.y - 1)
        is_spanning = band < len(spanning) and abs(spanning[band] - line.y) <= 1
        parts[band, 2 if is_spanning else int(line.left >= gutter)].append(line)
    return [
        line
        for (_, side), part in sorted(parts.items())
        for line in (_joined_cells(part) if side == 2 else in_reading_order(part))
    ]


def _spanning_rows(lines: list[PageLine], gutter: float) -> list[float]:
    """The heights of lines that cross the gutter, and of a wide table's rows."""
    rows: dict[int, list[PageLine]] = defaultdict(list)
    for line in lines:
        rows[round(line.y)].append(line)
    heights = {line.y for line in lines if line.left < gutter < line.right - line.size}
    for cells in rows.values():
        is_wide = len({cell.left >= gutter for cell in cells}) == 2
        if is_wide and len(cells) > 3 and all(cell.text.count(" ") < 4 for cell in cells):
            heights.add(cells[0].y)
    return sorted(heights)


def _gutter(lines: list[PageLine]) -> float | None:
    """The left edge of a column of running text that has another beside it."""
    running = [
        line
        for line in lines
        if line.text.count(" ") >= _LEAST_COLUMN_WORDS - 1 and not line.monospaced
    ]
    edges = Counter(round(line.left) for line in running)
    best, most = None, 2
    for edge, _ in edges.most_common(_MOST_GUTTERS_TRIED):
        gutter = edge - 2.0
        left = {round(line.y / 8) for line in running if line.right <= gutter}
        beside = sum(
            line.left >= gutter and not left.isdisjoint(range(row - 1, row + 2))
            for line in running
            for row in [round(line.y / 8)]
        )
        if beside > most:
            best, most = gutter, beside
    return best


def _top_down(lines: list[PageLine]) -> list[PageLine]:
    """The order of drawing, except that a run of lines comes before one that lies under it."""
    runs: list[list[PageLine]] = []
    for line in lines:
        if not runs or not -1.6 * line.size < line.y - runs[-1][-1].y < 3 * line.size:
            runs.append([])
        runs[-1].append(line)
    if len(runs) > _MOST_RUNS_SORTED:
        return lines
    ordered: list[tuple[float, float, list[PageLine]]] = []
    for run in runs:
        left, right = min(line.left for line in run), max(line.right for line in run)
        under = (
            index
            for index, (other_left, other_right, other) in enumerate(ordered)
            if other[0].y > run[-1].y and other_left < right and left < other_right
        )
        ordered.insert(next(under, len(ordered)), (left, right, run))
    return [line for _, _, run in ordered for line in run]


def _joined_cells(lines: list[PageLine]) -> list[PageLine]:
    """Pieces of one row become one line. Those far apart are the cells of a table."""
    rows: list[list[PageLine]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        if (
            last
            and abs(line.y - last.y) < 0.3 * line.size
            and line.left >= last.right
            and 0.85 < line.size / last.size < 1.18
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [row[0] if len(row) == 1 else _joined(row) for row in rows]


def _joined(cells: list[PageLine]) -> PageLine:
    if re.fullmatch(r"\(\d+(?:\.\d+)?[a-z]?\)", cells[-1].text):  # the number of an equation
        cells = cells[:-1]
    is_math = any(cell.math for cell in cells)
    is_spaced = any(after.left - cell.right > 2.5 * cell.size for cell, after in pairwise(cells))
    is_table = is_spaced and not is_math and not prose.split_marker(f"{cells[0].text} x")[0]
    joint = " | " if is_table else " "
    return replace(
        max(cells, key=lambda cell: len(cell.text)),
        text=joint.join(cell.text for cell in cells),
        marked=joint.join(cell.marked for cell in cells),
        left=cells[0].left,
        right=cells[-1].right,
        math=is_math,
        cells=tuple(cells) if is_table else (),
    )
