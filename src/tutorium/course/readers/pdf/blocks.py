"""Lines in reading order become headings, paragraphs, lists, code and formulas."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tutorium.course import prose
from tutorium.course.cleaning import is_caption, unnumbered
from tutorium.course.document import Block, Document, Kind, Reason, list_item, table
from tutorium.course.readers.pdf.layout import body_size
from tutorium.course.readers.pdf.lines import Line, Page
from tutorium.course.slides import is_label

_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? +[A-Z]")
_RELATION = re.compile(r"[=≈≡≤≥∝<>→⇌]")
_CITATION = re.compile(r"(?<=[\w)”.*]) \[[1-9]\d{0,2}(?:(?:, ?|[–-])[1-9]\d{0,2})*\]")
_TAKES_BRACKETS = re.compile(
    r"\b(?:in|on|of|to|is|and|see|interval|range|list|vector|array)$", re.I
)
_MOST_HEADING_WORDS = 18
_NEARBY_LINES = 5
_SMALL = 0.88  # of the body's size
_LARGE = 1.12


@dataclass(slots=True)
class _Group:
    """Lines that belong together. It `is_open` if its last line reaches the margin."""

    lines: list[Line]
    is_open: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def build(pages: list[Page], outline: set[str], document: Document) -> list[Block]:
    builder = _Builder(pages, outline, document)
    for page in pages:
        builder.add(page)
    blocks = builder.finish()
    if sum(bool(re.match(r"\[\d+\] ", block.text)) for block in blocks) > 2:
        blocks = [_without_citations(b) if b.is_running_text else b for b in blocks]
    return blocks


def _without_citations(block: Block) -> Block:
    def replacement(found: re.Match[str]) -> str:
        before = block.text[max(0, found.start() - 10) : found.start()]
        return found[0] if _TAKES_BRACKETS.search(before) else ""

    return replace(block, text=_CITATION.sub(replacement, block.text))


def _key(heading: str) -> str:
    return "".join(filter(str.isalpha, unnumbered(heading).lower()))


def _leading(pages: list[Page], size: float) -> float:
    """The usual distance between the lines of a paragraph, as a multiple of their size."""
    steps = Counter(
        round((below.y - above.y) / size, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.size == below.size == size and below.text[0].islower()
        if 0.9 * size < below.y - above.y < 2.6 * size
    )
    return steps.most_common(1)[0][0] if steps else 1.2


class _Builder:
    def __init__(self, pages: list[Page], outline: set[str], document: Document) -> None:
        self._document = document
        self._outline = {_key(title) for title in outline} - {""}
        self._size = body_size(pages)
        self._leading = _leading(pages, self._size)
        lines = [line for page in pages for line in page.lines]
        self._unwrapper = prose.Unwrapper(line.text for line in lines)
        typed = " ".join(line.text for line in lines if line.monospaced)
        if len(typed) > 0.8 * sum(len(line.text) for line in lines) and prose.reads_as_prose(typed):
            for line in lines:  # a typescript, not a listing
                line.monospaced = False
        self._blocks: list[Block] = []
        self._asides: list[Block] = []  # footnotes wait for the end of the paragraph they interrupt
        self._tail: list[str] = []  # the last block's text, in pieces, while it may go on
        self._is_open = False
        self._last: Line | None = None

    def add(self, page: Page) -> None:
        groups = list(self._groups(page.lines))
        if self._document.is_slides:
            self._add_slide(groups, page.number)
            return
        for group in groups:
            self._add(group, page.number)

    def finish(self) -> list[Block]:
        self._close()
        sizes = sorted({b.level for b in self._blocks if b.kind is Kind.HEADING}, reverse=True)
        levels = {size: level for level, size in enumerate(sizes, start=1)}
        return [
            replace(b, level=levels[b.level]) if b.kind is Kind.HEADING else b for b in self._blocks
        ]

    def _groups(self, lines: list[Line]) -> Iterator[_Group]:
        group = _Group([])
        for index, line in enumerate(lines):
            group.lines.append(line)
            nearby = lines[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
            column = [n for n in nearby if abs(n.left - line.left) < 4 * line.size]
            margin = max((n.right for n in column if not n.monospaced), default=line.right)
            following = lines[index + 1] if index + 1 < len(lines) else None
            room = (margin - line.right) / line.size
            if following is None or not self._continues(group.lines, following, room):
                group.is_open = room < 1 and len(line.text) > 25
                yield group
                group = _Group([])

    def _continues(self, lines: list[Line], line: Line, room: float) -> bool:
        """`room` is what the last line leaves free, in multiples of its size."""
        first, last = lines[0], lines[-1]
        step = (line.y - last.y) / last.size
        indent = (line.left - last.left) / last.size
        is_finished = prose.ends_sentence(last.text) or last.text.endswith(":")
        if last.monospaced and first.monospaced:
            return line.monospaced and 0 < step < 5
        if _is_formula(last) and _is_formula(line) and _is_formula(first):
            return abs(step) < 2.5
        if not 0.5 < step < 1.22 * max(self._leading, 1.2) or abs(line.size / last.size - 1) > 0.08:
            return False
        if line.left > last.right or line.right < last.left or " | " in last.text + line.text:
            return " | " in last.text and " | " in line.text
        if last.text.endswith("-") and line.text[0].islower():
            return True
        next_word_fits = room > 0.55 * len(line.text.partition(" ")[0]) + 1
        if line.monospaced or _is_formula(line) or _is_formula(last):
            return not next_word_fits and abs(indent) < 2 and not last.text.endswith(":")
        if marker := prose.split_marker(line.text)[0]:
            is_ambiguous = marker != "-" or line.text[0] in "-–—+"
            in_list = prose.split_marker(first.text)[0] and abs(line.left - first.left) < line.size
            return is_ambiguous and not (is_finished or next_word_fits or in_list or indent > 0.5)
        if re.match(r"\[\d+\] [A-Z]", line.text) and (is_finished or indent < -0.5):
            return False
        if (
            last.bold != line.bold
            and (next_word_fits or is_finished or len(lines) == 1 and line.text[0].isupper())
        ) or self._is_listed(lines):
            return False
        if last.size > _LARGE * self._size or (line.text[0].islower() and not is_finished):
            return True
        hangs = len(lines) == 1 and (prose.split_marker(first.text)[0] or not is_finished)
        is_indented = indent > 0.6 and not hangs
        is_outdented = indent < -0.6 and len(lines) > 1
        return not (next_word_fits or is_indented or is_outdented)

    def _is_listed(self, lines: list[Line]) -> bool:
        """Whether the lines are a heading that the PDF's outline names."""
        if len(lines) > 3 or lines[-1].text.endswith((".", ",", ":")) or lines[0].text[0].islower():
            return False
        return _key(" ".join(line.text for line in lines)) in self._outline

    def _add(self, group: _Group, page: int) -> None:
        first, text = group.lines[0], group.text
        is_small = first.size < _SMALL * self._size
        is_body = not is_small and first.size < _LARGE * self._size
        if first.monospaced:
            self._start(Block(Kind.CODE, _listing(group.lines), page))
        elif self._is_heading(group):
            depth = text.partition(" ")[0].rstrip(".").count(".") if text[0].isdigit() else 0
            rank = round(first.size) * 100 + 10 * first.bold - depth
            self._start(Block(Kind.HEADING, self._joined(group, marked=False), page, rank))
        elif is_caption(text) and not self._goes_on(group):
            self._document.leave_out(Reason.FIGURE, text, page)
        elif all(" | " in line.text for line in group.lines) and len(group.lines) > 1:
            for block in table([line.text.split(" | ") for line in group.lines], page):
                self._start(block)
        elif all(map(_is_formula, group.lines)) and not is_small and not self._goes_on(group):
            self._add_formula(group, page)
        elif is_body and self._goes_on(group):
            self._tail.append(self._joined(group))
            self._is_open, self._last = group.is_open, group.lines[-1]
        elif self._is_debris(text, is_body=is_body):
            self._document.leave_out(Reason.FIGURE, text, page)
        elif is_small and self._tail and self._last and self._last.size > first.size:
            self._asides.append(self._text_block(group, page))
        else:
            self._start(self._text_block(group, page))
            self._tail = [self._blocks[-1].text]
            self._is_open, self._last = group.is_open, group.lines[-1]

    def _is_debris(self, text: str, *, is_body: bool) -> bool:
        words = [word for word in prose.plain_words(text) if len(word) > 1]
        if prose.split_marker(text)[0] and words or re.match(r"\[\d+\] ", text):
            return False
        if is_body:
            return len(words) < 0.3 * len(text.split()) and not _RELATION.search(text)
        return len(words) < 8 and not (len(words) > 2 and prose.ends_sentence(text))

    def _goes_on(self, group: _Group) -> bool:
        """Whether the group continues a paragraph that a column, a page or a figure broke."""
        first = group.lines[0]
        if not self._tail or self._last is None or abs(first.size / self._last.size - 1) > 0.08:
            return False
        if prose.split_marker(first.text)[0] or re.match(r"\[\d+\] [A-Z]", first.text):
            return False
        is_finished = prose.ends_sentence(self._last.text) or self._last.text.endswith(":")
        is_next_line = 0 < first.y - self._last.y < 4 * first.size
        if first.text[0].islower() and not _is_formula(first):
            return not is_finished or (self._is_open and not is_next_line)
        return self._is_open and not is_finished and not is_next_line and len(group.text) > 20

    def _is_heading(self, group: _Group) -> bool:
        first, text = group.lines[0], group.text
        if len(text.split()) > _MOST_HEADING_WORDS or not re.search(r"[^\W\d_]{2}|\d [A-Z]", text):
            return False
        if (
            first.size < _SMALL * self._size
            or _RELATION.search(text)
            or " | " in text
            or is_caption(text)
        ):
            return False
        if first.size > _LARGE * self._size or self._is_listed(group.lines):
            return not text.endswith((",", ";")) and not (
                text.endswith(".") and prose.reads_as_prose(text)
            )
        if text.endswith((".", ",", ";", ":")) or prose.split_marker(text)[0] == "-":
            return False
        return all(line.bold for line in group.lines) or bool(_SECTION_NUMBER.match(text))

    def _add_formula(self, group: _Group, page: int) -> None:
        """A formula on one line reads as text. Sums, matrices and stacks would be scrambled."""
        if len(group.lines) == 1 and _RELATION.search(group.text):
            self._start(Block(Kind.FORMULA, group.text, page))
        elif _RELATION.search(group.text):
            self._document.leave_out(Reason.FORMULA, group.text, page)
            if not self._blocks or self._blocks[-1].text != "[formula]":
                self._start(Block(Kind.FORMULA, "[formula]", page))
        else:
            self._document.leave_out(Reason.FIGURE, group.text, page)

    def _add_slide(self, groups: list[_Group], page: int) -> None:
        texts = [g for g in groups if not g.lines[0].monospaced and re.search(r"\w\w", g.text)]
        title = max(texts, key=lambda group: (group.lines[0].size, -group.lines[0].y), default=None)
        if title is not None:
            size = title.lines[0].size
            stands_out = size > 1.05 * self._size or title.lines[0].bold or len(texts) == 1
            is_alone = sum(group.lines[0].size == size for group in texts) <= 2
            if stands_out and is_alone and len(title.text.split()) <= _MOST_HEADING_WORDS:
                self._start(Block(Kind.HEADING, self._joined(title, marked=False), page, 1))
                groups = [group for group in groups if group is not title]
        anchors = [
            g.lines[0]
            for g in groups
            if prose.split_marker(g.text)[0] or prose.reads_as_prose(g.text)
        ]
        edges = sorted({round(line.left / self._size) for line in anchors})
        for group in groups:
            first, text = group.lines[0], group.text
            is_aligned = any(
                -1 < (first.left - a.left) / a.size < 4
                and abs(first.y - a.y) < 9 * a.size
                and first.size > 0.75 * a.size
                for a in anchors[:50]
            )
            is_small = first.size < 0.5 * self._size and not prose.reads_as_prose(text)
            if first.monospaced and not is_small and prose.reads_as_code(_listing(group.lines)):
                self._start(Block(Kind.CODE, _listing(group.lines), page))
            elif (
                len(group.lines) > 1
                and all(" | " in line.text for line in group.lines)
                and not is_small
            ):
                self._blocks += table([line.text.split(" | ") for line in group.lines], page)
            elif is_small or (
                not is_aligned and is_label("\n".join(line.text for line in group.lines))
            ):
                self._document.leave_out(Reason.FIGURE, text, page)
            elif first.monospaced:
                self._start(Block(Kind.CODE, _listing(group.lines), page))
            else:
                marker, rest = prose.split_marker(self._joined(group))
                depth = min(sum(edge < round(first.left / self._size) for edge in edges), 1)
                if marker or (is_aligned and len(anchors) > 1):
                    self._start(
                        list_item(
                            rest,
                            depth * (first.left - min(a.left for a in anchors) < 4 * self._size),
                            marker or "-",
                            page,
                        )
                    )
                else:
                    self._start(Block(Kind.PARAGRAPH, rest, page))

    def _joined(self, group: _Group, *, marked: bool = True) -> str:
        lines = [line.marked if marked else line.text for line in group.lines]
        return re.sub(r"(?<=\w)(\*\*?) \1(?=\w)", " ", self._unwrapper.join(lines))

    def _text_block(self, group: _Group, page: int) -> Block:
        marker, text = prose.split_marker(self._joined(group))
        return list_item(text, 0, marker, page) if marker else Block(Kind.PARAGRAPH, text, page)

    def _start(self, block: Block) -> None:
        self._close()
        self._blocks.append(block)

    def _close(self) -> None:
        if len(self._tail) > 1:
            self._blocks[-1] = replace(self._blocks[-1], text=self._unwrapper.join(self._tail))
        self._blocks += self._asides
        self._tail, self._asides = [], []


def _is_formula(line: Line) -> bool:
    if line.monospaced or not (line.math or _RELATION.search(line.text) or len(line.text) < 4):
        return False
    words = re.findall(r"(?<![\w^])[A-Za-z][a-z]{2,}(?![\w(\[^])", line.text)
    return (
        sum(map(len, words)) < 0.3 * len(line.text.replace(" ", ""))
        and len(words) < 4
        and not (prose.split_marker(line.text)[0] and line.text[0] not in "-–+∗·")
    )


def _listing(lines: list[Line]) -> str:
    left = min(line.left for line in lines)
    longest = max(lines, key=lambda line: len(line.text))
    pitch = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.size)
    rows = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        blank = "\n" if line.y - above.y > 1.7 * line.size else ""
        rows.append(blank + " " * round((line.left - left) / pitch) + line.text)
    return "\n".join(rows)
