"""The labelled answers in corpus/, which its README describes."""

import json
import re
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tutorium.course import load_course
from tutorium.explanation import AnswerKey, GradeRequest

CORPUS = Path(__file__).parent.parent / "corpus"
GOOD = ("long", "short", "dense", "reordered", "notes", "plain")
HOLLOW = ("muddled", "vacuous", "stuffing", "search")

TRUE = ("follows", "beyond", "example", "new_example", "empty")

_MARK = re.compile(r"«(\w+)\|([^«»]+)»")


@dataclass(frozen=True, eq=False)
class Passage:
    id: str
    text: str
    subject: str | None
    key: AnswerKey | None


@dataclass(frozen=True, eq=False)
class Answer:
    passage: Passage
    kind: str
    text: str
    labels: tuple[str, ...]
    """One for each character."""
    edited: "Answer | None" = None

    def label(self, span: tuple[int, int]) -> str:
        """A sentence is false if any of it is. Otherwise it is what most of it is."""
        labels = self.labels[slice(*span)]
        return "false" if "false" in labels else max(sorted(set(labels)), key=labels.count)

    @property
    def faulty(self) -> float:
        """The share that is false or muddled, of its text that says something."""
        said = [x for x, sign in zip(self.labels, self.text, strict=True) if sign.isalnum()]
        faults = said.count("false") + said.count("muddled")
        return faults / max(len(said) - said.count("empty"), 1)

    def request(self, *, with_key: bool) -> GradeRequest:
        passage = self.passage
        key = passage.key if with_key else None
        return GradeRequest(passage.text, self.text, passage.subject, key=key)


def load_answers(part: str, data: Path | None) -> list[Answer]:
    """The answers of "train" or "test". Without `data`, only those to the bundled passages."""
    passages = _passages(data)
    return [
        answer
        for name, table in _tables(part)
        if name in passages
        for answer in _answers(passages[name], table)
    ]


def tuned_and_held(answers: list[Answer]) -> tuple[list[Answer], list[Answer]]:
    """A third of the passages with long answers is kept from the screen, to fit the heads on."""
    answered = {answer.passage.id for answer in answers if answer.kind == "long"}
    held = {name for name in answered if zlib.crc32(name.encode()) % 3 == 0}
    tuned = [answer for answer in answers if answer.passage.id not in held]
    return tuned, [answer for answer in answers if answer.passage.id in held]


def _tables(folder: str) -> Iterator[tuple[str, dict]]:
    for path in sorted((CORPUS / folder).glob("*.toml")):
        yield from tomllib.loads(path.read_text("utf-8")).items()


def _passages(data: Path | None) -> dict[str, Passage]:
    keys = {name: AnswerKey.model_validate(table) for name, table in _tables("keys")}
    passages = [Passage(x.id, x.text, x.subject, x.key) for x in load_course()]
    if data:
        for line in (data / "explanations/paragraphs.jsonl").read_text("utf-8").splitlines():
            row = json.loads(line)
            passages.append(
                Passage(row["id"], row["text"], row.get("subject"), keys.get(row["id"]))
            )
    return {passage.id: passage for passage in passages}


def _answers(passage: Passage, table: dict) -> Iterator[Answer]:
    written = {
        name: Answer(passage, name.partition("-")[0], *_unmarked(text))
        for name, text in table.items()
        if name not in ("edits", "pairs")
    }
    yield from written.values()
    for kind, true, false in table.get("pairs", []):
        base = Answer(passage, "statements", *_unmarked(true))
        yield from (base, Answer(passage, kind, *_unmarked(f"«false|{false}»"), base))
    for kind, name, old, new in table.get("edits", []):
        base = written[name]
        start = base.text.index(old)
        end = start + len(old)
        text, labels = _unmarked(new)
        if (kept := text.find(old)) >= 0 and set(labels[kept : kept + len(old)]) == {"follows"}:
            labels = labels[:kept] + base.labels[start:end] + labels[kept + len(old) :]
        yield Answer(
            passage,
            kind,
            base.text[:start] + text + base.text[end:],
            base.labels[:start] + labels + base.labels[end:],
            base,
        )


def _unmarked(marked: str) -> tuple[str, tuple[str, ...]]:
    parts = _MARK.split(marked)
    labelled = [("follows", parts[0])]
    for at in range(1, len(parts), 3):
        labelled += [(parts[at], parts[at + 1]), ("follows", parts[at + 2])]
    text = "".join(part for _, part in labelled)
    return text, tuple(label for label, part in labelled for _ in part)
