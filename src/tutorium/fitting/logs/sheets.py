"""A table in any kind of file, as a header and columns of text."""

import bz2
import csv
import datetime
import gzip
import io
import lzma
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from tutorium.errors import InputError
from tutorium.fitting.logs.columns import REQUIRED, LogFormat, header_rank, layout_name
from tutorium.fitting.logs.delimited import LINES_BEFORE_HEADER, Delimited
from tutorium.fitting.logs.values import each_distinct
from tutorium.support.checks import listed, unknown
from tutorium.support.files import MEGABYTE, StrPath, decode, read_bytes

MAX_BYTES = 400 * MEGABYTE  # also once unpacked
MAX_ROWS = 3_000_000
SAMPLE_ROWS = 500
MISSING = ("na", "n/a", "#n/a", "nan", "null", "\\n")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


class Sheet(NamedTuple):
    header: list[str]
    # Of the columns at some positions, so many rows, by their line.
    read: Callable[[Sequence[int], int], pd.DataFrame]

    def columns(self, positions: Sequence[int], rows: int = MAX_ROWS + 1) -> pd.DataFrame:
        """Labelled by line and position. A missing value is ""."""
        cells = self.read(list(dict.fromkeys(positions)), rows)
        check_rows(len(cells))
        return pd.DataFrame({place: each_distinct(cells[place], _tidy) for place in cells})

    def sample(self) -> pd.DataFrame:
        return self.columns(range(len(self.header)), SAMPLE_ROWS)


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"there are more rows than the limit of {MAX_ROWS:,}")


def open_sheet(path: StrPath, form: LogFormat) -> Sheet:
    """The file's ending says what kind it is. Errors name the file."""
    data, name = read_bytes(path, max_bytes=MAX_BYTES), Path(Path(path).name.lower())
    with naming(path):
        if name.suffix in (*_UNPACKERS, ".zip"):
            with _read_as("a compressed file"):
                data, name = _unpacked(data, name)
        if name.suffix in WORKBOOKS:
            with _read_as("a workbook"):
                return _workbook(data, form)
        if name.suffix in (".parquet", ".pq"):
            with _read_as("Parquet"):
                return _parquet(data, form)
        return _text(decode(data, "it"), form)


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error


@contextmanager
def _read_as(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each library has many classes for a damaged file
        raise InputError(f"cannot be read as {kind}: {error}") from error


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell.strip())
    return "" if text.casefold() in MISSING else text


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {MAX_BYTES // MEGABYTE} MB")


def _unpacked(data: bytes, name: Path) -> tuple[bytes, Path]:
    if name.suffix == ".zip":
        archive = zipfile.ZipFile(io.BytesIO(data))
        files = [
            each.filename
            for each in archive.infolist()
            if not each.is_dir() and not Path(each.filename).name.startswith(".")
        ]
        if len(files) != 1:
            raise InputError(f"it must hold one file, and holds {listed(files) or 'none'}")
        stream, name = archive.open(files[0]), Path(files[0].lower())
    else:
        stream, name = _UNPACKERS[name.suffix](io.BytesIO(data)), Path(name.stem)
    with stream:
        data = stream.read(MAX_BYTES + 1)
    _check_size(len(data))
    return data, name


def _text(text: str, form: LogFormat) -> Sheet:
    table = Delimited.of(text, partial(header_rank, form=form))
    tabbed = table.separator == "\t"
    one_line_a_row = tabbed and layout_name(table.header) == "DataShop"

    def read(positions: Sequence[int], most: int, quoted: bool = True) -> pd.DataFrame:
        rows = islice(table.rows(quoted=quoted, one_line_a_row=one_line_a_row), most)
        try:
            picked = {line: tuple(map(row.__getitem__, positions)) for line, row in rows}
        except csv.Error as error:
            if not (tabbed and quoted):
                raise InputError(str(error)) from error
            # DataShop quotes nothing, and its step names may open with a quotation mark.
            return read(positions, most, quoted=False)
        return pd.DataFrame(list(picked.values()), list(picked), positions, dtype=object)

    return Sheet(table.header, read)


def _as_text(column: pd.Series, form: LogFormat) -> pd.Series:
    def spelled(value: object) -> str:
        if isinstance(value, np.ndarray):
            return form.skill_separator.join(map(spelled, value))
        if isinstance(value, bytes):
            return decode(value, "a cell")
        if isinstance(value, datetime.datetime):  # a date may have its time in another column
            return str(value).removesuffix(" 00:00:00")
        return str(value)

    return column.astype(object).map(spelled, na_action="ignore").fillna("").astype(object)


def _workbook(data: bytes, form: LogFormat) -> Sheet:
    if zipfile.is_zipfile(io.BytesIO(data)):
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
    with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
        if form.sheet not in (None, *book.sheet_names):
            raise InputError(f"--sheet: {unknown('sheet', form.sheet, book.sheet_names)}")
        names = book.sheet_names if form.sheet is None else [form.sheet]
        frames = pd.read_excel(book, names, header=None, dtype=object, na_filter=False)
    tables = {
        name: _below_header(frame.apply(_as_text, form=form), form)
        for name, frame in frames.items()
        if len(frame)
    }
    if not tables:
        raise InputError("there is no header; the workbook is empty")
    roles = {
        name: min(header_rank(header, form)[0], len(REQUIRED))
        for name, (header, _) in tables.items()
    }
    best = [name for name in tables if roles[name] == max(roles.values())]
    if len(best) > 1:
        raise InputError(f"the log could be on the sheets {listed(best)}. Choose with --sheet")
    header, rows = tables[best[0]]
    return Sheet(header, lambda positions, most: rows[list(positions)][:most])


def _below_header(cells: pd.DataFrame, form: LogFormat) -> tuple[list[str], pd.DataFrame]:
    cells.index += 1
    top = cells[:LINES_BEFORE_HEADER]
    line = max(top.index, key=lambda line: header_rank(top.loc[line].tolist(), form))
    header, rows = cells.loc[line].tolist(), cells.loc[line + 1 :]
    return header, rows[(rows != "").any(axis=1) & (rows != header).any(axis=1)]


def _parquet(data: bytes, form: LogFormat) -> Sheet:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(data))
    check_rows(file.metadata.num_rows)
    header = file.schema_arrow.names

    def read(positions: Sequence[int], most: int) -> pd.DataFrame:
        """Only the columns that are needed are unpacked. An index is a column like any other."""
        with _read_as("Parquet"):
            batch = next(file.iter_batches(most, columns=[header[p] for p in positions]), None)
            if batch is None:
                return pd.DataFrame(columns=positions)
            frame = batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)
        cells = pd.DataFrame({place: _as_text(frame[header[place]], form) for place in positions})
        return cells.set_axis(cells.index + 1)

    return Sheet(header, read)
