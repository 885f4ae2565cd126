"""A source, analysed once for all the responses to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutorium.errors import InputError
from tutorium.explanation.backends import Models
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.concepts import ConceptGraph, build_graph
from tutorium.explanation.connectives import without_connectives
from tutorium.explanation.language import is_foreign
from tutorium.explanation.limits import MAX_SENTENCES, MAX_SOURCE_CHARACTERS
from tutorium.explanation.markup import read_page
from tutorium.explanation.quantities import SourceQuantities
from tutorium.explanation.quantities import analyse_source as analyse_quantities
from tutorium.explanation.roles import role_chances
from tutorium.explanation.scales import Scores
from tutorium.explanation.words import content_stems, is_noun, stem, tokens


@dataclass(frozen=True, eq=False)
class Source:
    sentences: tuple[str, ...]
    words: tuple[list[str], ...]
    """Without connectives, like a response's."""
    vocabulary: frozenset[str]
    terms: frozenset[str]
    """The stems of its nouns, and `names`."""
    names: frozenset[str]
    """The stems of the words in its concepts' names."""
    holders: dict[str, list[int]]
    """For each stem of a content word, the sentences that hold it."""
    vectors: Floats
    importance: Scores
    """How much each sentence has to teach; headings and asides have little."""
    graph: ConceptGraph
    quantities: SourceQuantities

    @property
    def length(self) -> int:
        return max(sum(map(len, self.words)), 1)

    def overlap(self, stems: frozenset[str]) -> Scores:
        """The share of `stems` that each sentence holds. One that many hold counts less."""
        row = np.zeros(len(self.sentences))
        for held in sorted(stems & self.holders.keys()):
            row[self.holders[held]] += 1 / len(self.holders[held])
        return row / max(len(stems), 1)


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


def analyse_source(
    text: str,
    concepts: Sequence[str] | None,
    prerequisites: Sequence[Sequence[str]] | None,
    models: Models,
) -> Source:
    parts = read_page(text).sentences
    if not parts:
        raise InputError("the source is empty once its markup is removed")
    if len(parts) > MAX_SENTENCES:
        raise InputError(f"the source has more than the limit of {MAX_SENTENCES:,} sentences")
    graph = build_graph(text, concepts=concepts, prerequisites=prerequisites)
    sentences = tuple(part.text for part in parts)
    words = tuple(tokens(without_connectives(sentence)) for sentence in sentences)
    stems = [content_stems(sentence) for sentence in words]
    holders = defaultdict(list)
    for index, held in enumerate(stems):
        for root in held:
            holders[root].append(index)
    vectors = models.embedder.embed(sentences)
    roles = role_chances(vectors)
    importance = np.sqrt([len(held) + 0.1 for held in stems])
    importance *= [1.0 if part.kind == "prose" else 0.3 for part in parts]
    # A tutor may bring an example of their own in place of the source's.
    importance *= 1 - 0.8 * roles["chatter"] - 0.5 * roles["example"]
    names = content_stems(tokens(" ".join(graph.concepts)))
    return Source(
        sentences=sentences,
        words=words,
        vocabulary=frozenset(word for sentence in words for word in sentence),
        terms=names | {stem(word) for sentence in words for word in sentence if is_noun(word)},
        names=names,
        holders=dict(holders),
        vectors=vectors,
        importance=importance,
        graph=graph,
        quantities=analyse_quantities(sentences),
    )
