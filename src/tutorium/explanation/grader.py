"""The grader: from a source and a response to a grade."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np

from tutorium.errors import InputError
from tutorium.explanation import limits
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.evidence import Evidence
from tutorium.explanation.grade import Finding, Grade, GradeRequest
from tutorium.explanation.markup import Page, answer_spans, read_page
from tutorium.explanation.response import analyse_response
from tutorium.explanation.scoring import nothing, score
from tutorium.explanation.source import Source, analyse_source, check_source
from tutorium.explanation.subjects import weights_for
from tutorium.explanation.verdicts import judge
from tutorium.support.files import StrPath

GRADER_VERSION = "1"
"""Rises whenever a score would change."""

# About 35 MB, or 2,500 usual passages.
_CACHED_SOURCE_SENTENCES = 20_000
# A batch is graded in parts of about this many characters, which bounds its memory.
_CHARACTERS_AT_ONCE = 200_000


class Grader:
    """Grades explanations of a source text. One grader may serve many threads, and it pickles.

    Give either the options of `load_models` or ready `models`. Nothing is loaded until the first
    response is graded.
    """

    def __init__(
        self,
        models: Models | None = None,
        *,
        folder: StrPath | None = None,
        device: str | None = None,
        threads: int | None = None,
        nli: str | None = None,
    ) -> None:
        if models is None:
            models = load_models(folder, device=device, threads=threads, nli=nli)
        elif (folder, device, threads, nli) != (None,) * 4:
            raise InputError("give the grader either models or the options to load them, not both")
        self._models = models
        self._sources: OrderedDict[str, Source] = OrderedDict()
        self._cached_sentences = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Grader"], tuple[Models]]:
        return type(self), (self._models,)

    def versions(self) -> dict[str, str]:
        """What a score depends on, to be stored beside it."""
        return {"tutorium": version("tutorium"), "grader": GRADER_VERSION, **self._models.revisions}

    def grade(
        self,
        source: str,
        response: str,
        subject: str | None = None,
        *,
        concepts: Sequence[str] | None = None,
        prerequisites: Sequence[Sequence[str]] | None = None,
    ) -> Grade:
        """Grade `response` as an explanation of `source`.

        `subject` picks the weights. `concepts` and `prerequisites`, as (earlier, later) pairs,
        replace the graph that is otherwise built from the source. Raises `InputError` for a bad
        source, subject or graph, and `ModelError` when a model fails.
        """
        request = GradeRequest(source, response, subject, concepts, prerequisites)
        return self.grade_many([request])[0]

    def grade_many(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        """The grades that `grade` would give, in order, with work that they share done once."""
        for request in requests:
            weights_for(request.subject)
            if not isinstance(request.response, str):
                kind = type(request.response).__name__
                raise InputError(f"the response must be text, not {kind}")
            check_source(request.source)
        return [grade for part in _parts(requests) for grade in self._grade_together(part)]

    def _grade_together(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        sources = [self._source(request) for request in requests]
        read = [_read(request.response) for request in requests]
        pages = {index: page for index, page in enumerate(read) if isinstance(page, Page)}
        grades = {i: nothing(fault) for i, fault in enumerate(read) if isinstance(fault, Finding)}
        texts = list(dict.fromkeys(part.text for page in pages.values() for part in page.sentences))
        vectors = dict(zip(texts, self._models.embedder.embed(texts), strict=True))
        analysed = []
        for index, page in pages.items():
            rows = np.array([vectors[part.text] for part in page.sentences])
            analysed.append((sources[index], analyse_response(page, rows, sources[index])))
        verdicts = judge(analysed, self._models.nli, self._models.screen) if analysed else []
        for index, pair, verdict in zip(pages, analysed, verdicts, strict=True):
            grades[index] = score(Evidence(*pair, verdict), weights_for(requests[index].subject))
        return [grades[index] for index in range(len(requests))]

    def _source(self, request: GradeRequest) -> Source:
        graph = request.concepts, request.prerequisites
        key = json.dumps([request.source, graph], default=repr)
        with self._lock:
            if key in self._sources:
                self._sources.move_to_end(key)
                return self._sources[key]
        source = analyse_source(request.source, *graph, self._models)
        with self._lock:
            if self._sources.setdefault(key, source) is source:
                self._cached_sentences += len(source.sentences)
            while self._cached_sentences > _CACHED_SOURCE_SENTENCES:
                self._cached_sentences -= len(self._sources.popitem(last=False)[1].sentences)
        return source


def _parts(requests: Sequence[GradeRequest]) -> Iterator[Sequence[GradeRequest]]:
    start = size = 0
    for end, request in enumerate(requests, 1):
        size += len(request.source) + len(request.response)
        if size >= _CHARACTERS_AT_ONCE or end == len(requests):
            yield requests[start:end]
            start, size = end, 0


def _read(response: str) -> Page | Finding:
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
        return Finding("empty", "The response has no words outside <think>, which earns nothing.")
    return Finding("empty", "The response has no words for a reader to see.")


def _too_long(size: int, limit: int, unit: str) -> Finding:
    return Finding("too_long", f"The response has {size:,} {unit}, and the limit is {limit:,}.")
