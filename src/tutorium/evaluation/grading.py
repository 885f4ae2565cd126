"""Grading a file of explanations: in order, in flat memory, and on from where it stopped."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tutorium import teaching
from tutorium.errors import InputError, MissingExtraError, ModelError
from tutorium.evaluation.grading_rows import Entry, read_entries
from tutorium.evaluation.mapping import Map
from tutorium.evaluation.resumable import resumable
from tutorium.explanation import Grader, GradeRequest
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.files import StrPath
from tutorium.support.progress import progress_bar

__all__ = ["BatchSummary", "grade_file"]

Result = dict[str, Any]


@dataclass(frozen=True)
class BatchSummary:
    rows: int
    resumed: int  # rows that an earlier run had written
    errors: int
    first_error: str | None
    passed: int
    mean_reward: float | None  # of the rows that were graded
    versions: Mapping[str, object]


def grade_file(
    source: StrPath,
    out: StrPath,
    *,
    models: Models | None = None,
    subject: str | None = None,
    restart: bool = False,
    rows_at_once: int = 1,
    map_tasks: Map = map,
) -> BatchSummary:
    """Write to `out` a row for each row of `source`: its grade, or what is wrong with it.

    `subject` is for rows that name none. Only a GPU gains from several `rows_at_once`. A model's
    failure raises `ModelError` and leaves `out` unfinished, as any interruption does; the same
    call then goes on from the last whole row.
    """
    source, models, subject = Path(source), models or load_models(), canonical_subject(subject)
    if rows_at_once < 1:
        raise InputError(f"rows_at_once must be at least 1, not {rows_at_once}")
    total = _count_rows(source)
    if Path(out).exists() and Path(out).samefile(source):
        raise InputError(f"{out} is the input; choose another file for the grades")
    versions = teaching.versions(_grader(models))
    job = {"input": _digest(source), "subject": subject, "versions": versions}
    with resumable(out, job, restart=restart) as rows:
        resumed = rows.done
        tasks = _chunks(islice(read_entries(source), resumed, total), rows_at_once)
        results = map_tasks(partial(_grade_entries, models, versions, subject), tasks)
        with progress_bar("Grading", total - resumed, "row") as progress:
            for result in chain.from_iterable(results):
                rows.append(result)
                progress.update()
        if _digest(source) != job["input"]:
            raise InputError(f"{source} changed while it was being graded")
    return _summary(rows.written(), resumed, versions)


def _count_rows(path: Path) -> int:
    """Refuses a file of another kind before any work is done or any result replaced."""
    if path.exists() and not path.is_file():
        raise InputError(f"cannot read {path}: it is not a regular file")
    count, usable, first = 0, False, None
    try:
        for entry in read_entries(path):
            count += 1
            usable |= entry.id is not None
            first = first or entry
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not usable:
        cause = f"line {first.line}: {first.problem}" if first else "it is empty"
        raise InputError(
            f"{path} has no row to grade ({cause}). "
            'Each line must be one JSON object with "id", "source" and "response".'
        )
    return count


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _chunks(entries: Iterator[Entry], size: int) -> Iterator[list[Entry]]:
    return iter(lambda: list(islice(entries, size)), [])


@lru_cache(maxsize=1)
def _grader(models: Models) -> Grader:
    """One for each process, so that a worker keeps its analysed sources from task to task."""
    return Grader(models=models)


def _grade_entries(
    models: Models, versions: Mapping[str, object], subject: str | None, entries: Sequence[Entry]
) -> list[Result]:
    grader = _grader(models)
    if (own := teaching.versions(grader)) != versions:
        raise ModelError(f"a worker has {own}, but the job needs {versions}")
    return [result | {"versions": versions} for result in _results(grader, subject, entries)]


def _results(grader: Grader, subject: str | None, entries: Sequence[Entry]) -> list[Result]:
    try:
        grades = grader.grade_many([_request(entry, subject) for entry in entries])
    except (ModelError, MissingExtraError, MemoryError):
        raise
    except Exception as error:  # even a fault of ours on one text must not stop the job for good
        if len(entries) > 1:  # find out which
            return [_results(grader, subject, [entry])[0] for entry in entries]
        cause = error if isinstance(error, InputError) else f"the grader failed: {error!r}"
        return [{"id": entries[0].id, "error": f"line {entries[0].line}: {cause}"}]
    return [
        {"id": entry.id, **grade.to_dict()} for entry, grade in zip(entries, grades, strict=True)
    ]


def _request(entry: Entry, subject: str | None) -> GradeRequest:
    if (row := entry.row) is None:
        raise InputError(entry.problem)
    subject = row.subject or subject
    return GradeRequest(row.source, row.response, subject, row.concepts, row.prerequisites)


def _summary(
    results: Iterable[Result], resumed: int, versions: Mapping[str, object]
) -> BatchSummary:
    graded = errors = passed = 0
    reward, first_error = 0.0, None
    for result in results:
        if "error" in result:
            errors += 1
            first_error = first_error or result["error"]
        else:
            graded += 1
            passed += result["passed"]
            reward += result["reward"]
    mean = reward / graded if graded else None
    return BatchSummary(graded + errors, resumed, errors, first_error, passed, mean, versions)
