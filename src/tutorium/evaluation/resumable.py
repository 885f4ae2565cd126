"""A JSON Lines result that an interrupted job can continue.

Rows go straight into the file, in order. While it is unfinished, `NAME.unfinished` lies beside
it and describes the job, so that only the same job ever adds to it.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tutorium.errors import InputError
from tutorium.support.files import StrPath, write_text

FORMAT = 1


class ResumableRows:
    """The rows of one job. The first `done` are written, and the job goes on from there."""

    def __init__(self, path: Path, job: Mapping[str, object], *, restart: bool) -> None:
        self.path = path
        self.done = 0
        self._marker = path.with_name(f"{path.name}.unfinished")
        self._description = json.loads(json.dumps({"format": FORMAT, **job}))
        self._begun = not restart and path.exists() and self._marker.exists()
        if self._begun:
            self._refuse_another_job()
            self._drop_torn_end()

    def written(self) -> Iterator[Any]:
        """The `done` rows, read back one at a time."""
        if self.done:
            with self.path.open("rb") as file:
                yield from map(json.loads, file)

    def append(self, row: Mapping[str, object]) -> None:
        line = json.dumps(row, allow_nan=False) + "\n"
        with _writing(self.path):
            self._begin()
            with self.path.open("ab") as file:
                file.write(line.encode())
        self.done += 1

    def finish(self) -> None:
        with _writing(self.path):
            self._begin()
            self._marker.unlink()

    def _begin(self) -> None:
        """An older result stays until this job has something to put in its place."""
        if not self._begun:
            self.path.write_bytes(b"")  # first, so that the marker never vouches for older rows
            write_text(self._marker, json.dumps(self._description, indent=2))
            self._begun = True

    def _refuse_another_job(self) -> None:
        try:
            earlier = dict(json.loads(self._marker.read_bytes()))
        except (ValueError, TypeError):
            earlier = {}
        names = earlier | self._description
        if changed := [name for name in names if earlier.get(name) != self._description.get(name)]:
            raise InputError(
                f"{self.path} is the unfinished result of another job (different: "
                f"{', '.join(changed)}). Choose another file, or discard it with --restart."
            )

    def _drop_torn_end(self) -> None:
        end = 0
        with self.path.open("r+b") as file:
            for line in file:
                if not _is_whole(line):
                    break
                end += len(line)
                self.done += 1
            file.truncate(end)


@contextmanager
def resumable(
    path: StrPath, job: Mapping[str, object], *, restart: bool = False
) -> Iterator[ResumableRows]:
    """Rows for `path`, finished when the block ends without an error.

    `job` holds, as JSON values, everything that decides the rows. `restart` discards an
    unfinished result instead of continuing it.
    """
    target = Path(path)
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    lock = FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    with _writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        with _writing(target):
            rows = ResumableRows(target, job, restart=restart)
        yield rows
        rows.finish()
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise InputError(f"another job is writing {path}") from error
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _is_whole(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return line.endswith(b"\n")
