"""Grading a file of explanations: in order, in flat memory, and on from where it stopped."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tutorium import teaching
from tutorium.errors import InputError, MissingExtraError, ModelError
from tutorium.evaluation import format_1
from tutorium.evaluation.grading_rows import BatchLine, read_entries
from tutorium.evaluation.mapping import Map
from tutorium.explanation import Grader, GradeRequest
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.subjects import canonical_subject
from tutorium.explanation.truth.judge import Judge, judge_for
from tutorium.support.chat import is_declined
from tutorium.support.files import StrPath
from tutorium.support.journal import Journal
from tutorium.support.outputs import Kind, Outputs
from tutorium.support.progress import progress_bar

__all__ = ["BatchSummary", "grade_file"]

Result = dict[str, Any]

_DECLINED = "the judge declined it"

GRADES = Kind.rows(
    "a file of grades from `tutorium grade`",
    lambda row: (
        row.keys() == {"id", "error", "versions"}
        or (row.keys() >= {"id", "composite", "versions"} and "response" not in row)
    ),
)


@dataclass(frozen=True)
class BatchSummary:
    rows: int
    resumed: int  # rows that an earlier run had written
    errors: int
    first_error: str | None
    passed: int
    mean_reward: float | None  # of the rows that were graded
    versions: Mapping[str, object]
    declined: int = 0  # the errors that are a judge's refusals


def grade_file(
    source: StrPath,
    out: StrPath,
    *,
    models: Models | None = None,
    judge: Judge | str | None = None,
    judge_url: str | None = None,
    subject: str | None = None,
    restart: bool = False,
    force: bool = False,
    rows_at_once: int | None = None,
    map_tasks: Map = map,
) -> BatchSummary:
    """Write to `out` a row for each row of `source`: its grade, or what is wrong with it.

    `subject` is for rows that name none. A GPU or a judge gains from several `rows_at_once`. A
    model's failure raises `ModelError` and leaves `out` as it was, as any interruption does; the
    same call then goes on from the last whole row. With `force`, `out` may be any file.
    """
    source, models, subject = Path(source), models or load_models(), canonical_subject(subject)
    judge = judge_for(judge, judge_url)
    if rows_at_once is None:
        rows_at_once = judge.concurrency if judge else 1
    if rows_at_once < 1:
        raise InputError(f"rows_at_once must be at least 1, not {rows_at_once}")
    total = _count_rows(source)
    with ExitStack() as stack:
        outputs = stack.enter_context(Outputs(inputs=[source], force=force))
        scratch = outputs.claim(out, GRADES)
        versions = teaching.versions(_grader(models, judge))
        job = {"input": _digest(source), "subject": subject, "versions": versions}
        format_1.adopt_batch(Path(out), job, (entry.id for entry in read_entries(source)), restart)
        journal = stack.enter_context(Journal.beside(out, job, restart=restart))
        resumed = sum(1 for _ in _saved(journal))
        tasks = _chunks(islice(read_entries(source), resumed, total), rows_at_once)
        results = map_tasks(partial(_grade_entries, models, judge, versions, subject), tasks)
        with progress_bar("Grading", total - resumed, "row") as progress:
            for number, result in enumerate(chain.from_iterable(results), resumed):
                journal.add(number, **result)
                progress.update()
        if _digest(source) != job["input"]:
            journal.discard()
            raise InputError(f"{source} changed while it was being graded")
        with scratch.open("w", encoding="ascii", newline="\n") as file:
            file.writelines(json.dumps(result) + "\n" for result in _saved(journal))
        summary = _summary(_saved(journal), resumed, versions)
        if summary.declined and summary.mean_reward is None:
            journal.discard()
            raise ModelError(f"no row could be graded ({summary.first_error})")
        if summary.declined and outputs.would_lose_rows(scratch):
            raise ModelError(
                f"the judge declined {summary.declined:,} of the rows, so {out} is kept; "
                "--force replaces it, and --restart asks again"
            )
        if summary.mean_reward is None and outputs.would_lose_rows(scratch):
            journal.discard()
            raise InputError(f"no row could be graded, so {out} is kept ({summary.first_error})")
        outputs.finish()
        journal.discard()
    return summary


def _saved(journal: Journal) -> Iterator[Result]:
    """The results so far, up to the first that is missing."""
    wanted = 0
    for number, result in journal.entries():
        if number == wanted:
            wanted += 1
            yield result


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


def _chunks(entries: Iterator[BatchLine], size: int) -> Iterator[list[BatchLine]]:
    return iter(lambda: list(islice(entries, size)), [])


@lru_cache(maxsize=1)
def _grader(models: Models, judge: Judge | None) -> Grader:
    """One for each process, so that a worker keeps its analysed sources from task to task."""
    return Grader(models=models, judge=judge)


def _grade_entries(
    models: Models,
    judge: Judge | None,
    versions: Mapping[str, object],
    subject: str | None,
    entries: Sequence[BatchLine],
) -> list[Result]:
    grader = _grader(models, judge)
    if (own := teaching.versions(grader)) != versions:
        raise ModelError(f"a worker has {own}, but the job needs {versions}")
    return [result | {"versions": versions} for result in _results(grader, subject, entries)]


def _results(grader: Grader, subject: str | None, entries: Sequence[BatchLine]) -> list[Result]:
    try:
        grades = grader.grade_many([_request(entry, subject) for entry in entries])
    except Exception as error:  # even a fault of ours on one text must not stop the job for good
        declined = is_declined(error)
        if isinstance(error, ModelError | MissingExtraError | MemoryError) and not declined:
            raise
        if len(entries) > 1:  # find out which
            return [_results(grader, subject, [entry])[0] for entry in entries]
        cause = error if isinstance(error, InputError) else f"the grader failed: {error!r}"
        cause = f"{_DECLINED}: {error}" if declined else cause
        return [{"id": entries[0].id, "error": f"line {entries[0].line}: {cause}"}]
    return [
        {"id": entry.id, **grade.to_dict()} for entry, grade in zip(entries, grades, strict=True)
    ]


def _request(entry: BatchLine, subject: str | None) -> GradeRequest:
    if (row := entry.row) is None:
        raise InputError(entry.problem)
    subject = row.subject or subject
    return GradeRequest(row.source, row.response, subject, row.concepts, row.prerequisites, row.key)


def _summary(
    results: Iterable[Result], resumed: int, versions: Mapping[str, object]
) -> BatchSummary:
    graded = errors = declined = passed = 0
    reward, first_error = 0.0, None
    for result in results:
        if "error" in result:
            errors += 1
            declined += result["error"].partition(": ")[2].startswith(_DECLINED)
            first_error = first_error or result["error"]
        else:
            graded += 1
            passed += result["passed"]
            reward += result["reward"]
    mean = reward / graded if graded else None
    rows = graded + errors
    return BatchSummary(rows, resumed, errors, first_error, passed, mean, versions, declined)
