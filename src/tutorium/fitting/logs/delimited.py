"""The header and rows of text whose cells are separated by commas or the like."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tutorium.errors import InputError

SEPARATORS = ",\t;|"
LINES_BEFORE_HEADER = 50
# A quiz's header holds whole questions, line breaks included.
LONGEST_HEADER, MOST_HEADER_LINES = 1_000_000, 2_000

HeaderRank = Callable[[Sequence[str]], tuple[int, int]]


@dataclass(frozen=True)
class Delimited:
    data: bytes
    skipped: int  # lines, up to the end of the header
    separator: str
    header: list[str]

    @classmethod
    def of(cls, text: str, rank: HeaderRank) -> "Delimited":
        """Under the line and separator that `rank` puts highest, which passes over any title."""
        lines = list(islice(io.StringIO(text[:LONGEST_HEADER]), MOST_HEADER_LINES))
        readings = []
        for number, line in enumerate(lines[:LINES_BEFORE_HEADER]):
            for separator in SEPARATORS if line.strip() else ():
                reader = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
                try:
                    cells = next(reader)
                except csv.Error:
                    continue
                readings.append((number + reader.line_num, separator, cells))
        if not readings:
            raise InputError("there is no header; the file is empty or is not a table")
        return cls(text.encode(), *max(readings, key=lambda reading: rank(reading[2])))

    def rows(self, *, quoted: bool, one_line_a_row: bool) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and cells. Raises `csv.Error` where quotation marks do not pair."""
        lines = islice(io.TextIOWrapper(io.BytesIO(self.data), "utf-8"), self.skipped, None)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        line, width = self.skipped, len(self.header)
        try:
            for row in reader:
                first, line = line + 1, self.skipped + reader.line_num
                if one_line_a_row and line > first:
                    raise csv.Error("a value runs past the end of its line")
                if not "".join(row).strip() or row == self.header:
                    continue
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"line {first} has {len(row)} cells and the header has {width}. "
                        f"A value that contains {self.separator!r} needs quotation marks"
                    )
                yield first, row + [""] * (width - len(row))
        except csv.Error as error:
            raise csv.Error(f"line {line + 1} has unbalanced quotation marks ({error})") from error
