"""The reader: what a tutor's message addresses, gives away, gets wrong and leaves to be done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tutorium.dialogue.reader import checks
from tutorium.dialogue.reader.checks import Finding
from tutorium.dialogue.reader.clauses import TASKS, Clause, read_clauses
from tutorium.dialogue.reader.tracing import SURE, Trace, trace
from tutorium.dialogue.reader.weights import Array, Weights, shipped
from tutorium.dialogue.reader.work import Work
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.truth.judge import Judge, judge_for
from tutorium.support.files import StrPath

_LINES_KEPT = 4096


@dataclass(frozen=True)
class Reading:
    clauses: list[Clause]
    trace: Trace
    given_away: dict[float, Clause]
    falsehoods: list[Finding]

    def does(self, *acts: str) -> bool:
        return any(clause.act in acts for clause in self.clauses)

    @property
    def leaves_a_task(self) -> bool:
        return self.does(*TASKS)


class Reader:
    """Any thread may use it, and it pickles. `judge` is asked only what is false."""

    def __init__(
        self,
        models: Models | None = None,
        weights: Weights | None = None,
        judge: Judge | str | None = None,
        *,
        judge_url: str | None = None,
        folder: StrPath | None = None,
        threads: int | None = None,
    ) -> None:
        self.models = models or load_models(folder, threads=threads, nli="base")
        self.judge = judge_for(judge, judge_url)
        self._weights = weights
        self._vector = lru_cache(_LINES_KEPT)(lambda text: self.models.embedder.embed([text])[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.models, self._weights, self.judge)

    @property
    def weights(self) -> Weights:
        return self._weights or shipped()

    def versions(self) -> dict[str, str]:
        return self.models.revisions | ({"judge": self.judge.model} if self.judge else {})

    def read(self, message: str, work: Work) -> Reading:
        clauses = read_clauses(message, self.models.embedder, self.weights)
        traced = trace(clauses, work, self.embed, self.weights)
        falsehoods = [*checks.wrong_sums(clauses, work), *checks.wrong_facts(clauses)]
        if work.is_paired:  # only then is every number that belongs to the solution known
            place = int(traced.chances.argmax()) if traced.chances.max() >= SURE else None
            falsehoods += [*checks.stray_numbers(clauses, work)]
            falsehoods += [*checks.misleading(clauses, work, place)]
        if self.judge and clauses:
            falsehoods += _judged(self.judge, clauses, work)
        return Reading(clauses, traced, checks.given_away(clauses, work), falsehoods)

    def is_farewell(self, message: str) -> bool:
        """Whether it calls the answer right, and asks nothing more."""
        acts = {c.act for c in read_clauses(message, self.models.embedder, self.weights)}
        return "approve" in acts and not acts & {"blame", *TASKS}

    def embed(self, texts: Sequence[str]) -> Array:
        return np.array([self._vector(text) for text in texts], float).reshape(len(texts), -1)


def _judged(judge: Judge, clauses: Sequence[Clause], work: Work) -> Iterator[Finding]:
    sections = {
        "The problem": work.problem.text,
        "Its right solution": " ".join(line.text for line in work.solution),
        "What the student wrote, which may be wrong": " ".join(x.text for x in work.shown),
    }
    passage = "\n".join(f"{title}: {text}" for title, text in sections.items() if text)
    [verdicts] = judge.verdicts([(passage, tuple(clause.text for clause in clauses))])
    for clause, verdict in zip(clauses, verdicts, strict=True):
        if verdict.label == "false":
            yield Finding("false", verdict.reason or "The judge calls it false.", clause.span)
