"""Reading a course: the bundled passages, a file, or a dataset."""

import hashlib
import json
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from tutorium.course import records
from tutorium.course.excerpt import Excerpt, Split, canonical_split
from tutorium.course.front_matter import split_front_matter
from tutorium.course.readers import BY_SUFFIX
from tutorium.course.records import Source
from tutorium.course.shelf import Course, Entry, Shelf
from tutorium.errors import InputError
from tutorium.support.checks import validated

TEST_SHARE = 0.2

Row = TypeVar("Row", Entry, Excerpt)

_PASSAGES = Path(__file__).with_name("passages")
_KEYS = Path(__file__).with_name("keys")


def load_course(path: Source = None, split: str | None = None) -> list[Excerpt]:
    """The excerpts of `open_course`, all in memory."""
    return list(open_course(path, split))


def open_course(source: Source = None, split: str | None = None) -> Course:
    """A JSONL or Parquet file, a Hugging Face dataset, or the bundled course for None.

    Every row is checked now, and read again when it is asked for. `split` is "train", "test", or
    "all" or None for both. A row that names no split gets one from a hash of its id. The only row
    of a one-row file serves as both. The result is never empty.
    """
    entries = _with_splits(_bundled() if source is None else _stored(source))
    return Course(in_split(entries, split, records.name_of(source)))


def in_split(rows: Sequence[Row], split: str | None, course: object) -> list[Row]:
    wanted = None if split in (None, "all") else canonical_split(split)
    chosen = [row for row in rows if wanted in (None, row.split) or len(rows) == 1]
    if not chosen:
        raise InputError(f"{course} has no row in the {wanted} split: every row names the other")
    return chosen


def _stored(source: Source) -> list[Entry]:
    name = records.name_of(source)
    if not records.is_dataset(source):
        suffix = Path(source).suffix.lower()
        if Path(source).is_dir() or (suffix in BY_SUFFIX and BY_SUFFIX[suffix].module != "text"):
            raise InputError(
                f"{name} is not a course; make one with: tutorium ingest {name} --out course.jsonl"
            )
    shelf = Shelf()
    notes: list[str] = []
    try:
        entries = [shelf.put(excerpt) for excerpt in _checked(source, notes)]
    except InputError as error:
        raise InputError(f"{name}, {error}") from error
    if not entries:
        raise InputError(f"{name} has no rows")
    for note in notes:
        warnings.warn(f"{name}: {note}", stacklevel=3)
    return entries


def _checked(source: Source, notes: list[str]) -> Iterator[Excerpt]:
    places: dict[str, str] = {}
    makes_ids = records.is_dataset(source)
    for place, row in records.read_rows(source, notes):
        if makes_ids and "id" not in row:
            row["id"] = records.text_id(row)
            if row["id"] in places:  # the same passage again
                continue
        excerpt = validated(Excerpt, row, place)
        if places.setdefault(excerpt.id, place) != place:
            raise InputError(f"{place}: id: {excerpt.id!r} is already on {places[excerpt.id]}")
        yield excerpt


@cache
def _bundled() -> list[Entry]:
    shelf = Shelf()
    entries = []
    keys = {
        name: key
        for path in _KEYS.glob("*.json")
        for name, key in json.loads(path.read_bytes()).items()
    }
    for path in sorted(_PASSAGES.rglob("*.md")):
        fields, body = split_front_matter(path.read_text(encoding="utf-8"))
        origin = {"file": path.relative_to(_PASSAGES).as_posix()}
        row = {**fields, "id": path.stem, "text": body, "origin": origin, "key": keys[path.stem]}
        entries.append(shelf.put(validated(Excerpt, row, path)))
    return entries


def _with_splits(entries: list[Entry]) -> list[Entry]:
    draws = {entry.id: _draw(entry.id) for entry in entries if entry.split is None}
    drawn: dict[str, Split] = {
        name: "test" if draw < TEST_SHARE else "train" for name, draw in draws.items()
    }
    present = {entry.split or drawn[entry.id] for entry in entries}
    if draws and "train" not in present:
        drawn[max(draws, key=draws.__getitem__)] = "train"
    elif draws and "test" not in present and len(entries) > 1:
        drawn[min(draws, key=draws.__getitem__)] = "test"
    return [entry._replace(split=entry.split or drawn[entry.id]) for entry in entries]


def _draw(excerpt_id: str) -> float:
    """A number in [0, 1) that depends on the id alone, so new rows move no old one."""
    return int.from_bytes(hashlib.sha256(excerpt_id.encode()).digest()[:6]) / 2**48
