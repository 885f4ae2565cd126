"""Groups of lines become headings, paragraphs, lists, code and formulas, across pages."""

import re
from dataclasses import dataclass, replace

from tutorium.course import prose
from tutorium.course.cleaning.signs import is_caption, is_contents_line, unnumbered
from tutorium.course.document import (
    FORMULA_MARK,
    Block,
    BlockKind,
    Document,
    Reason,
    list_item,
    table,
)
from tutorium.course.readers.pdf.grouping import (
    CITED_ENTRY,
    LARGE,
    MOST_HEADING_WORDS,
    RELATION,
    SMALL,
    Group,
    Typesetting,
    ends_paragraph,
    is_formula,
    is_same_size,
)
from tutorium.course.readers.pdf.lines import PageLine, PdfPage

_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? +[A-Z]")
_NUMBERS = r"\[[1-9]\d{0,2}(?:(?:, ?|[–-])[1-9]\d{0,2})*\]"
_CITATION = re.compile(
    rf"(?:(?<=[\w)”.*]) |(?<=[a-z]{{4}})){_NUMBERS}(?![`\[])| \((?:e\.g\.,?|see) {_NUMBERS}\)"
)
_TAKES_BRACKETS = re.compile(r"\b(?:in|on|of|to|is|and|see|interval|range|list|vector|array)$")
_IMPRINT = re.compile(r"https?:|@|\bdoi\b|\b(?:received|accepted|published|dated)\b", re.I)
_EMPTY_OUTPUT = re.compile(r"^`Out\[\d+\]:` ")  # a notebook's label for a picture
_MOST_PAGES_INTERRUPTING = 2
_LEAST_BOXED_WORDS = 20


@dataclass(slots=True)
class _Paragraph:
    """A block of running text that may go on after a column, a page, a figure or a footnote."""

    index: int
    pieces: list[str]
    last: PageLine
    page: int
    is_open: bool


def page_blocks(pages: list[PdfPage], setting: Typesetting, document: Document) -> list[Block]:
    builder = _Builder(setting, document)
    for page in pages:
        for group in setting.groups(page.lines):
            builder.add(group, page.number)
    blocks = builder.finish()
    if sum(bool(CITED_ENTRY.match(block.text)) for block in blocks) > 2:
        return [_without_citations(block) if block.is_running_text else block for block in blocks]
    return blocks


def _without_citations(block: Block) -> Block:
    def replacement(found: re.Match[str]) -> str:
        before = block.text[max(0, found.start() - 10) : found.start()]
        return found[0] if _TAKES_BRACKETS.search(before) else ""

    return replace(block, text=_CITATION.sub(replacement, block.text))


class _Builder:
    def __init__(self, setting: Typesetting, document: Document) -> None:
        self._setting = setting
        self._document = document
        self._blocks: list[Block] = []
        self._paragraphs: list[_Paragraph] = []
        self._current: _Paragraph | None = None  # with nothing after it but footnotes
        self._broken: _Paragraph | None = None  # stopped in mid-sentence by a table or a box
        self._note: _Paragraph | None = None  # a footnote that may go on under the next page

    def add(self, group: Group, page: int) -> None:
        first = group.first
        is_small = first.size < SMALL * self._setting.size
        if first.monospaced and not first.in_figure:
            self._start(Block(BlockKind.CODE, group.listing(), page))
        elif is_contents_line(group.text):
            self._start(Block(BlockKind.PARAGRAPH, group.text, page))
        elif self._is_in_figure(group):
            self._document.leave_out(Reason.FIGURE, group.text, page)
        elif self._is_heading(group):
            self._start(self._heading(group, page))
        elif group.is_table:
            self._add_table(group, page)
        elif all(map(is_formula, group.lines)) and (first.math or not is_small):
            self._add_formula(group, page)
        elif paragraph := self._continued(group, page):
            paragraph.pieces.append(self._setting.joined(group))
            paragraph.last, paragraph.page, paragraph.is_open = group.lines[-1], page, group.is_open
            self._current, self._broken = paragraph, None
        elif is_caption(group.text) or self._is_debris(group):
            self._document.leave_out(Reason.FIGURE, group.text, page)
        elif is_small and page == 1 and (_IMPRINT.search(group.text) or len(group.lines) < 3):
            self._document.leave_out(Reason.BOILERPLATE, group.text, page)
        else:
            self._add_text(group, page, is_small=is_small)

    def finish(self) -> list[Block]:
        blocks = self._blocks
        for paragraph in self._paragraphs:
            text = self._setting.unwrapper.join(paragraph.pieces)
            blocks[paragraph.index] = replace(blocks[paragraph.index], text=text)
        ranks = sorted({b.level for b in blocks if b.kind is BlockKind.HEADING}, reverse=True)
        levels = {rank: level for level, rank in enumerate(ranks, start=1)}
        return [
            replace(b, level=levels[b.level]) if b.kind is BlockKind.HEADING else b for b in blocks
        ]

    def _start(self, block: Block) -> None:
        current = self._current
        is_cut = current and current.is_open and not ends_paragraph(current.last)
        if is_cut and block.kind is not BlockKind.FORMULA:  # a formula is the sentence going on
            self._broken = self._broken or current
        if self._broken and (block.page or 0) - self._broken.page > _MOST_PAGES_INTERRUPTING:
            self._broken = None
        self._current = None
        self._blocks.append(block)

    def _add_text(self, group: Group, page: int, *, is_small: bool) -> None:
        marker, text = prose.split_marker(_EMPTY_OUTPUT.sub("", self._setting.joined(group)))
        block = (
            list_item(text, 0, marker, page) if marker else Block(BlockKind.PARAGRAPH, text, page)
        )
        if is_small and text[0].islower() and self._note and not ends_paragraph(self._note.last):
            self._note.pieces.append(text)
            self._note.last = group.lines[-1]
            return
        paragraph = _Paragraph(
            len(self._blocks), [block.text], group.lines[-1], page, group.is_open
        )
        self._paragraphs.append(paragraph)
        if is_small and self._current and not is_same_size(self._current.last, group.first):
            self._blocks.append(block)
        else:
            self._start(block)
            self._current = paragraph
        if is_small:
            self._note = paragraph if group.is_open else None

    def _add_table(self, group: Group, page: int) -> None:
        """Rules and wrapped cells part a table's rows; pieces with the same columns are joined."""
        for block in table(group.cells(), page):
            head, rule, *rows = block.text.split("\n")
            for index in range(max(0, len(self._blocks) - 2), len(self._blocks)):
                earlier = self._blocks[index]
                is_near = index == len(self._blocks) - 1 or self._blocks[-1].words < 4
                if is_near and earlier.page == page and f"\n{rule}\n" in earlier.text:
                    text = "\n".join([earlier.text, head, *rows])
                    self._blocks[index] = replace(earlier, text=text)
                    return
            self._start(block)

    def _continued(self, group: Group, page: int) -> _Paragraph | None:
        first = group.first
        if prose.split_marker(first.text)[0] or CITED_ENTRY.match(first.text):
            return None
        reads_on = first.text[0].islower() or first.text[0] in ",.)"
        current = self._current
        if current and is_same_size(current.last, first):
            is_finished = ends_paragraph(current.last)
            has_moved = page != current.page or not 0 < first.y - current.last.y < 4 * first.size
            was_cut = current.is_open and has_moved
            was_interrupted = self._broken and (is_finished or (has_moved and not current.is_open))
            if reads_on and not was_interrupted:
                return current if was_cut or not is_finished else None
            if was_cut and not is_finished and len(group.text) > 20 and not is_caption(group.text):
                return current
        broken = self._broken
        if reads_on and broken and is_same_size(broken.last, first) and len(group.lines) > 1:
            is_elsewhere = page != broken.page or first.y < broken.last.y
            return (
                broken if is_elsewhere and self._blocks[-1].kind is not BlockKind.FORMULA else None
            )
        return None

    def _is_in_figure(self, group: Group) -> bool:
        """An embedded drawing is scaled, so its type seldom has the body's size."""
        if not group.first.in_figure or abs(group.first.size - self._setting.size) < 0.15:
            return False
        is_boxed_text = prose.reads_as_prose(group.text, _LEAST_BOXED_WORDS)
        return not (is_boxed_text and prose.ends_sentence(group.text))

    def _is_debris(self, group: Group) -> bool:
        text = group.text
        words = [word for word in prose.plain_words(text) if len(word) > 1]
        if (prose.split_marker(text)[0] and words) or CITED_ENTRY.match(text):
            return False
        if SMALL <= group.first.size / self._setting.size <= LARGE:
            return len(words) < 0.3 * len(text.split()) and not RELATION.search(text)
        return len(words) < 8 and not (len(words) > 2 and prose.ends_sentence(text))

    def _is_heading(self, group: Group) -> bool:
        text, size = group.text, group.first.size / self._setting.size
        if len(text.split()) > MOST_HEADING_WORDS or not re.search(r"[^\W\d_]{2}|\d [A-Z]", text):
            return False
        if size < SMALL or RELATION.search(text) or group.first.cells or is_caption(text):
            return False
        if size > LARGE or self._setting.is_in_outline(group.lines):
            is_sentence = text.endswith(".") and prose.reads_as_prose(text)
            return not (is_sentence or text.endswith((",", ";")))
        if text.endswith((".", ",", ";", ":")) or prose.split_marker(text)[0] == "-":
            return False
        if self._setting.is_uniform and len(group.lines) == 1 and not group.is_open:
            return prose.is_title_case(unnumbered(text)) or bool(_SECTION_NUMBER.match(text))
        return all(line.bold for line in group.lines) or bool(_SECTION_NUMBER.match(text))

    def _heading(self, group: Group, page: int) -> Block:
        """Until `finish`, its level is a rank that grows with its prominence."""
        number = _SECTION_NUMBER.match(group.text)
        depth = number[0].rstrip(". ").count(".") if number else 0
        is_item = prose.split_marker(group.text)[0] and group.first.size <= self._setting.size
        rank = round(group.first.size) * 100 + 10 * (group.first.bold and not is_item) - depth
        text = self._setting.joined(group, marked=False)
        return Block(BlockKind.HEADING, text, page, rank - 9 * bool(is_item))

    def _add_formula(self, group: Group, page: int) -> None:
        """A formula on one line reads as text. Sums, matrices and roots would be scrambled."""
        current, text = self._current, group.text
        is_inline = current is not None and (
            page == current.page and abs(group.first.y - current.last.y) < 1.1 * current.last.size
        )
        if len(group.lines) == 1 and RELATION.search(text[1:-1]) and not is_inline:
            self._start(Block(BlockKind.FORMULA, text, page))
        elif not RELATION.search(text) and not any(line.math for line in group.lines):
            self._document.leave_out(Reason.FIGURE, text, page)
        else:
            self._document.leave_out(Reason.FORMULA, text, page)
            if current and is_inline:
                current.pieces += [FORMULA_MARK] * (current.pieces[-1] != FORMULA_MARK)
            elif self._blocks and self._blocks[-1].kind is BlockKind.FORMULA:
                self._blocks[-1] = replace(self._blocks[-1], text=FORMULA_MARK)
            elif RELATION.search(text) or re.search("[∫∑∏√]", text):
                self._start(Block(BlockKind.FORMULA, FORMULA_MARK, page))
