"""Excerpts that wait on disk, so that a large course takes little memory."""

import os
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, overload

from tutorium.course.excerpt import Excerpt, Split
from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE

_MOST_BYTES_HELD = 2 * MEGABYTE


class Shelf:
    """A nameless temporary file, which threads and forked workers can read at once.

    It is a copy, so a course that is replaced during a run does not change under it.
    """

    def __init__(self, held: bytes = b"") -> None:
        self._file: IO[bytes] | None = None
        self._written = 0
        self._held = bytearray(held)

    def put(self, excerpt: Excerpt) -> "Entry":
        if len(self._held) > _MOST_BYTES_HELD and hasattr(os, "pread"):
            self._write()
        row = excerpt.model_dump_json(exclude_none=True).encode()
        start = self._written + len(self._held)
        self._held += row
        return Entry(
            excerpt.id,
            excerpt.subject and sys.intern(excerpt.subject),
            excerpt.split,
            self,
            start,
            len(row),
        )

    def read(self, start: int, size: int) -> bytes:
        if self._file and start < self._written:
            return os.pread(self._file.fileno(), size, start)
        return bytes(self._held[start - self._written : start - self._written + size])

    def _write(self) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.write(self._held)
            self._file.flush()
        except OSError as error:
            raise InputError(f"cannot write a temporary file: {error.strerror}") from error
        self._written += len(self._held)
        self._held.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self.read(0, self._written) + self._held,)


class Entry(NamedTuple):
    """What it takes to choose an excerpt, and where the rest is."""

    id: str
    subject: str | None
    split: Split | None
    shelf: Shelf
    start: int
    size: int

    def load(self) -> Excerpt:
        excerpt = Excerpt.model_validate_json(self.shelf.read(self.start, self.size))
        return excerpt.model_copy(update={"split": self.split})


class Course(Sequence[Excerpt]):
    """Like a list of excerpts, each read when it is asked for."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list(entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Excerpt]:
        return (entry.load() for entry in self.entries)

    @overload
    def __getitem__(self, index: int) -> Excerpt: ...
    @overload
    def __getitem__(self, index: slice) -> "Course": ...
    def __getitem__(self, index: int | slice) -> "Excerpt | Course":
        if isinstance(index, slice):
            return Course(self.entries[index])
        return self.entries[index].load()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Course | list | tuple) and list(self) == list(other)

    def __add__(self, other: Iterable[Excerpt]) -> list[Excerpt]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Excerpt]) -> list[Excerpt]:
        return [*other, *self]

    def __repr__(self) -> str:
        return f"<Course of {len(self):,} excerpts>"
