"""What a long run has finished so far, kept so that the same run can go on after a stop.

The file is JSON Lines: `{format, job}`, with a digest of each part of the job, and then one
`{key, fields}` for each addition.
"""

import hashlib
import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE, StrPath, create_like, locked, writable_target

FORMAT = 2

Key = int | str


class Journal:
    """Fields by key, saved as they come, from any thread and in any order.

    `job` holds, as JSON values, everything that decides the fields. Use it in a `with` block,
    which holds its lock, and `discard` it once the result is in place. With no `path`, nothing
    is written. It is as private as the file `like`.
    """

    def __init__(
        self,
        path: Path | None,
        job: Mapping[str, object],
        *,
        restart: bool = False,
        like: StrPath | None = None,
    ) -> None:
        self.path = path
        self._job = {name: digest(part) for name, part in job.items()}
        self._restart, self._like = restart, like
        self._fields: dict[Key, dict[str, Any]] | None = None if path else {}
        self._lock = threading.Lock()
        self._stack = ExitStack()

    @classmethod
    def beside(cls, out: StrPath, job: Mapping[str, object], *, restart: bool = False) -> Self:
        """`OUT.unfinished`. Another job's is refused, unless `restart` discards it."""
        return cls(Path(f"{Path(out)}.unfinished"), job, restart=restart, like=out)

    @classmethod
    def named_by_job(
        cls, folder: StrPath, command: str, job: Mapping[str, object], like: StrPath | None = None
    ) -> Self:
        """`tutorium-COMMAND-HASH.partial`, which only the same job finds."""
        return cls(Path(folder, f"tutorium-{command}-{digest(job)}.partial"), job, like=like)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self.path is not None:
                stack.enter_context(locked(writable_target(self.path)))
                if self.path.exists():
                    self._take_over(self.path)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def is_begun(self) -> bool:
        """Whether there is saved work."""
        return self.path is not None and self.path.exists()

    def get(self, key: Key) -> dict[str, Any]:
        """The first call reads all into memory. `entries` does not."""
        with self._lock:
            if self._fields is None:
                self._fields = {}
                for saved, fields in self.entries():
                    self._fields.setdefault(saved, {}).update(fields)
            return dict(self._fields.get(key, {}))

    def entries(self) -> Iterator[tuple[Key, dict[str, Any]]]:
        """The saved additions, in the order in which they were made."""
        if self.path is not None and self.path.exists():
            with self.path.open("rb") as file:
                for line in file:
                    # A line that a crash cut short is work to do again.
                    with suppress(ValueError, KeyError, TypeError):
                        entry = json.loads(line)
                        yield entry["key"], entry["fields"]

    def add(self, key: Key, /, **fields: Any) -> None:
        entry = json.dumps({"key": key, "fields": fields}, allow_nan=False)
        with self._lock:
            if self.path is not None:
                self._append(self.path, entry)
            if self._fields is not None:
                self._fields.setdefault(key, {}).update(fields)

    def discard(self) -> None:
        if self.path is not None:
            self.path.unlink(missing_ok=True)

    def _take_over(self, path: Path) -> None:
        with path.open("rb") as file:
            first = file.readline(MEGABYTE)
        if self._header().encode().startswith(first):  # it stopped before its first entry
            return self.discard()
        try:
            header = json.loads(first)
            version, earlier = header["format"], dict(header["job"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"{path} is in the way, and is no unfinished run; move it") from None
        changed = [name for name in earlier | self._job if earlier.get(name) != self._job.get(name)]
        if self._restart:
            self.discard()
        elif version != FORMAT:
            raise InputError(f"{path} has format {version}, and this Tutorium reads {FORMAT}")
        elif changed:
            raise InputError(
                f"{path} holds the unfinished work of another job (different: "
                f"{', '.join(changed)}). Choose another output, or discard it with --restart."
            )
        return None

    def _header(self) -> str:
        return json.dumps({"format": FORMAT, "job": self._job})

    def _append(self, path: Path, entry: str) -> None:
        try:
            is_new = not path.exists()
            if is_new:
                create_like(path, self._like)
            with path.open("a", encoding="ascii") as file:
                # The newline comes first, to end any line that was cut short.
                file.write(f"{self._header() if is_new else ''}\n{entry}")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
