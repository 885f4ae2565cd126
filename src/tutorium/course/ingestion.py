"""Documents in, a course out."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from tutorium.course.cleaning import clean
from tutorium.course.document import Document
from tutorium.course.excerpt import Excerpt, canonical_difficulty
from tutorium.course.readers import BY_SUFFIX, read_document
from tutorium.course.report import render_report
from tutorium.course.results import FileResult, Ingestion
from tutorium.course.rows import cut_rows, stored_rows
from tutorium.course.sources import find_sources
from tutorium.errors import InputError, MissingExtraError
from tutorium.explanation.concepts import build_graph
from tutorium.explanation.source import check_source
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import validated
from tutorium.support.files import StrPath, check_writable, replacing
from tutorium.support.progress import progress_bar

_MOST_CHARACTERS_A_WORD = 50


def ingest(
    paths: StrPath | Iterable[StrPath],
    out: StrPath | None = None,
    *,
    subject: str | None = None,
    topic: str | None = None,
    difficulty: str | int | None = None,
    report: StrPath | None = None,
) -> Ingestion:
    """Turn files and folders into excerpts with their concept graphs.

    `subject`, `topic` and `difficulty` overrule the files' own. A file that cannot be read is
    listed in `failed`, and the others go on. `out` gets the course as JSONL, unless there is no
    excerpt, and `report` gets a page that shows it.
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
    if report is not None and Path(report).suffix.lower() in BY_SUFFIX:
        raise InputError(f"the report is a web page, and would overwrite the document {report}")
    sources = find_sources([paths] if isinstance(paths, str | PathLike) else paths, outputs)
    for path in outputs:
        check_writable(path)
    results = [FileResult(name, error=cause) for name, cause in sources.unreadable.items()]
    owners: dict[str, str] = {}
    with progress_bar("Ingesting", len(sources.files), "file") as progress:
        for name, path in sources.files.items():
            result = FileResult(name)
            try:
                _read(path, result, {k: v for k, v in labels.items() if v}, owners)
            except (InputError, MissingExtraError) as error:
                result = FileResult(name, error=str(error))
            owners.update((excerpt.id, name) for excerpt in result.excerpts)
            results.append(result)
            progress.update()
    ingestion = Ingestion(results, sources.skipped)
    _write(ingestion, out, report)
    return ingestion


def _write(ingestion: Ingestion, out: StrPath | None, report: StrPath | None) -> None:
    try:
        with ExitStack() as stack:
            if out is not None and ingestion.excerpts:
                rows = (json.dumps(e.to_row(), ensure_ascii=False) for e in ingestion.excerpts)
                with stack.enter_context(replacing(out)).open("w", encoding="utf-8") as file:
                    file.writelines(f"{row}\n" for row in rows)
            if report is not None:
                page = render_report(ingestion)
                stack.enter_context(replacing(report)).write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}") from error


def _read(path: Path, result: FileResult, labels: dict[str, str], owners: dict[str, str]) -> None:
    document = read_document(path)
    _check_text(document)
    clean(document)
    result.notes += document.notes
    rows = list(cut_rows(document, result, labels)) or list(stored_rows(document, result.file))
    ids: dict[str, str] = {}
    copies: Counter[str] = Counter()
    with progress_bar("Finding concepts", len(rows), "excerpt") as progress:
        for place, row in rows:
            if "id" not in row:
                row["id"] = _new_id(result.file, str(row.get("text")), copies, ids, owners)
            excerpt = validated(Excerpt, {**row, **labels}, place)
            if earlier := ids.get(excerpt.id) or owners.get(excerpt.id):
                raise InputError(f"{place}: id: {excerpt.id!r} is already used by {earlier}")
            ids[excerpt.id] = place
            result.excerpts.append(_with_graph(excerpt, place))
            progress.update()
    result.notes += _ungradable(result.excerpts)
    result.omissions = sorted(document.omissions, key=lambda omission: omission.page or 0)


def _ungradable(excerpts: list[Excerpt]) -> list[str]:
    """A note for each cause for which the grader would refuse some."""
    refused = defaultdict(list)
    for excerpt in excerpts:
        try:
            check_source(excerpt.text)
        except InputError as error:
            refused[str(error)].append(excerpt.id)
    return [f"{len(ids)} cannot be graded, first {ids[0]}: {why}" for why, ids in refused.items()]


def _check_text(document: Document) -> None:
    """Refuse what would otherwise give no excerpt and no reason."""
    texts = [block.text for block in document.blocks if block.text]
    if not (texts or document.rows or any(omission.words for omission in document.omissions)):
        raise InputError("it holds no text; pictures are not read")
    if sum(map(len, texts)) > _MOST_CHARACTERS_A_WORD * sum(b.words for b in document.blocks):
        raise InputError("its text has hardly any spaces, so it cannot be cut into words")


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
