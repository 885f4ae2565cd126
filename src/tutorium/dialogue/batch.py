"""Grading a file of replies: in order, in flat memory, and on from where it stopped."""

import hashlib
import json
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from tutorium.dialogue.reader.ratings import RATINGS
from tutorium.dialogue.reader.reader import Reader
from tutorium.dialogue.replies import VERSION, Exchange, grade_exchange
from tutorium.errors import InputError
from tutorium.support.checks import validated
from tutorium.support.files import StrPath
from tutorium.support.journal import Journal
from tutorium.support.json_lines import NO_ID, read_objects, row_id
from tutorium.support.outputs import Kind, Outputs
from tutorium.support.progress import progress_bar

NUMBERS = (*RATINGS, "reward")
GRADES = Kind.rows(
    "a file of grades from `tutorium grade-reply`",
    lambda row: row.keys() in ({"id", "error"}, {"id", *NUMBERS, "findings"}),
)


@dataclass(frozen=True)
class Summary:
    rows: int
    errors: int
    first_error: str | None
    means: dict[str, float]  # of the rows that were graded
    versions: dict[str, Any]


def grade_replies(
    source: StrPath, out: StrPath, reader: Reader, *, restart: bool = False, force: bool = False
) -> Summary:
    """Write to `out` a row for each row of `source`: its grade, or what is wrong with it.

    A model's failure or an interruption leaves `out` as it was, and the same call then goes on.
    """
    source = Path(source)
    if source.exists() and not source.is_file():
        raise InputError(f"cannot read {source}: it is not a regular file")
    total = sum(1 for _ in read_objects(source))
    versions = {"tutorium": metadata.version("tutorium"), "reader": VERSION, **reader.versions()}
    with source.open("rb") as file:
        job = {"input": hashlib.file_digest(file, "sha256").hexdigest(), "versions": versions}
    with ExitStack() as stack:
        outputs = stack.enter_context(Outputs(inputs=[source], force=force))
        scratch = outputs.claim(out, GRADES)
        journal = stack.enter_context(Journal.beside(out, job, restart=restart))
        done = {number for number, _ in journal.entries()}
        with progress_bar("Grading", total - len(done), "row") as progress:
            for number, (line, row) in enumerate(read_objects(source)):
                if number not in done:
                    journal.add(number, **_graded(line, row, reader))
                    progress.update()
        summary = _write(journal, scratch, versions)
        if not summary.means:
            journal.discard()
            raise InputError(
                f"{source} has no row to grade ({summary.first_error or 'it is empty'}). "
                'Each line must be one JSON object with "id", "history" and "reply".'
            )
        outputs.finish()
        journal.discard()
    return summary


def _graded(line: int, row: dict[str, Any] | str, reader: Reader) -> dict[str, Any]:
    if isinstance(row, str) or (name := row_id(row)) is None:
        return {"id": None, "error": f"line {line}: {row if isinstance(row, str) else NO_ID}"}
    try:
        exchange = validated(Exchange, row, f"line {line}")
    except InputError as error:
        return {"id": name, "error": str(error)}
    return {"id": name, **grade_exchange(exchange, reader).to_dict()}


def _write(journal: Journal, path: Path, versions: dict[str, Any]) -> Summary:
    rows, errors, first_error, sums = 0, 0, None, dict.fromkeys(NUMBERS, 0.0)
    with path.open("w", encoding="ascii", newline="\n") as file:
        for _, result in journal.entries():
            file.write(json.dumps(result) + "\n")
            rows += 1
            if "error" in result:
                errors, first_error = errors + 1, first_error or result["error"]
            else:
                sums = {name: total + result[name] for name, total in sums.items()}
    means = {name: total / (rows - errors) for name, total in sums.items() if rows > errors}
    return Summary(rows, errors, first_error, means, versions)
