"""A document's rows before they are checked: their text, titles, labels and supplied graphs."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tutorium.course import records
from tutorium.course.cleaning import clean
from tutorium.course.cutting import MAX_WORDS, Cut, cut, heading_of
from tutorium.course.document import Document, Reason
from tutorium.course.excerpt import Excerpt, Origin, canonical_difficulty, named_subject
from tutorium.course.readers import markdown
from tutorium.course.readers import text as plain_text
from tutorium.course.results import FileResult
from tutorium.errors import InputError
from tutorium.explanation.concepts import build_graph
from tutorium.explanation.subjects import canonical_subject
from tutorium.explanation.text.language import is_foreign
from tutorium.support.checks import validated

_MOST_CHARACTERS_A_WORD = 50
_MARKDOWN = re.compile(r"^(?:#{1,6} |```)", re.M)
_PLACEHOLDER_SUBJECTS = ("unspecified", "(unspecified)")
_PLACEHOLDER_TITLE = re.compile(
    r"untitled|^\W*anonymous\W*$|^(?:powerpoint )?presentation\d*$|^(?:word )?document\d*$"
    r"|^slide \d|^microsoft \w+ - |\.\w{3,4}$|^\S+_\S+$",
    re.I,
)


def document_rows(
    document: Document, result: FileResult, labels: dict[str, str]
) -> list[tuple[str, dict[str, Any]]]:
    """Each row with the place to name if it is wrong."""
    _check_text(document)
    clean(document)
    result.notes += document.notes
    rows = list(_cut_rows(document, result, labels))
    result.omissions += sorted(document.omissions, key=lambda omission: omission.page or 0)
    return rows


def stored_rows(source: records.Source, result: FileResult) -> Iterator[tuple[str, dict[str, Any]]]:
    """A row stays one excerpt, except that a dataset's row may be a whole article."""
    is_dataset = records.is_dataset(source)
    if not is_dataset and Path(source).exists() and not Path(source).is_file():
        raise InputError("it is not a regular file")
    for place, typed in records.read_rows(source, result.notes):
        row = {key.strip().lower(): value for key, value in typed.items() if value is not None}
        row = {"origin": {"file": result.file}} | records.tidied(row)
        row["title"] = row.get("title") or str(row.get("id", Path(result.file).stem))
        text = row.get("text")
        is_long = isinstance(text, str) and len(text.split()) > MAX_WORDS
        if is_dataset and is_long and not row.keys() & {"concepts", "key"}:
            try:
                parts = list(_parts(row, result))
            except InputError as error:
                raise InputError(f"{place}: {error}") from error
            yield from ((place, part) for part in parts)
        else:
            yield place, row


def _parts(row: dict[str, Any], result: FileResult) -> Iterator[dict[str, Any]]:
    reader = markdown if _MARKDOWN.search(row["text"]) else plain_text
    document = reader.read(row["text"].encode())
    document.fields = {"title": row["title"]}
    for number, (_, part) in enumerate(document_rows(document, result, {}), start=1):
        own_id = {"id": f"{row['id']}-{number}"} if "id" in row else {}
        yield row | own_id | {"title": part["title"], "text": part["text"]}


def _check_text(document: Document) -> None:
    """Refuse what would otherwise give no excerpt and no reason."""
    texts = [block.text for block in document.blocks if block.text]
    if not (texts or any(omission.words for omission in document.omissions)):
        raise InputError("it holds no text; pictures are not read")
    if sum(map(len, texts)) > _MOST_CHARACTERS_A_WORD * sum(b.words for b in document.blocks):
        raise InputError("its text has hardly any spaces, so it cannot be cut into words")


def _cut_rows(
    document: Document, result: FileResult, labels: dict[str, str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    fields = document.fields
    cuts = _without_foreign(cut(document), document)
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


def _without_foreign(cuts: list[Cut], document: Document) -> list[Cut]:
    """One piece that the grader refuses would stop a training run. A foreign file stays whole."""
    foreign = {piece: None for piece in cuts if is_foreign(piece.text)}
    if 2 * len(foreign) >= len(cuts):
        return cuts
    for piece in foreign:
        document.leave_out(Reason.FOREIGN, piece.text, piece.page)
    return [piece for piece in cuts if piece not in foreign]


def _subject(fields: dict[str, Any], result: FileResult) -> str | None:
    """Office programs and Pandoc have a free-text subject, so an unknown one is no error."""
    named = named_subject(fields)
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
    try:
        graph = build_graph(
            text, concepts=supplied.concepts, prerequisites=supplied.prerequisites or []
        )
    except InputError as error:
        raise InputError(f"front matter: {error}") from error
    found = {mention.concept for mention in graph.mentions(text)}
    named = [name for name in graph.concepts if name in found]
    if not named:
        return {}
    if supplied.prerequisites is None:
        return {"concepts": named}
    return {
        "concepts": named,
        "prerequisites": [e for e in graph.prerequisites if set(e) <= set(named)],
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
