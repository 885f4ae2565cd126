"""Documents in, a course out."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorium.course import records
from tutorium.course.document import Document, Reason
from tutorium.course.excerpt import Excerpt, canonical_difficulty
from tutorium.course.key_writing import KeyWriter, key_of, stored_keys
from tutorium.course.readers import BY_SUFFIX, read_document
from tutorium.course.report import render_report
from tutorium.course.results import FileResult, Ingestion, KeyReport
from tutorium.course.rows import document_rows, stored_rows
from tutorium.course.shelf import Course, Shelf
from tutorium.course.sources import Sources, find_sources, has_rows
from tutorium.errors import InputError, MissingExtraError, ModelError
from tutorium.explanation import AnswerKey
from tutorium.explanation.backends import Models
from tutorium.explanation.concepts import build_graph
from tutorium.explanation.source import check_source
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import validated
from tutorium.support.files import StrPath
from tutorium.support.journal import Journal, digest
from tutorium.support.outputs import Kind, Outputs
from tutorium.support.progress import progress_bar

if TYPE_CHECKING:
    from tutorium.course.matching import SkillMatcher
    from tutorium.student import Curriculum, Population

COURSE = Kind.rows(
    "a course from `tutorium ingest`",
    lambda row: (
        list(row)[:4] == ["format", "id", "title", "subject"]
        and {"text", "concepts", "prerequisites"} <= row.keys() <= Excerpt.model_fields.keys()
    ),
)
REPORT = Kind.page("a report from `tutorium ingest`", "Your course")


def ingest(
    paths: records.Source | Iterable[records.Source],
    out: StrPath | None = None,
    *,
    subject: str | None = None,
    topic: str | None = None,
    difficulty: str | int | None = None,
    students: "StrPath | Population | None" = None,
    curriculum: "StrPath | Curriculum | None" = None,
    corrections: StrPath | None = None,
    report: StrPath | None = None,
    keys: KeyWriter | None = None,
    models: Models | None = None,
    force: bool = False,
) -> Ingestion:
    """Turn files, folders and datasets into excerpts with their concept graphs.

    `subject`, `topic` and `difficulty` overrule the files' own. A file that cannot be read is
    listed in `failed`, and the others go on. `out` gets the course as JSONL, unless there is no
    excerpt, and `report` gets a page that shows it. Without `force`, they replace only what this
    function wrote, and not if a failed file would cost the older course its rows.

    With `students` or a `curriculum`, each excerpt's topic is the skill that it teaches, as listed
    in `matches`, by the embedder of `models`. `corrections` is a file that overrules them.
    `keys` writes an answer key for each excerpt that has none, here or in the older course.
    """
    labels = {
        "subject": canonical_subject(subject),
        "topic": topic,
        "difficulty": None if difficulty is None else canonical_difficulty(difficulty),
    }
    outputs = [path for path in (out, report) if path is not None]
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise InputError("the course and the report need different files")
    # `--report a.md b.md` makes a report of what was meant as an input.
    if report is not None and _is_other_format(Path(report)):
        raise InputError(f"the report is a web page, and would overwrite the document {report}")
    is_one = isinstance(paths, str | PathLike) or type(paths).__module__.startswith("datasets.")
    sources = find_sources([paths] if is_one else paths, outputs)
    inputs = {name: path for name, path in sources.files.items() if isinstance(path, Path)}
    for name, path in inputs.items():
        if path.suffix == ".html" and path.is_file() and _is_report(path):
            sources.skipped[name] = "an earlier run's report"
            del sources.files[name]
    matcher = None
    if any(each is not None for each in (students, curriculum, corrections)):
        from tutorium.course.matching import SkillMatcher  # it loads the simulator's compiler

        matcher = SkillMatcher.of(students, curriculum, corrections, models)
    settings = [
        each for each in (students, curriculum, corrections) if isinstance(each, str | PathLike)
    ]
    target = None if out is None else Path(out)
    with ExitStack() as stack:
        files = stack.enter_context(Outputs(inputs=[*inputs.values(), *settings], force=force))
        course = None if out is None else files.claim(out, COURSE)
        page = None if report is None else files.claim(report, REPORT)
        ingestion = _read_all(sources, labels, matcher)
        if earlier := dict(stored_keys(target)) if target else {}:
            _give_keys(ingestion, lambda excerpt: earlier.get(digest(excerpt.text)))
        journal = stack.enter_context(keys.journal(target) if keys else Journal(None, {}))
        if keys:
            ingestion.keys = _write_keys(ingestion, keys, journal)
        try:
            ingestion = _write(ingestion, files, course, page)
        except OSError as error:
            raise InputError(f"cannot write the output: {error.strerror}") from error
        files.finish()
        if not ingestion.older_course_kept:
            journal.discard()
    return ingestion


def _write_keys(ingestion: Ingestion, keys: KeyWriter, journal: Journal) -> KeyReport:
    wanting = Course(entry for entry in ingestion.excerpts.entries if not entry.load().key)
    report = keys.write(wanting, len(wanting), journal)
    if report.failed and len(report.failed) == len(ingestion.excerpts):
        raise ModelError(f"no key could be written: {next(iter(report.failed.values()))}")
    _give_keys(ingestion, lambda excerpt: key_of(excerpt, journal))
    return report


def _give_keys(ingestion: Ingestion, find: Callable[[Excerpt], AnswerKey | None]) -> None:
    shelf = Shelf()
    for result in ingestion.files:
        keyed = (x.model_copy(update={"key": x.key or find(x)}) for x in result.excerpts)
        result.excerpts = Course(map(shelf.put, keyed))


def _is_other_format(path: Path) -> bool:
    entry = BY_SUFFIX.get(path.suffix.lower())
    return entry.module != "html" if entry else has_rows(path)


def _is_report(path: Path) -> bool:
    with suppress(OSError):  # reading it will name the cause
        return REPORT.recognises(path)
    return False


def _read_all(
    sources: Sources, labels: dict[str, str | None], matcher: "SkillMatcher | None"
) -> Ingestion:
    results = [FileResult(name, error=cause) for name, cause in sources.unreadable.items()]
    owners: dict[str, str] = {}
    shelf = Shelf()
    with progress_bar("Ingesting", len(sources.files), "file") as progress:
        for name, path in sources.files.items():
            result = FileResult(name)
            try:
                excerpts = _read(path, result, {k: v for k, v in labels.items() if v}, owners)
                excerpts = map(matcher.labelled, excerpts) if matcher else excerpts
                result.excerpts = Course(map(shelf.put, excerpts))
            except (InputError, MissingExtraError) as error:
                result = FileResult(name, error=str(error))
            owners.update((entry.id, name) for entry in result.excerpts.entries)
            results.append(result)
            progress.update()
    ingestion = Ingestion(results, sources.skipped)
    if matcher:
        if not ingestion.failed:
            matcher.check_corrections()
        found = {match.id: match for match in matcher.matches}
        ingestion.matches = [found[entry.id] for entry in ingestion.excerpts.entries]
        ingestion.skills = matcher.skills
    return ingestion


def _write(
    ingestion: Ingestion, files: Outputs, course: Path | None, page: Path | None
) -> Ingestion:
    if page is not None:
        page.write_text(render_report(ingestion), encoding="utf-8")
    if course is None:
        return ingestion
    rows = (json.dumps(excerpt.to_row(), ensure_ascii=False) for excerpt in ingestion.excerpts)
    with course.open("w", encoding="utf-8") as file:
        file.writelines(f"{row}\n" for row in rows)
    if (ingestion.failed or not ingestion.excerpts) and files.would_lose_rows(course):
        files.withdraw(*filter(None, (course, page)))
        return replace(ingestion, older_course_kept=True)
    if not ingestion.excerpts:
        files.withdraw(course)
    return ingestion


def _read(
    source: records.Source, result: FileResult, labels: dict[str, str], owners: dict[str, str]
) -> Iterator[Excerpt]:
    rows: Iterable[tuple[str, dict[str, Any]]]
    if has_rows(source):
        rows, total = stored_rows(source, result), None
    else:
        rows = document_rows(read_document(source), result, labels)
        total = len(rows)
    is_dataset = records.is_dataset(source)
    ids: dict[str, str] = {}
    copies: Counter[str] = Counter()
    repeats = Document()
    refused = defaultdict(list)
    with progress_bar("Finding concepts", total, "excerpt") as progress:
        for place, row in rows:
            if "id" not in row and is_dataset:
                row["id"] = records.text_id(row)
                if row["id"] in ids or row["id"] in owners:
                    repeats.leave_out(Reason.REPEATED, str(row["text"]))
                    continue
            elif "id" not in row:
                row["id"] = _new_id(result.file, str(row.get("text")), copies, ids, owners)
            excerpt = validated(Excerpt, {**row, **labels}, place)
            if earlier := ids.get(excerpt.id) or owners.get(excerpt.id):
                raise InputError(f"{place}: id: {excerpt.id!r} is already used by {earlier}")
            ids[excerpt.id] = place
            try:
                check_source(excerpt.text)
            except InputError as error:
                refused[str(error)].append(excerpt.id)
            yield _with_graph(excerpt, place)
            progress.update()
    result.omissions += repeats.omissions
    result.notes += [
        f"{len(n)} cannot be graded, first {n[0]}: {why}" for why, n in refused.items()
    ]
    if not (ids or result.omissions):
        raise InputError("it holds no text")


def _new_id(file: str, text: str, copies: Counter[str], *taken: dict[str, str]) -> str:
    """From the file's name and the text alone, so an edit elsewhere moves no id or split."""
    stem = re.sub(r"[\W_]+", "-", Path(file).stem.lower()).strip("-")[:40] or "excerpt"
    base = name = f"{stem}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    while any(name in ids for ids in taken):
        copies[base] += 1
        name = f"{base}-{copies[base] + 1}"
    return name


def _with_graph(excerpt: Excerpt, place: str) -> Excerpt:
    try:
        graph = build_graph(
            excerpt.text, concepts=excerpt.concepts, prerequisites=excerpt.prerequisites
        )
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    return excerpt.model_copy(
        update={"concepts": list(graph.concepts), "prerequisites": list(graph.prerequisites)}
    )
