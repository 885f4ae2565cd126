"""Reading a course: the bundled passages, or a JSONL file."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tutorium.course.excerpt import Excerpt, Split, canonical_split
from tutorium.course.front_matter import split_front_matter
from tutorium.errors import InputError
from tutorium.support.checks import validated
from tutorium.support.files import MEGABYTE, StrPath, read_text

MAX_COURSE_BYTES = 500 * MEGABYTE
TEST_SHARE = 0.2

_PASSAGES = Path(__file__).with_name("passages")


def load_course(path: StrPath | None = None, split: str | None = None) -> list[Excerpt]:
    """The excerpts of a JSONL file, or of the bundled course when `path` is None.

    `split` is "train", "test" or None for all. A row that names no split gets one from a hash of
    its id. The only row of a one-row file serves as both. The result is never empty.
    """
    wanted = None if split is None else canonical_split(split)
    excerpts = _with_splits(_bundled() if path is None else _stored(path))
    if wanted is None or len(excerpts) == 1:
        return excerpts
    chosen = [excerpt for excerpt in excerpts if excerpt.split == wanted]
    if not chosen:
        raise InputError(f"{path} has no row in the {wanted} split: every row names the other")
    return chosen


def json_rows(text: str, prefix: str = "") -> Iterator[tuple[int, dict[str, object]]]:
    """Each object of a JSONL text, with its line number. Errors start with `prefix`."""
    # Not splitlines(), which also cuts at separators that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, strict=False)
            json.dumps(row, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{prefix}line {number}: half of a \\u escape pair") from error
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply or a number too long")
            raise InputError(
                f"{prefix}line {number}: not JSON ({cause}); write one whole object a line"
            ) from error
        if not isinstance(row, dict):
            raise InputError(f"{prefix}line {number}: expected one object with id and text")
        yield number, row


def _stored(path: StrPath) -> list[Excerpt]:
    if Path(path).is_dir() or Path(path).suffix.lower() in (".md", ".pdf", ".pptx", ".docx"):
        raise InputError(
            f"{path} is not a JSONL file; make one with: tutorium ingest {path} --out course.jsonl"
        )
    excerpts = []
    lines: dict[str, int] = {}
    for number, row in json_rows(read_text(path, max_bytes=MAX_COURSE_BYTES), f"{path}, "):
        excerpt = validated(Excerpt, row, f"{path}, line {number}")
        if lines.setdefault(excerpt.id, number) != number:
            raise InputError(
                f"{path}, line {number}: id: {excerpt.id!r} is already on line {lines[excerpt.id]}"
            )
        excerpts.append(excerpt)
    if not excerpts:
        raise InputError(f"{path} has no rows")
    return excerpts


@cache
def _bundled() -> list[Excerpt]:
    excerpts = []
    for path in sorted(_PASSAGES.glob("*/*.md")):
        fields, body = split_front_matter(path.read_text(encoding="utf-8"))
        origin = {"file": path.relative_to(_PASSAGES).as_posix()}
        row = {**fields, "id": path.stem, "text": body, "origin": origin}
        excerpts.append(validated(Excerpt, row, path))
    return excerpts


def _with_splits(excerpts: list[Excerpt]) -> list[Excerpt]:
    draws = {excerpt.id: _draw(excerpt.id) for excerpt in excerpts if excerpt.split is None}
    drawn: dict[str, Split] = {
        name: "test" if draw < TEST_SHARE else "train" for name, draw in draws.items()
    }
    present = {excerpt.split or drawn[excerpt.id] for excerpt in excerpts}
    if draws and "train" not in present:
        drawn[max(draws, key=draws.__getitem__)] = "train"
    elif draws and "test" not in present and len(excerpts) > 1:
        drawn[min(draws, key=draws.__getitem__)] = "test"
    return [
        excerpt.model_copy(update={"split": excerpt.split or drawn[excerpt.id]})
        for excerpt in excerpts
    ]


def _draw(excerpt_id: str) -> float:
    """A number in [0, 1) that depends on the id alone, so new rows move no old one."""
    return int.from_bytes(hashlib.sha256(excerpt_id.encode()).digest()[:6]) / 2**48
