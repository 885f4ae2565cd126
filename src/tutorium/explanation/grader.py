"""The grader: from a source and a response to a grade."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version

from tutorium.errors import InputError
from tutorium.explanation import limits
from tutorium.explanation.assessment import Assessment
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.claims import claims_of, read
from tutorium.explanation.fitted import shipped
from tutorium.explanation.grade import Evidence, Finding, Grade, GradeRequest
from tutorium.explanation.response import Response, analyse_response, embedded
from tutorium.explanation.scoring import nothing, score
from tutorium.explanation.sense import sense_of
from tutorium.explanation.source import Source, analyse_source, check_source
from tutorium.explanation.subjects import weights_for
from tutorium.explanation.text.markup import Page, read_page
from tutorium.explanation.truth.judge import Judge, judge_for
from tutorium.explanation.truth.key import KeyLike, checked_key
from tutorium.explanation.truth.local import read_closely
from tutorium.explanation.truth.verdicts import judged_verdicts, local_verdicts
from tutorium.support.answers import answer_spans
from tutorium.support.files import StrPath

GRADER_VERSION = "2"
"""Rises whenever a score would change."""

# About 120 MB, or 800 usual passages with their keys.
_CACHED_SOURCE_SENTENCES = 40_000
# A batch is graded in parts of about this many characters, which bounds its memory.
_CHARACTERS_AT_ONCE = 200_000
# A GPU gains from sorting the sentences of a whole training step by length.
_CHARACTERS_AT_ONCE_ON_TORCH = 2_000_000


class Grader:
    """Grades explanations of a source text. One grader may serve many threads, and it pickles.

    Give either the options of `load_models` or ready `models`. Nothing is loaded until the first
    response is graded. `judge` names a hosted model at `judge_url` that decides what is true;
    without one, no text leaves the machine.
    """

    def __init__(
        self,
        models: Models | None = None,
        *,
        folder: StrPath | None = None,
        device: str | None = None,
        threads: int | None = None,
        nli: str | None = None,
        judge: Judge | str | None = None,
        judge_url: str | None = None,
    ) -> None:
        if models is None:
            models = load_models(folder, device=device, threads=threads, nli=nli)
        elif (folder, device, threads, nli) != (None,) * 4:
            raise InputError("give the grader either models or the options to load them, not both")
        self._models = models
        self._judge = judge_for(judge, judge_url)
        self._sources: OrderedDict[str, Source] = OrderedDict()
        self._cached_sentences = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._models,), {"_judge": self._judge}

    def versions(self) -> dict[str, str]:
        """What a score depends on, to be stored beside it."""
        own = {"tutorium": version("tutorium"), "grader": GRADER_VERSION}
        return own | self._models.revisions | ({"judge": self._judge.model} if self._judge else {})

    def grade(
        self,
        source: str,
        response: str,
        subject: str | None = None,
        *,
        concepts: Sequence[str] | None = None,
        prerequisites: Sequence[Sequence[str]] | None = None,
        key: KeyLike = None,
    ) -> Grade:
        """Grade `response` as an explanation of `source`.

        `subject` picks the weights. `concepts` and `prerequisites`, as (earlier, later) pairs,
        replace the graph that is otherwise built from the source. `key` holds `facts` and
        `misconceptions`. Raises `InputError` for a bad source, subject, graph or key, and
        `ModelError` when a model fails.
        """
        request = GradeRequest(source, response, subject, concepts, prerequisites, key)
        return self.grade_many([request])[0]

    def grade_many(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        """The grades that `grade` would give, in order, with work that they share done once."""
        for request in requests:
            weights_for(request.subject)
            if not isinstance(request.response, str):
                kind = type(request.response).__name__
                raise InputError(f"the response must be text, not {kind}")
            check_source(request.source)
            checked_key(request.key)
        room = _CHARACTERS_AT_ONCE if self._models.device is None else _CHARACTERS_AT_ONCE_ON_TORCH
        return [grade for part in _parts(requests, room) for grade in self._grade_together(part)]

    def _grade_together(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        sources = [self._source(request) for request in requests]
        grades: dict[int, Grade] = {}
        pages: dict[int, Page] = {}
        for index, request in enumerate(requests):
            if isinstance(page := _page(request.response), Page):
                pages[index] = page
            else:
                grades[index] = nothing(page, self._evidence(sources[index]))
        vectors = embedded(pages.values(), self._models.embedder)
        cases = [(sources[at], analyse_response(pages[at], vectors, sources[at])) for at in pages]
        for index, assessment in zip(pages, self._assess(cases) if cases else (), strict=True):
            grades[index] = score(assessment, weights_for(requests[index].subject))
        return [grades[index] for index in range(len(requests))]

    def _assess(self, cases: Sequence[tuple[Source, Response]]) -> Iterator[Assessment]:
        models, fitted = self._models, shipped()
        # The judge goes first, so that its failure costs no other work.
        judged = self._judge and self._judge.verdicts(
            [
                (" ".join(source.sentences.texts), tuple(x.statement for x in response.sentences))
                for source, response in cases
            ]
        )
        claims = [list(claims_of(*case)) for case in cases]
        read(models.screen, "screen", [claim for own in claims for claim in own])
        senses = [sense_of(case[1], own, fitted) for case, own in zip(cases, claims, strict=True)]
        if not judged:
            read_closely(zip(claims, senses, strict=True), models, fitted)
        for number, ((source, response), own) in enumerate(zip(cases, claims, strict=True)):
            if judged:
                verdicts = judged_verdicts(response, own, judged[number])
            else:
                verdicts = local_verdicts(source, response, own, models.main_role, fitted)
            yield Assessment(source, response, senses[number], verdicts, fitted)

    def _evidence(self, source: Source) -> Evidence:
        return "judge" if self._judge else source.evidence

    def _source(self, request: GradeRequest) -> Source:
        request = replace(request, key=None if self._judge else checked_key(request.key))
        given = request.source, request.concepts, request.prerequisites, request.key
        name = json.dumps(given, default=repr)
        with self._lock:
            if name in self._sources:
                self._sources.move_to_end(name)
                return self._sources[name]
        source = analyse_source(request, self._models.embedder, shipped())
        with self._lock:
            if self._sources.setdefault(name, source) is source:
                self._cached_sentences += source.size
            while self._cached_sentences > _CACHED_SOURCE_SENTENCES:
                self._cached_sentences -= self._sources.popitem(last=False)[1].size
        return source


def _parts(requests: Sequence[GradeRequest], room: int) -> Iterator[Sequence[GradeRequest]]:
    start = size = 0
    for end, request in enumerate(requests, 1):
        size += len(request.source) + len(request.response)
        if size >= room or end == len(requests):
            yield requests[start:end]
            start, size = end, 0


def _page(response: str) -> Page | Finding:
    """What a reader sees of the response, or why it gets 0."""
    if len(response) > limits.MAX_CHARACTERS_WITH_THINKING:
        return _too_long(len(response), limits.MAX_CHARACTERS_WITH_THINKING, "characters in all")
    spans = answer_spans(response)
    length = sum(end - start for start, end in spans)
    if length > limits.MAX_RESPONSE_CHARACTERS:
        return _too_long(length, limits.MAX_RESPONSE_CHARACTERS, "characters")
    page = read_page(response, spans)
    if len(page.sentences) > limits.MAX_SENTENCES:
        return _too_long(len(page.sentences), limits.MAX_SENTENCES, "sentences")
    if page.sentences:
        return page
    if length < len(response):
        return Finding("empty", "The response has only reasoning, which earns nothing.")
    return Finding("empty", "The response has no words for a reader to see.")


def _too_long(size: int, limit: int, unit: str) -> Finding:
    return Finding("too_long", f"The response has {size:,} {unit}, and the limit is {limit:,}.")
