"""A source, analysed once for all the responses to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutorium.errors import InputError
from tutorium.explanation import constants
from tutorium.explanation.backends import Embedder
from tutorium.explanation.concepts import ConceptGraph
from tutorium.explanation.concepts.building import graph_of
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.grade import Evidence, GradeRequest
from tutorium.explanation.limits import MAX_SENTENCES, MAX_SOURCE_CHARACTERS
from tutorium.explanation.scales import Scores, chance
from tutorium.explanation.text.index import Index
from tutorium.explanation.text.language import is_foreign
from tutorium.explanation.text.markup import read_source
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems
from tutorium.explanation.truth.key import checked_key
from tutorium.explanation.truth.quantities import SourceQuantities
from tutorium.explanation.truth.quantities import analyse_source as analyse_quantities


@dataclass(frozen=True, eq=False)
class Source:
    sentences: Index
    words: tuple[list[str], ...]
    vocabulary: frozenset[str]
    example: Scores
    """The chance that each sentence only illustrates."""
    importance: Scores
    """How much each sentence has to teach; headings and asides have little."""
    graph: ConceptGraph
    is_graph_supplied: bool
    quantities: SourceQuantities
    evidence: Evidence
    truths: Index
    """The sentences, and then the facts of any answer key."""
    misconceptions: Index | None

    @property
    def length(self) -> int:
        return max(sum(map(len, self.words)), 1)

    @property
    def size(self) -> int:
        """How many embeddings it holds."""
        indexes = (self.truths, self.misconceptions)
        return sum(len(index.texts) for index in indexes if index)


def check_source(text: object) -> None:
    """Refuse a source that cannot be graded against, without loading a model."""
    if not isinstance(text, str):
        raise InputError(f"the source must be text, not {type(text).__name__}")
    if len(text) > MAX_SOURCE_CHARACTERS:
        raise InputError(
            f"the source has {len(text):,} characters and the limit is {MAX_SOURCE_CHARACTERS:,}; "
            "split it into excerpts with `tutorium ingest`"
        )
    if not any(character.isalnum() for character in text):
        raise InputError("the source is empty; give the passage that was to be explained")
    if is_foreign(text):
        raise InputError("the source does not seem to be English, and the grader reads no other")


def analyse_source(request: GradeRequest, embedder: Embedder, fitted: Fitted) -> Source:
    def indexed(texts: Sequence[str]) -> Index:
        return Index(texts, embedder.embed(texts).astype(float))

    parts = read_source(request.source)
    if not parts:
        raise InputError("the source is empty once its markup is removed")
    if len(parts) > MAX_SENTENCES:
        raise InputError(f"the source has more than the limit of {MAX_SENTENCES:,} sentences")
    graph = graph_of(parts, request.concepts, request.prerequisites)
    key = checked_key(request.key)
    truths = indexed([*(part.statement for part in parts), *(key.facts if key else ())])
    sentences = Index(truths.texts[: len(parts)], truths.vectors[: len(parts)])
    words = tuple(tokens(part.text) for part in parts)
    example, empty = (
        chance(fitted.probe(f"embedder.{role}", sentences.vectors)) for role in ("example", "empty")
    )
    importance = np.sqrt([len(content_stems(held)) + 0.1 for held in words])
    importance *= [1.0 if part.kind == "prose" else constants.NOT_PROSE_WEIGHS for part in parts]
    # A tutor may bring an example of their own in place of the source's.
    importance *= (1 - constants.EXAMPLE_IS_OPTIONAL * example) * (1 - empty)
    return Source(
        sentences=sentences,
        words=words,
        vocabulary=frozenset(word for sentence in words for word in sentence),
        example=example,
        importance=importance,
        graph=graph,
        # Derived weights differ from each other, also when they come back with an ingested row.
        is_graph_supplied=request.concepts is not None
        and all(concept.weight == 1 for concept in graph.details.values()),
        quantities=analyse_quantities(parts),
        evidence="key" if key else "passage",
        truths=truths,
        misconceptions=indexed(key.misconceptions) if key and key.misconceptions else None,
    )
