"""Code and its output, kept to a length that can be explained."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tutorium.course.document import Block, BlockKind, Document, Reason

MAX_LISTING_WORDS = 250
_NUMBERS_ONLY = re.compile(r"[\s\d.,eEj+\-\[\]()]*\d[\s.,j\[\]()]*")
_MOST_NUMBER_LINES = 5


def with_tidy_listings(document: Document) -> Iterator[Block]:
    """Neighbouring code becomes one listing, without copies and tables of printed numbers."""
    for is_code, group in groupby(document.blocks, lambda block: block.kind is BlockKind.CODE):
        if not is_code:
            yield from group
            continue
        blocks: list[Block] = []
        for block in group:
            if blocks and "\n" in block.text and block.text == blocks[-1].text:
                document.leave_out_blocks(Reason.REPEATED, [block])
            else:
                blocks.append(block)
        lines = [line for block in blocks for line in [*block.text.split("\n"), ""]]
        if all("\n" not in block.text for block in blocks):  # one paragraph a line, as in Word
            lines = [block.text for block in blocks]
        text = "\n".join(_shortened(lines, document, blocks[0].page)).rstrip()
        yield replace(blocks[0], text=text)


def _shortened(lines: list[str], document: Document, page: int | None) -> list[str]:
    kept: list[str] = []
    for is_numbers, group in groupby(lines, lambda line: bool(_NUMBERS_ONLY.fullmatch(line[:120]))):
        run = list(group)
        if is_numbers and len(run) > _MOST_NUMBER_LINES and len(" ".join(run).split()) > 40:
            document.leave_out(Reason.LONG_CODE, " ".join(run[2:-1]), page)
            run = [*run[:2], "...", run[-1]]
        kept += run
    words = 0
    for index, line in enumerate(kept):
        words += len(line.split())
        if words > MAX_LISTING_WORDS:
            if words - len(line.split()) < MAX_LISTING_WORDS // 2:  # this line is most of it
                spare = words - MAX_LISTING_WORDS
                start = line.rsplit(maxsplit=spare)[0]
                rest = " ".join([line[len(start) :], *kept[index + 1 :]])
                document.leave_out(Reason.LONG_CODE, rest, page)
                return [*kept[:index], start, "..."]
            # End between two parts of the listing, if one ends in its second half.
            gaps = [gap for gap in range(index // 2, index) if not kept[gap].strip()]
            end = gaps[-1] if gaps else index
            document.leave_out(Reason.LONG_CODE, " ".join(kept[end:]), page)
            return [*kept[:end], "..."]
    return kept
