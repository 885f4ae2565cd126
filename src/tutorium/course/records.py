"""Rows, one at a time, from JSONL, Parquet and Hugging Face datasets.

Errors give the cause alone; the caller adds the source's name.
"""

import hashlib
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tutorium.course import prose
from tutorium.course.excerpt import Excerpt, canonical_difficulty, canonical_split, named_subject
from tutorium.errors import InputError
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import listed, require_extra
from tutorium.support.files import MEGABYTE, decode

MAX_LINE_CHARACTERS = 50 * MEGABYTE
SUFFIXES = (".jsonl", ".ndjson", ".parquet")

Row = dict[str, Any]
Source = Any  # a path, a name on the Hub, a Dataset or a DatasetDict

_HUB_NAME = re.compile(r"hf:/*(?:datasets/)?([\w.-]+(?:/[\w.-]+)?)(?::([\w.-]+))?")
_HELD_OUT = re.compile(r"test|val|dev|eval", re.I)
_SHARD = re.compile(r"(\w+)-\d+-of-\d+")
_BATCH_ROWS = 64


def is_path(source: Source) -> bool:
    return isinstance(source, str | PathLike) and not _HUB_NAME.fullmatch(str(source))


def is_dataset(source: Source) -> bool:
    """As opposed to a JSONL file, whose rows were written to be a course."""
    if not is_path(source):
        return True
    path = Path(source)
    is_saved = (path / "dataset_dict.json").is_file() or all(
        (path / name).is_file() for name in ("state.json", "dataset_info.json")
    )
    return is_saved or path.suffix.lower() == ".parquet"


def name_of(source: Source) -> str:
    return str(source) if isinstance(source, str | PathLike) else "dataset"


def text_id(row: Row) -> str:
    """For a dataset's row without one. It is the same however the dataset is stored."""
    return f"row-{hashlib.sha256(str(row['text']).strip().encode()).hexdigest()[:16]}"


def tidied(row: Row) -> Row:
    """Its text and title spelled as those from any document are, unless `ingest` wrote it."""
    typed = () if "format" in row else ("text", "title")
    return row | {n: prose.normalise(row[n]) for n in typed if isinstance(row.get(n), str)}


def hub_hint(source: Source) -> str:
    """A bare name is never looked up, lest a mistyped folder fetch a stranger's data."""
    looks_like_name = re.fullmatch(r"[\w-]+/[\w-]+", str(source))
    return f"; for a dataset on the Hugging Face Hub, write hf:{source}" * bool(looks_like_name)


def read_rows(source: Source, notes: list[str]) -> Iterator[tuple[str, Row]]:
    """Each row with its place, such as "line 3". `notes` gets what was passed over."""
    if not is_dataset(source):
        return _json_rows(Path(source))
    is_file = is_path(source) and not Path(source).is_dir()
    return _usable(_parquet_rows(Path(source)) if is_file else _dataset_rows(source), notes)


def _json_rows(path: Path) -> Iterator[tuple[str, Row]]:
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.peek(4)[:4])
            is_wide = not encoding.startswith("utf-8")
            # Latin-1 hands each byte on unchanged, to be decoded like any other text.
            with io.TextIOWrapper(raw, encoding if is_wide else "latin-1") as file:
                lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS), "")
                for number, line in enumerate(lines, start=1):
                    place = f"line {number}"
                    if len(line) == MAX_LINE_CHARACTERS:
                        raise InputError(f"{place}: over {MAX_LINE_CHARACTERS:,} characters")
                    text = line if is_wide else decode(line.encode("latin-1"), place)
                    text = text.strip().lstrip("\ufeff")
                    if text and not text.startswith(("//", "#", "```")):
                        yield place, _parsed(text, place)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}{hub_hint(path)}") from error
    except UnicodeError as error:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252") from error


def _parsed(line: str, place: str) -> Row:
    try:
        row = json.loads(line, strict=False)
        json.dumps(row, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{place}: half of a \\u escape pair") from error
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply or a number too long")
        cause = "it opens a list" if line == "[" else cause
        raise InputError(f"{place}: not JSON ({cause}); write one whole object a line") from error
    if not isinstance(row, dict):
        raise InputError(f"{place}: expected one object with id and text")
    return row


def _columns(names: Sequence[str]) -> list[str]:
    """Those that a course has a use for: the rest may hold pictures or sound."""
    wanted = [n for n in names if n.strip().lower() in (*Excerpt.model_fields, "metadata")]
    if "text" not in [name.strip().lower() for name in wanted]:
        raise InputError(f"it has no column named text; rename one of {listed(names)}")
    return wanted


def _is_held_out(path: Path) -> bool:
    """By a shard's name. A file or folder called `test` is a part only beside a `train`."""
    if shard := _SHARD.match(path.name):
        return bool(_HELD_OUT.match(shard[1]))
    folder = path.absolute().parent
    return bool(
        (_HELD_OUT.match(path.name) and any(folder.glob("train*.parquet")))
        or (_HELD_OUT.match(folder.name) and any(folder.parent.glob("train/*.parquet")))
    )


def _parquet_rows(path: Path) -> Iterator[tuple[str, Row]]:
    require_extra("data", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    split = {"split": "test"} if _is_held_out(path) else {}
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=MEGABYTE, pre_buffer=False) as file:
            columns = _columns(file.schema_arrow.names)
            batches = file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            yield from ((f"row {n}", split | row) for n, row in enumerate(rows, start=1))
    except FileNotFoundError as error:
        raise InputError("there is no such file") from error
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError("it cannot be read, is damaged, or is not a Parquet file") from error


def _dataset_rows(source: Source) -> Iterator[tuple[str, Row]]:
    require_extra("data", "datasets")
    import datasets

    try:
        if is_path(source):
            source = datasets.load_from_disk(str(source))
        elif name := _HUB_NAME.fullmatch(name_of(source)):
            source = datasets.load_dataset(name[1], name[2], streaming=True)
        parts = source if isinstance(source, Mapping) else {"": source}
        if not all(
            isinstance(p, datasets.Dataset | datasets.IterableDataset) for p in parts.values()
        ):
            raise InputError(f"expected a path or a Dataset, not {type(source).__name__}")
        held_out = [part for part in parts if _HELD_OUT.match(str(part))]
        for part, rows in parts.items():
            # A dataset with a single part calls it "train", and has yet to be split.
            split = {"split": "test" if part in held_out else "train"} if held_out else {}
            if rows.column_names:
                rows = rows.select_columns(_columns(rows.column_names))
            for number, row in enumerate(rows.with_format(None), start=1):
                for column, feature in (rows.features or {}).items():
                    if isinstance(feature, datasets.ClassLabel) and row[column] is not None:
                        row[column] = feature.names[row[column]] if row[column] >= 0 else None
                if len(parts) > 1 and str(row.get("id")).isdecimal():  # each part counts from 0
                    row["id"] = f"{part}-{row['id']}"
                yield f"{part} row {number}".strip(), row | split
    except InputError:
        raise
    except Exception as error:  # the library passes on those of its many backends
        raise InputError(f"the dataset cannot be read: {error}") from error


def _usable(rows: Iterable[tuple[str, Row]], notes: list[str]) -> Iterator[tuple[str, Row]]:
    """A dataset was made for other uses, so a column may share a field's name and not its sense."""
    ignored = set()
    blank = 0
    for place, typed in rows:
        row = {name.strip().lower(): value for name, value in typed.items() if value is not None}
        _columns(list(typed))  # a stream does not always name them in advance
        if not str(row.get("text", "")).strip():
            blank += 1
            continue
        if subject := named_subject(row):
            row["subject"] = subject
        row.pop("metadata", None)
        for name, read in _READERS.items():
            try:
                if name in row:
                    row[name] = read(row[name])
            except (ValueError, TypeError):
                del row[name]
                ignored.add(name)
        yield place, tidied(row)
    notes += [
        f"ignored values of its column {name} that a course has no use for"
        for name in sorted(ignored)
    ]
    notes += [f"passed over {blank:,} rows without text"] * bool(blank)


def _mapping(value: Any) -> Row:
    return dict(json.loads(value) if isinstance(value, str) else value)


_READERS: dict[str, Callable[[Any], Any]] = {
    "format": int,
    "subject": canonical_subject,
    "difficulty": canonical_difficulty,
    "split": lambda name: "test" if _HELD_OUT.match(name) else canonical_split(name),
    "key": _mapping,
    "origin": _mapping,
}
