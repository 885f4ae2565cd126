"""Documents in, a course out."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from tutorium.course.cleaning import clean
from tutorium.course.cutting import Cut, cut, heading_of
from tutorium.course.document import Document
from tutorium.course.excerpt import Excerpt, Origin, canonical_difficulty
from tutorium.course.readers import read_document
from tutorium.course.report import render_report
from tutorium.course.results import FileResult, Ingestion
from tutorium.course.sources import find_sources
from tutorium.errors import InputError, MissingExtraError
from tutorium.explanation.concepts import build_graph
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import validated
from tutorium.support.files import StrPath, replacing
from tutorium.support.progress import progress_bar

_MOST_CHARACTERS_A_WORD = 50
_PLACEHOLDER_SUBJECTS = ("unspecified", "(unspecified)")
_PLACEHOLDER_TITLE = re.compile(
    r"untitled|anonymous|^(?:powerpoint )?presentation\d*$|^(?:word )?document\d*$|^slide \d"
    r"|^microsoft |\.\w{3,4}$|^\S+_\S+$",
    re.I,
)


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
    sources = find_sources([paths] if isinstance(paths, str | PathLike) else paths, outputs)
    for path in outputs:
        _check_writable(path)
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


class _TrialOverError(Exception):
    """Ends a trial write, so that it leaves nothing behind."""


def _check_writable(path: StrPath) -> None:
    """Refuse a path that cannot be written before the long work, not after."""
    with suppress(_TrialOverError), replacing(path):
        raise _TrialOverError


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
    rows = list(_cut_rows(document, result, labels)) or list(_stored_rows(document, result.file))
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
    result.omissions = sorted(document.omissions, key=lambda omission: omission.page or 0)


def _check_text(document: Document) -> None:
    """Refuse what would otherwise give no excerpt and no reason."""
    texts = [block.text for block in document.blocks if block.text]
    if not (texts or document.rows or any(omission.words for omission in document.omissions)):
        raise InputError("it holds no text; pictures are not read")
    if sum(map(len, texts)) > _MOST_CHARACTERS_A_WORD * sum(b.words for b in document.blocks):
        raise InputError("its text has hardly any spaces, so it cannot be cut into words")


def _stored_rows(document: Document, file: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for line, typed in document.rows.items():
        row = {key.strip().lower(): value for key, value in typed.items() if value is not None}
        title = row.get("title") or str(row.get("id", Path(file).stem))
        yield f"line {line}", {"origin": {"file": file}, **row, "title": title}


def _cut_rows(
    document: Document, result: FileResult, labels: dict[str, str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    fields = document.fields
    cuts = cut(document)
    shared = {name: fields.get(name) for name in ("topic", "difficulty", "split")}
    if "subject" not in labels:
        shared["subject"] = _subject(fields, result)
    if shared["difficulty"] and "difficulty" not in labels:
        try:
            canonical_difficulty(shared["difficulty"])
        except InputError as error:
            result.notes.append(f"ignored its {error}")
            del shared["difficulty"]
    titles = _titles(cuts, _document_title(document, result.file))
    for piece, title in zip(cuts, titles, strict=True):
        origin = Origin(file=result.file, page=piece.page, heading=(piece.headings or [None])[-1])
        row = {**shared, "title": title, "text": piece.text, "origin": origin}
        yield "front matter", row | _supplied_graph(fields, piece.text, is_whole=len(cuts) == 1)


def _subject(fields: dict[str, Any], result: FileResult) -> str | None:
    """Office programs and Pandoc have a free-text subject, so an unknown one is no error."""
    metadata = fields.get("metadata")
    named = fields.get("subject") or (
        metadata.get("subject") if isinstance(metadata, dict) else None
    )
    try:
        return canonical_subject(None if named in _PLACEHOLDER_SUBJECTS else named)
    except InputError as error:
        result.notes.append(f"ignored its {error}")
        return None


def _supplied_graph(fields: dict[str, Any], text: str, *, is_whole: bool) -> dict[str, Any]:
    """The front matter's graph. Of a file's several excerpts, each gets the part that it names."""
    concepts, edges = fields.get("concepts"), fields.get("prerequisites")
    if not concepts:  # `prerequisites` alone lists what the reader should know already
        return {}
    if isinstance(concepts, str):
        concepts = [name.strip() for name in concepts.split(",")]
    row = {"id": "graph", "text": text, "concepts": concepts, "prerequisites": edges}
    supplied = validated(Excerpt, row, "front matter")
    if is_whole:
        return {"concepts": supplied.concepts, "prerequisites": supplied.prerequisites}
    graph = build_graph(text, concepts=supplied.concepts, prerequisites=[])
    found = {mention.concept for mention in graph.mentions(text)}
    named = [name for name in graph.concepts if name in found]
    if not named:
        return {}
    if supplied.prerequisites is None:
        return {"concepts": named}
    return {
        "concepts": named,
        "prerequisites": [e for e in supplied.prerequisites if set(e) <= set(named)],
    }


def _document_title(document: Document, file: str) -> str:
    title = document.fields.get("title")
    if isinstance(title, str) and title.strip() and not _PLACEHOLDER_TITLE.search(title):
        return " ".join(title.split())
    return re.sub(r"[_\s-]+", " ", Path(file).stem).strip()


def _titles(cuts: list[Cut], document_title: str) -> list[str]:
    """Titles that come up more than once are numbered."""
    titles = [heading_of([document_title, *piece.headings]) for piece in cuts]
    totals = Counter(titles)
    counts: Counter[str] = Counter()
    for index, title in enumerate(titles):
        counts[title] += 1
        if totals[title] > 1:
            titles[index] = f"{title} ({counts[title]})"
    return titles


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
