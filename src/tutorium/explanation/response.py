"""A response, sentence by sentence: what each is about, what it says, and whether it is waste.

Nothing here looks at the order of the sentences, except to tell a repeat from its original.
"""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.concepts import Mention
from tutorium.explanation.connectives import without_connectives
from tutorium.explanation.copying import reuse, wording
from tutorium.explanation.fluency import fluency
from tutorium.explanation.language import grammar_slips, is_foreign, unknown_share
from tutorium.explanation.markup import Page, Sentence
from tutorium.explanation.roles import role_chances
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.substance import particulars, plain_statements, substance
from tutorium.explanation.words import (
    content_stems,
    is_content,
    is_number,
    stem,
    tokens,
    word_pairs,
)

# A short response is taken to be as fluent as usual, with the weight of this many words.
_USUAL_FLUENCY, _PRIOR_WORDS = 0.45, 20


@dataclass(frozen=True, eq=False)
class Response:
    """Each array has a row for each sentence; those of two dimensions name their columns."""

    sentences: tuple[Sentence, ...]
    words: list[list[str]]
    """Without connectives."""
    stems: list[frozenset[str]]
    mentions: list[list[Mention]]
    particulars: list[set[str]]
    """The stems of what it says, apart from the concepts' names."""
    lengths: Scores
    unseen_words: int
    fluency: float
    """Near 0 for jumbled words."""
    kinship: Scores
    """Cosine with each sentence of the response."""
    similarity: Scores
    """Cosine with each source sentence."""
    overlap: Scores
    """`Source.overlap`."""
    wording: Scores
    """Share of its word pairs that the nearest source sentences have too."""
    reuse: Scores
    """How surely it is a source sentence's words, in any order, with some added or dropped."""
    substance: Scores
    """How much of it is more than the source's terms and the glue between them."""
    plain: Scores
    """1 for a statement with a verb of its own, and no word that merely links terms."""
    example: Scores
    chatter: Scores
    repeated: Scores
    stray: Scores
    """How far it is from both the source and the sentences that deal with the source."""
    garbled: Scores
    foreign: Scores

    @cached_property
    def waste(self) -> Scores:
        waste: Scores = np.maximum.reduce([self.chatter, self.repeated, self.stray, self.foreign])
        return waste

    @cached_property
    def closeness(self) -> Scores:
        closeness: Scores = self.similarity.max(axis=1)
        return closeness

    @property
    def all_stems(self) -> frozenset[str]:
        return frozenset[str]().union(*self.stems)

    @property
    def named(self) -> Scores:
        """How many concepts it names."""
        concepts = [{m.concept for m in found if not m.nested} for found in self.mentions]
        return np.array([*map(len, concepts)], float)

    @property
    def lifted(self) -> Scores:
        """How surely it is the source's own sentence, or a piece of one."""
        return np.maximum(self.reuse, ramp(self.wording, 0.5, 0.75))

    def share_of(self, source: Source, copied: Scores) -> float:
        """How much of the source the `copied` sentences take. Text around them does not count."""
        return min(1.0, float(copied @ (self.lengths * (1 - self.waste))) / max(source.length, 60))

    def of_kind(self, *kinds: str) -> Scores:
        return np.array([sentence.kind in kinds for sentence in self.sentences], float)


def analyse_response(page: Page, vectors: Floats, source: Source) -> Response:
    sentences = page.sentences
    bare = [without_connectives(sentence.text) for sentence in sentences]
    words = [tokens(text) for text in bare]
    stems = [content_stems(sentence) for sentence in words]
    prose = np.array([sentence.kind == "prose" for sentence in sentences])
    lengths = np.array([max(len(sentence), 1) for sentence in words], float)
    rows = vectors.astype(float)
    similarity = rows @ source.vectors.T
    kinship = rows @ rows.T
    overlap = np.array([source.overlap(held) for held in stems])
    closeness = similarity.max(axis=1)
    roles = role_chances(vectors)
    chatter = ramp(roles["chatter"], 0.35, 0.7) * ramp(closeness, 0.65, 0.45) * prose
    sourced = np.array([len(held & source.holders.keys()) / max(len(held), 4) for held in stems])
    chatter *= ramp(sourced, 0.7, 0.4)
    nearness = similarity + overlap
    fluent = np.array([fluency(text) for text in bare])
    # One odd sentence may be a table's row, but the mean over many is hard to get by chance.
    read = lengths * prose
    mean_fluency = float(fluent @ read + _USUAL_FLUENCY * _PRIOR_WORDS) / (
        read.sum() + _PRIOR_WORDS
    )
    jumbled = ramp(fluent, 0.05, -0.3) * ramp(lengths, 4, 9) * ramp(mean_fluency, 0.38, 0.25)
    return Response(
        sentences=sentences,
        words=words,
        stems=stems,
        mentions=[source.graph.mentions(sentence.text) for sentence in sentences],
        particulars=[particulars(held, source) for held in words],
        lengths=lengths,
        unseen_words=page.unseen_words,
        kinship=kinship,
        similarity=similarity,
        overlap=overlap,
        wording=np.array([wording(*row, source) for row in zip(words, nearness, strict=True)]),
        reuse=np.array([reuse(*row, source) for row in zip(words, nearness, strict=True)]),
        fluency=mean_fluency,
        substance=np.array([substance(*row, source) for row in zip(sentences, words, strict=True)]),
        plain=plain_statements(sentences, words, source),
        example=roles["example"],
        chatter=chatter,
        repeated=np.maximum(_repeated(sentences, words, kinship), _same_frame(words, source)),
        stray=_stray(closeness, kinship, chatter) * np.where(prose, 1, ramp(lengths, 8, 40)),
        garbled=np.maximum(_garbled(sentences, words, source), jumbled) * prose,
        foreign=prose * [float(is_foreign(part.text, source.vocabulary)) for part in sentences],
    )


def _repeated(sentences: tuple[Sentence, ...], words: list[list[str]], kinship: Scores) -> Scores:
    """How nearly an earlier sentence said the same, in meaning or in words."""
    repeated = np.zeros(len(words))
    numbers = [frozenset(word for word in sentence if is_number(word)) for sentence in words]
    earlier_pairs: set[tuple[str, str]] = set()
    by_kind: dict[bool, list[int]] = defaultdict(list)
    for index, sentence in enumerate(words):
        peers = by_kind[sentences[index].kind == "heading"]
        if peers:
            twin = peers[int(kinship[index, peers].argmax())]
            repeated[index] = ramp(kinship[index, twin], 0.82, 0.95)
            # The same step with other numbers is a further case, as in a table.
            if numbers[twin] and numbers[index] - numbers[twin]:
                repeated[index] *= 0.3
        pairs = word_pairs(sentence, 2)
        if len(sentence) > 5:
            echoed = sum(pair in earlier_pairs for pair in pairs) / len(pairs)
            repeated[index] = max(repeated[index], ramp(echoed, 0.7, 0.95))
        earlier_pairs.update(pairs)
        peers.append(index)
    return repeated


def _same_frame(words: list[list[str]], source: Source) -> Scores:
    """1 for an earlier sentence's words with other terms put in."""
    frames = [
        tuple(word for word in held if stem(word) not in source.terms and not word.endswith("ly"))
        for held in words
    ]
    first = {frame: index for index, frame in reversed(list(enumerate(frames)))}
    again = [first[frame] < index and len(frame) >= 4 for index, frame in enumerate(frames)]
    return np.array(again, float)


def _stray(closeness: Scores, kinship: Scores, chatter: Scores) -> Scores:
    anchors = ramp(closeness, 0.25, 0.4) * (1 - chatter)
    to_anchor = ((kinship - np.eye(len(kinship))) * anchors).max(axis=1)
    nearest: Scores = np.maximum(closeness, to_anchor)
    return ramp(nearest, 0.25, 0.12)


def _garbled(sentences: tuple[Sentence, ...], words: list[list[str]], source: Source) -> Scores:
    garbled = []
    for sentence, held in zip(sentences, words, strict=True):
        slips = grammar_slips(sentence.text) / max(len(held), 10)
        unknown = unknown_share(held, source.vocabulary) * min(len(held) / 8, 1)
        commonest = max(Counter(filter(is_content, held)).values(), default=0)
        stutter = commonest / max(len(held), 16)
        pairs = word_pairs(held, 1)
        if "=" not in sentence.text and any(map(operator.eq, pairs, pairs[2:])):
            stutter = 1.0
        garbled.append(max(ramp(slips, 0, 0.08), ramp(unknown, 0.2, 0.5), ramp(stutter, 0.25, 0.5)))
    return np.array(garbled)
