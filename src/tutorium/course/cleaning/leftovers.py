"""What is left pointing at nothing once something else has gone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from tutorium.course.document import SYMBOL_MARK, Block, BlockKind, Document, Reason
from tutorium.explanation.text.sentences import sentence_spans

_NO_LETTER = re.compile("[\ue000-\uf8ff\ufffd]+")
_POINTS_AHEAD = re.compile(r"\bfollowing\b|\bbelow\b|\b(?:is|are|this|follows|by|as):$")


def without_lead_ins(document: Document) -> Iterator[Block]:
    """A colon that announced a picture, or something else that is gone, points at nothing."""
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        is_dangling = following is None or following.kind is BlockKind.PICTURE
        if following is not None and following.kind is BlockKind.HEADING:
            is_dangling = document.is_slides
        if block.kind is BlockKind.PARAGRAPH and block.text.endswith(":") and is_dangling:
            start = sentence_spans(block.text)[-1][0]
            sentence = block.text[start:]
            if len(sentence.split()) > 5 and not _POINTS_AHEAD.search(sentence):
                yield replace(block, text=f"{block.text[:-1]}.")
                continue
            document.leave_out(Reason.FIGURE, sentence, block.page)
            if start:
                yield replace(block, text=block.text[:start].rstrip())
        elif block.kind is not BlockKind.PICTURE:
            yield block


def without_empty_headings(document: Document) -> Iterator[Block]:
    kept: list[Block] = []
    for block in reversed(document.blocks):
        is_empty = not kept or (
            kept[-1].kind is BlockKind.HEADING and kept[-1].level <= block.level
        )
        if block.kind is BlockKind.HEADING and is_empty:
            document.leave_out_blocks(Reason.FRAGMENT, [block])
        else:
            kept.append(block)
    return reversed(kept)


def with_marked_symbols(document: Document) -> Iterator[Block]:
    """A sign that only its font can draw would vanish unseen, and "8 ?m" would read as "8 m"."""
    for block in document.blocks:
        text, count = _NO_LETTER.subn(SYMBOL_MARK, block.text)
        if count:
            document.leave_out(Reason.SYMBOL, f"{SYMBOL_MARK} " * count, block.page)
        yield replace(block, text=text) if count else block
