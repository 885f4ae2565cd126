"""The blocks of a page that is a slide."""

import re
from collections.abc import Iterator

from tutorium.course import prose
from tutorium.course.cleaning.slides import is_label
from tutorium.course.document import Block, BlockKind, Document, Reason, list_item, table
from tutorium.course.readers.pdf.grouping import MOST_HEADING_WORDS, Group, Typesetting
from tutorium.course.readers.pdf.lines import PageLine, PdfPage

_MOST_ANCHORS = 50
_LEAST_ANCHOR_WORDS = 5
_TINY = 0.5  # of the body's size


def slide_blocks(page: PdfPage, setting: Typesetting, document: Document) -> Iterator[Block]:
    """Short text is kept where it lines up with statements, and is else a picture's label."""
    groups = list(setting.groups(page.lines))
    title = _title(groups, setting.size)
    if title is not None:
        yield Block(BlockKind.HEADING, setting.joined(title, marked=False), page.number, level=1)
    groups = [group for group in groups if group is not title]
    anchors = [group.first for group in groups if _is_statement(group, setting.size)]
    del anchors[_MOST_ANCHORS:]
    for group in groups:
        first = group.first
        beside = [anchor for anchor in anchors if _lines_up(first, anchor)]
        is_tiny = first.size < _TINY * setting.size and not prose.reads_as_prose(group.text)
        is_loose = not beside and is_label("\n".join(line.text for line in group.lines))
        if is_tiny or (is_loose and not group.is_table and not _is_program(group)):
            document.leave_out(Reason.FIGURE, group.text, page.number)
        elif first.monospaced:
            yield Block(BlockKind.CODE, group.listing(), page.number)
        elif group.is_table:
            yield from table(group.cells(), page.number)
        else:
            marker, text = prose.split_marker(setting.joined(group))
            depth = any(first.left - anchor.left > 0.6 * first.size for anchor in beside)
            if marker or any(anchor is not first for anchor in beside):
                yield list_item(text, depth, marker or "-", page.number)
            else:
                yield Block(BlockKind.PARAGRAPH, text, page.number)


def _title(groups: list[Group], body_size: float) -> Group | None:
    texts = [g for g in groups if not g.first.monospaced and re.search(r"\w\w", g.text)]
    if not texts:
        return None
    title = max(texts, key=lambda group: (group.first.size, -group.first.y))
    stands_out = title.first.size > 1.05 * body_size or title.first.bold or len(texts) == 1
    is_alone = sum(group.first.size == title.first.size for group in texts) <= 2
    is_short = len(title.text.split()) <= MOST_HEADING_WORDS
    is_item = prose.split_marker(title.text)[0] == "-"
    return title if stands_out and is_alone and is_short and not is_item else None


def _is_statement(group: Group, body_size: float) -> bool:
    if group.first.size < _TINY * body_size or group.first.monospaced:
        return False
    words = max(len(line.text.split()) for line in group.lines)
    return words >= _LEAST_ANCHOR_WORDS or prose.split_marker(group.text)[0] is not None


def _is_program(group: Group) -> bool:
    return group.first.monospaced and prose.reads_as_code(group.listing())


def _lines_up(line: PageLine, anchor: PageLine) -> bool:
    indent = (line.left - anchor.left) / anchor.size
    return -2 < indent < 3.5 and line.size > 0.75 * anchor.size
