"""Title pages, and contents that have no heading to announce them."""

import re
from collections.abc import Iterator
from itertools import groupby

from tutorium.course import prose
from tutorium.course.cleaning.signs import (
    is_contents_line,
    unnumbered,
)
from tutorium.course.document import Block, BlockKind, Document, Reason

_LEAST_CONTENTS_LINES = 5
_LEAST_LISTED_HEADINGS = 3


def without_contents(document: Document) -> Iterator[Block]:
    """Contents without a heading: dot leaders, or a run of lines with rising page numbers."""

    def page_number(block: Block) -> int | None:
        found = re.search(r"[A-Za-z?).|] (\d{1,3})$", block.text[-8:])
        return (
            int(found[1])
            if found and block.words <= 16 and block.kind is not BlockKind.CODE
            else None
        )

    for is_numbered, group in groupby(document.blocks, lambda b: page_number(b) is not None):
        blocks = list(group)
        pages = [page_number(block) or 0 for block in blocks]
        if is_numbered and len(blocks) >= _LEAST_CONTENTS_LINES and pages == sorted(pages):
            counts_rows = pages == list(range(pages[0], pages[0] + len(pages)))
            if not counts_rows and all(block.kind is not BlockKind.ITEM for block in blocks):
                document.leave_out_blocks(Reason.CONTENTS, blocks)
                continue
        for block in blocks:
            if block.kind is not BlockKind.CODE and is_contents_line(block.text):
                document.leave_out_blocks(Reason.CONTENTS, [block])
            else:
                yield block


def without_listed_headings(document: Document) -> Iterator[Block]:
    """Contents with neither a heading nor page numbers: an opening list of the later headings."""
    blocks = document.blocks
    opening = next((i for i, block in enumerate(blocks) if _is_statement(block)), 0)
    later = {
        unnumbered(block.text) for block in blocks[opening:] if block.kind is BlockKind.HEADING
    }
    listed = [i for i in range(opening) if _entry(blocks[i]) in later]
    if len(listed) < _LEAST_LISTED_HEADINGS or 2 * len(listed) <= listed[-1] - listed[0]:
        return iter(blocks)
    start, end = listed[0], listed[-1] + 1
    while start and blocks[start - 1].kind is BlockKind.ITEM:
        start -= 1
    while end < opening and blocks[end].kind is BlockKind.ITEM:
        end += 1
    document.leave_out_blocks(Reason.CONTENTS, blocks[start:end])
    return iter(blocks[:start] + blocks[end:])


def _is_statement(block: Block) -> bool:
    is_complete = prose.ends_sentence(block.text) or block.text.endswith(":")
    return block.is_running_text and is_complete and prose.reads_as_prose(block.text, 3)


def _entry(block: Block) -> str:
    return unnumbered(prose.split_marker(block.text.strip())[1])


def without_title_page(document: Document) -> Iterator[Block]:
    """Authors, dates and set-up code that come before the first sentence and a new heading."""
    blocks = document.blocks
    first = next((i for i, b in enumerate(blocks) if _is_content(b)), 0)
    opening = max((i for i in range(first) if blocks[i].kind is BlockKind.HEADING), default=0)
    for index, block in enumerate(blocks):
        is_byline = block.kind is BlockKind.PARAGRAPH and (index < opening or block.page == 1)
        is_byline |= block.page == 1 and index > 0 and block.text.count(",") > 1
        is_setup = block.kind is BlockKind.CODE and index < opening and index == 0
        if index < first and (is_byline or is_setup) and not document.is_slides:
            document.leave_out_blocks(Reason.BOILERPLATE, [block])
        else:
            yield block


def _is_content(block: Block) -> bool:
    if block.kind is BlockKind.PARAGRAPH:
        return (
            block.text.endswith(":")
            or block.words > 40
            or "=" in block.text
            or (
                prose.reads_as_prose(block.text, 3)
                and (block.words > 12 or prose.ends_sentence(block.text))
            )
        )
    return block.kind in (BlockKind.ITEM, BlockKind.TABLE, BlockKind.FORMULA)
