"""A fraction that was typed as a raised number, a slash and a lowered one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tutorium.course.document import Block, BlockKind, Document

# After a letter or a bracket, the same signs may be a power.
_TYPED = re.compile(r"(?:(?<=\d)(?P<whole>)|(?<![\w)]))\^(?P<above>\d+)[/⁄]_(?P<below>\d+)")


def with_plain_fractions(document: Document) -> Iterator[Block]:
    """Two and three quarters must not read as 2^3/_4."""
    for block in document.blocks:
        is_code = block.kind is BlockKind.CODE
        yield block if is_code else replace(block, text=_TYPED.sub(_plain, block.text))


def _plain(found: re.Match[str]) -> str:
    return " " * (found["whole"] is not None) + f"{found['above']}/{found['below']}"
