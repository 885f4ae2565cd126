"""The one way in which a command writes its files.

    with Outputs(inputs=[options.log], force=options.force) as outputs:
        scratch = outputs.claim(options.out, POPULATION)  # before the work: it may refuse
        scratch.write_text(work())

A file is replaced only if the same command wrote it, by a whole result, atomically, under a lock
and with its mode. What wrote a file is told from its content, so files may be moved and copied.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from tutorium.errors import InputError
from tutorium.support.files import (
    MEGABYTE,
    StrPath,
    locked,
    put_in_place,
    scratch_for,
    writable_target,
)

_HEAD_BYTES = 100_000
_LONGEST_ROW = 100 * MEGABYTE


@dataclass(frozen=True)
class Kind:
    """What a command writes to one of its outputs."""

    name: str  # as in "it is not ...": "a course from `tutorium ingest`"
    recognises: Callable[[Path], bool]

    @classmethod
    def starting(cls, name: str, pattern: bytes) -> "Kind":
        def recognises(path: Path) -> bool:
            with path.open("rb") as file:
                return re.match(pattern, file.read(_HEAD_BYTES), re.DOTALL) is not None

        return cls(name, recognises)

    @classmethod
    def page(cls, name: str, title: str) -> "Kind":
        """A page from `render_page` whose title matches the pattern `title`."""
        head = rf"<!doctype html>.{{0,300}}?<title>(?:{title}) · Tutorium</title>"
        return cls.starting(name, head.encode())

    @classmethod
    def rows(cls, name: str, fits: Callable[[dict[str, Any]], bool]) -> "Kind":
        """JSON Lines, of which every row `fits`."""
        return cls(name, lambda path: all(isinstance(r, dict) and fits(r) for r in _rows(path)))


class _Claim(NamedTuple):
    path: StrPath
    target: Path
    kind: Kind


class Outputs:
    """The files of one run. They take their places when the block ends without an error.

    `force` lets them replace any file but one of the `inputs`, where None stands for no file.
    """

    def __init__(self, *, inputs: Iterable[StrPath | None] = (), force: bool = False) -> None:
        self._inputs = [path for path in inputs if path]
        self._force = force
        self._claims: dict[Path, _Claim] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._stack:
            if error_type is None:
                self.finish()

    def claim(self, path: StrPath, kind: Kind) -> Path:
        """An empty scratch file that will become `path`."""
        if any(_is_same(path, other) for other in self._inputs):
            raise InputError(
                f"{path} is both an input and an output, and the run would overwrite it"
            )
        if any(_is_same(path, other.path) for other in self._claims.values()):
            raise InputError(f"{path} is named for two outputs; one would overwrite the other")
        claim = _Claim(path, writable_target(path), kind)
        self._stack.enter_context(locked(claim.target))
        if not self._may_replace(claim):
            raise InputError(
                f"{path} exists and is not {kind.name}. "
                "Choose another name, or overwrite it with --force."
            )
        scratch = self._stack.enter_context(scratch_for(claim.target))
        self._claims[scratch] = claim
        return scratch

    def would_lose_rows(self, scratch: Path) -> bool:
        """For a result with failures in it: whether the older file has good rows that it lacks.

        If so, `withdraw` it. With `force`, nothing counts as a loss.
        """
        target = self._claims[scratch].target
        if self._force or not target.exists():
            return False
        new = {hash(json.dumps(row)) for row in _rows(scratch)}
        older = (row for row in _rows(target) if row and "error" not in row)
        return any(hash(json.dumps(row)) not in new for row in older)

    def withdraw(self, *scratches: Path) -> None:
        """Leave the files that these would have replaced as they are."""
        for scratch in scratches:
            del self._claims[scratch]

    def _may_replace(self, claim: _Claim) -> bool:
        target = claim.target
        try:
            is_free = self._force or not target.exists() or target.stat().st_size == 0
            return is_free or claim.kind.recognises(target)
        except OSError as error:
            raise InputError(f"cannot read {claim.path}: {error.strerror}") from error

    def finish(self) -> None:
        """Put the files in place now, so that a journal can be discarded while it is locked."""
        for scratch, claim in list(self._claims.items()):
            if not self._may_replace(claim):
                kept = scratch.rename(scratch.with_name(scratch.name.lstrip(".")))
                del self._claims[scratch]
                self.finish()
                raise InputError(
                    f"something else wrote {claim.path} during the run, so the result is in {kept}"
                )
        put_in_place({scratch: claim.target for scratch, claim in self._claims.items()})
        self._claims.clear()


def _is_same(one: StrPath, other: StrPath) -> bool:
    with suppress(OSError):
        return Path(one).samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _rows(path: Path) -> Iterator[Any]:
    """None for a line that is not JSON, unless it is a last row that a crash cut short."""
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_ROW), b"")):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                is_torn = number > 0 and line.startswith((b"{", b"\0")) and not line.endswith(b"\n")
                if line.strip() and not is_torn:
                    yield None
