"""Text that fits a terminal of 80 columns."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

WIDTH = 80


def wrapped(text: str, indent: str = "") -> str:
    """An indented line's continuation is indented twice."""
    return textwrap.fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False
    )


def table(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> Iterator[str]:
    """A cell that is too long for its column goes on below, so that no name is cut."""
    for row in rows:
        cells = map(textwrap.wrap, row, widths)
        for line in zip_longest(*cells, fillvalue=""):
            yield "  ".join(map(str.ljust, line, widths)).rstrip()
