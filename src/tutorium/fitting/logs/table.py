"""A delimited file as a table of text, with one column a role."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import pandas as pd

from tutorium.errors import InputError
from tutorium.fitting.logs.columns import LogFormat, find_columns, layout_name, recognised
from tutorium.fitting.logs.values import each_distinct

MAX_ROWS = 3_000_000
SEPARATORS = ",\t;|"
LINES_BEFORE_HEADER = 50
LONGEST_HEADER = 100_000
MISSING = ("na", "n/a", "#n/a", "nan", "null", "\\n")


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # indexed by line number; a missing value is ""
    layout: str
    headers: dict[str, str]


def read_table(text: str, form: LogFormat, *, insist: bool) -> Table:
    data = text.encode()
    skipped, separator, header = _find_header(data, form)
    columns = find_columns(header, form, insist=insist)
    try:
        rows = _rows(data, skipped, separator, header, columns, quoted=True)
    except csv.Error as error:
        if separator != "\t":
            raise InputError(str(error)) from error
        # DataShop quotes nothing, and its step names may open with a quotation mark.
        rows = _rows(data, skipped, separator, header, columns, quoted=False)
    if not rows:
        raise InputError("there is a header but no rows")
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=list(columns), dtype=object)
    for role in cells:
        cells[role] = each_distinct(cells[role], _tidy)
    headers = {role: header[position].strip() for role, position in columns.items()}
    return Table(cells, layout_name(header), headers)


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell.strip())
    return "" if text.casefold() in MISSING else text


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def _find_header(data: bytes, form: LogFormat) -> tuple[int, str, list[str]]:
    """The line and separator that name the most roles, which passes over any title."""
    readings = [
        (
            number + 1,
            separator,
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)),
        )
        for number, line in enumerate(islice(_lines(data), LINES_BEFORE_HEADER))
        for separator in SEPARATORS
        if line.strip() and len(line) < LONGEST_HEADER
    ]
    if not readings:
        raise InputError("there is no header; the file is empty or is not a table")
    best = max(readings, key=lambda reading: (recognised(reading[2], form), len(reading[2])))
    if len(best[2]) < 2:
        raise InputError("no columns separated by commas, tabs, semicolons or bars were found")
    return best


def _rows(
    data: bytes,
    skipped: int,
    separator: str,
    header: list[str],
    columns: dict[str, int],
    *,
    quoted: bool,
) -> dict[int, tuple[str, ...]]:
    lines = islice(_lines(data), skipped, None)
    if quoted:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        source: Iterator[list[str]] = reader
    else:
        source = (line.rstrip("\n").split(separator) for line in lines)
    one_line_a_row = separator == "\t" and layout_name(header) == "DataShop"
    pick, width = itemgetter(*columns.values()), len(header)
    rows: dict[int, tuple[str, ...]] = {}
    line = skipped
    try:
        for row in source:
            first, line = line + 1, skipped + reader.line_num if quoted else line + 1
            if one_line_a_row and line > first:
                raise csv.Error("a value runs past the end of its line")
            if not "".join(row).strip() or row == header:
                continue
            if "".join(row[width:]).strip():
                raise InputError(
                    f"line {first} has {len(row)} cells and the header has {width}. "
                    f"A value that contains {separator!r} needs quotation marks"
                )
            rows[first] = pick(row + [""] * (width - len(row)))
            if len(rows) > MAX_ROWS:
                raise InputError(f"there are more rows than the limit of {MAX_ROWS:,}")
    except csv.Error as error:
        raise csv.Error(f"line {line + 1} has unbalanced quotation marks ({error})") from error
    return rows
