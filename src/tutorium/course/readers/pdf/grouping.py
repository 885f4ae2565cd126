"""Which lines belong together, judged by spacing, indents, type and punctuation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tutorium.course import prose
from tutorium.course.cleaning.signs import unnumbered
from tutorium.course.readers.pdf.layout import body_size
from tutorium.course.readers.pdf.lines import PageLine, PdfPage
from tutorium.course.unwrapping import Unwrapper

RELATION = re.compile(r"[=≈≡≤≥∝<>→⇌]")
CITED_ENTRY = re.compile(r"\[\d+\] \**[A-Z]")
MOST_HEADING_WORDS = 18
SMALL = 0.88  # of the body's size
LARGE = 1.12

_NEARBY_LINES = 5
_MOST_COLUMNS = 30
_WORD_IN_FORMULA = re.compile(r"(?<![\w^])[A-Za-z][a-z]{2,}(?![\w(\[^])")


@dataclass(slots=True)
class Group:
    """Lines that belong together. It `is_open` if its last line reaches the margin."""

    lines: list[PageLine]
    is_open: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def first(self) -> PageLine:
        return self.lines[0]

    @property
    def is_table(self) -> bool:
        return len(self.lines) > 1 and all(line.cells for line in self.lines)

    def cells(self) -> list[list[str]]:
        """A table's rows. Each cell goes under the nearest one of the fullest row."""
        columns = max((line.cells for line in self.lines), key=len)[:_MOST_COLUMNS]
        rows = []
        for line in self.lines:
            row = [""] * len(columns)
            for cell in line.cells:
                apart = [max(c.left - cell.right, cell.left - c.right) for c in columns]
                index = apart.index(min(apart))
                row[index] = f"{row[index]} {cell.text}".strip()
            rows.append(row)
        return rows

    def listing(self) -> str:
        """The lines as code, with their indents and blank lines."""
        left = min(line.left for line in self.lines)
        longest = max(self.lines, key=lambda line: len(line.text))
        pitch = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.size)
        rows = []
        for above, line in pairwise([self.first, *self.lines]):
            blank = "\n" if line.y - above.y > 1.7 * line.size else ""
            rows.append(blank + " " * min(round((line.left - left) / pitch), 80) + line.text)
        return "\n".join(rows)


class Typesetting:
    """What holds for the whole file: the body's size and spacing, its spelling and its outline."""

    def __init__(self, pages: list[PdfPage], outline: set[str], *, is_slides: bool) -> None:
        lines = [line for page in pages for line in page.lines]
        typed = " ".join(line.text for line in lines if line.monospaced)
        if len(typed) > 0.8 * sum(len(line.text) for line in lines) and prose.reads_as_prose(typed):
            for line in lines:  # a typescript, not a listing
                line.monospaced = False
        self.size = body_size(pages)
        # With one type throughout, only their wording sets headings apart.
        self.is_uniform = not any(line.bold or line.size > LARGE * self.size for line in lines)
        self.unwrapper = Unwrapper(line.text for line in lines)
        self._leading = _leading(pages, self.size)
        self._outline = {_key(title) for title in outline} - {""}
        self._is_slides = is_slides

    def joined(self, group: Group, *, marked: bool = True) -> str:
        text = self.unwrapper.join([line.marked if marked else line.text for line in group.lines])
        return re.sub(r"(?<=\w)(\*\*?) \1(?=\w)", " ", text)

    def is_in_outline(self, lines: list[PageLine]) -> bool:
        text = " ".join(line.text for line in lines[:4])
        if text.endswith((".", ",", ":")) or text[0].islower() or prose.split_marker(text)[0]:
            return False
        return _key(text) in self._outline

    def groups(self, lines: list[PageLine]) -> Iterator[Group]:
        group = Group([])
        for index, line in enumerate(lines):
            group.lines.append(line)
            nearby = lines[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
            column = [n for n in nearby if abs(n.left - line.left) < 4 * line.size]
            margin = max((n.right for n in column if not n.monospaced), default=line.right)
            room = (margin - line.right) / line.size
            if index + 1 == len(lines) or not self._continues(group.lines, lines[index + 1], room):
                group.is_open = room < 3 and len(line.text) > 25
                yield group
                group = Group([])

    def _continues(self, lines: list[PageLine], line: PageLine, room: float) -> bool:
        """`room` is what the last line leaves free. Distances are multiples of the type's size."""
        first, last = lines[0], lines[-1]
        step = (line.y - last.y) / last.size
        if first.monospaced:
            return line.monospaced and 0 < step < 5
        if is_formula(first) and is_formula(last) and is_formula(line):
            return abs(step) < 2.5
        if last.cells or line.cells:
            return bool(last.cells and line.cells) and 0 < step < 3
        is_next_line = 0.5 < step < 1.22 * max(self._leading, 1.2)
        is_below = line.left <= last.right and last.left <= line.right + 2 * last.size
        if not (is_next_line and is_below and is_same_size(last, line)):
            return False
        if last.text.endswith("-") and line.text[0].islower():
            return True
        if "://" in last.text and last.text.endswith("/") and re.match(r"\S+[)./]", line.text):
            return True
        return self._reads_on(lines, line, room > 0.55 * len(line.text.partition(" ")[0]) + 1)

    def _reads_on(self, lines: list[PageLine], line: PageLine, next_word_fits: bool) -> bool:
        first, last = lines[0], lines[-1]
        indent = (line.left - last.left) / last.size
        is_finished = ends_paragraph(last)
        is_item = prose.split_marker(first.text)[0] is not None
        if line.monospaced or is_formula(line) or is_formula(last):
            return not next_word_fits and abs(indent) < 2 and not last.text.endswith(":")
        if marker := prose.split_marker(line.text)[0]:
            could_be_text = marker != "-" or line.text[0] in "-–—+"
            in_list = is_item and abs(line.left - first.left) < line.size
            return could_be_text and not (is_finished or next_word_fits or in_list or indent > 0.5)
        if CITED_ENTRY.match(line.text) and (is_finished or indent < -0.5):
            return False
        starts_afresh = line.text[0].isupper()
        ends_heading = len(lines) == 1 and starts_afresh
        if last.bold != line.bold and (next_word_fits or is_finished or ends_heading):
            return False
        if self.is_in_outline(lines):
            return False
        if last.size > LARGE * self.size or (line.text[0].islower() and not is_finished):
            return True
        if self._is_slides and starts_afresh and not is_item and not prose.breaks_off(last.text):
            return False  # bullets that are drawn, not typed
        hangs = len(lines) == 1 and (is_item or not is_finished)
        is_indented = indent > 0.6 and not hangs
        is_outdented = indent < -0.6 and len(lines) > 1 and (is_finished or is_item)
        return not (next_word_fits or is_indented or is_outdented)


def is_same_size(one: PageLine, other: PageLine) -> bool:
    return abs(one.size / other.size - 1) <= 0.08


def ends_paragraph(line: PageLine) -> bool:
    return prose.ends_sentence(line.text) or line.text.endswith(":")


def is_formula(line: PageLine) -> bool:
    if line.monospaced or not (line.math or RELATION.search(line.text) or len(line.text) < 4):
        return False
    if prose.split_marker(line.text)[0] and line.text[0] not in "-–+∗·":
        return False
    words = _WORD_IN_FORMULA.findall(line.text)
    return len(words) < 4 and sum(map(len, words)) < 0.3 * len(line.text.replace(" ", ""))


def _key(heading: str) -> str:
    return "".join(filter(str.isalpha, unnumbered(heading).lower()))


def _leading(pages: list[PdfPage], size: float) -> float:
    """The usual distance between the lines of a paragraph, as a multiple of their size."""
    steps = Counter(
        round((below.y - above.y) / size, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.size == below.size == size and below.text[0].islower()
        if 0.9 * size < below.y - above.y < 2.6 * size
    )
    return steps.most_common(1)[0][0] if steps else 1.2
