"""Tables laid out with spaces under a rule of dashes, as in Pandoc and plain text."""

import re
from itertools import pairwise

from tutorium.course.document import pipe_table

# A listing that is held aside (U+FDD2) ends the table.
_TABLE = re.compile(
    r"^(?P<head> {0,8}\S.*)\n(?P<rule> {0,8}-{3,}(?: +-{3,})+) *\n"
    r"(?P<rows>(?: *[^\s\ufdd2].*(?:\n|\Z))+)",
    re.M,
)


def ruled_rows(text: str) -> list[list[str]]:
    """The cells by row if all of `text` is such a table, and else nothing."""
    found = _TABLE.fullmatch(text)
    return _cells(found) if found else []


def as_pipe_tables(text: str) -> str:
    """`text` with each such table in the form that CommonMark parsers know."""
    return _TABLE.sub(lambda found: f"\n{pipe_table(_cells(found))}\n", text)


def _cells(found: re.Match[str]) -> list[list[str]]:
    starts = [dashes.start() for dashes in re.finditer("-+", found["rule"])]
    lines = [found["head"], *(row for row in found["rows"].split("\n") if row.strip("- "))]
    return [
        [line[start:end].strip() for start, end in pairwise([0, *starts[1:], None])]
        for line in lines
    ]
