"""A response, sentence by sentence, as far as its words and their embeddings tell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.backends import Embedder
from tutorium.explanation.concepts import Mention
from tutorium.explanation.scales import Scores
from tutorium.explanation.source import Source
from tutorium.explanation.text import wordlists
from tutorium.explanation.text.copying import reuse, wording
from tutorium.explanation.text.language import are_foreign
from tutorium.explanation.text.markup import Page, Sentence
from tutorium.explanation.text.sentences import clauses_of
from tutorium.explanation.text.stances import Stance, stances_of
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems, is_number, word_pairs
from tutorium.explanation.truth.quantities.statements import Statement, read_statements

_NEVER_LAST = (
    wordlists.ARTICLES | wordlists.CONJUNCTIONS | wordlists.SUBORDINATORS | wordlists.PREPOSITIONS
) | (wordlists.MODALS | wordlists.FORMS_OF_BE | {"to", "not", "that", "which"})


@dataclass(frozen=True, eq=False)
class Response:
    """Each array has a row for each sentence; those of two dimensions name their columns."""

    sentences: tuple[Sentence, ...]
    words: list[list[str]]
    stems: list[frozenset[str]]
    """Of its statement, so a row's include those of its columns."""
    stances: list[Stance]
    statements: list[Statement]
    """For the exact checks."""
    mentions: list[list[Mention]]
    lengths: Scores
    unseen_words: int
    vectors: Scores
    kinship: Scores
    """Cosine with each sentence of the response."""
    similarity: Scores
    """Cosine with each source sentence."""
    carries: Scores
    """How far it, or one of its clauses, says what each source sentence says."""
    nearest: list[list[int]]
    """The source sentences that bear on it most, the nearest first."""
    wording: Scores
    """Share of its word pairs that the nearest source sentences have too."""
    wording_of_one: Scores
    """The same for one sentence. It is low when several are condensed."""
    reuse: Scores
    """How surely it is a source sentence's words, in any order, with some added or dropped."""
    repeated: Scores
    skipped: Scores
    """1 for a near repeat past the first few, or a sentence that breaks off. It is not read."""
    foreign: Scores

    @cached_property
    def closeness(self) -> Scores:
        closeness: Scores = self.similarity.max(axis=1)
        return closeness

    @cached_property
    def stray(self) -> Scores:
        """How far it is from both the source and the sentences that deal with the source."""
        may_stray = np.maximum(self.of_kind("prose"), constants.LONG_ENOUGH_TO_STRAY(self.lengths))
        return constants.STRAY(self.tie(constants.ON_THE_SOURCE(self.closeness))) * may_stray

    @cached_property
    def lifted(self) -> Scores:
        """How surely it is the source's own sentence, or a piece of one."""
        return np.maximum(self.reuse, constants.LIFTED_WORDING(self.wording))

    @cached_property
    def named(self) -> Scores:
        """How many concepts it names."""
        concepts = [{m.concept for m in found if not m.nested} for found in self.mentions]
        return np.array([*map(len, concepts)], float)

    @cached_property
    def all_stems(self) -> frozenset[str]:
        return frozenset[str]().union(*self.stems)

    @cached_property
    def body(self) -> Scores:
        """The lengths of all but the headings."""
        return self.lengths * (1 - self.of_kind("heading"))

    def tie(self, anchors: Scores) -> Scores:
        """How near it is to the source, or to another sentence that `anchors` ties to that."""
        to_anchor = ((self.kinship - np.eye(len(anchors))) * anchors).max(axis=1)
        nearest: Scores = np.maximum(self.closeness, to_anchor)
        return nearest

    def of_kind(self, *kinds: str) -> Scores:
        return np.array([sentence.kind in kinds for sentence in self.sentences], float)

    def of_stance(self, *stances: Stance) -> Scores:
        return np.array([each in stances for each in self.stances], float)


def embedded(pages: Iterable[Page], embedder: Embedder) -> dict[str, Scores]:
    """The vector of each sentence and clause, all in one call."""
    texts = list({text: 0 for page in pages for part in page.sentences for text in _units(part)})
    return dict(zip(texts, embedder.embed(texts).astype(float), strict=True))


def _units(sentence: Sentence) -> list[str]:
    return [sentence.statement, *(clauses_of(sentence.text) if sentence.kind == "prose" else ())]


def analyse_response(page: Page, embeddings: Mapping[str, Scores], source: Source) -> Response:
    sentences = page.sentences
    units = [np.array([embeddings[text] for text in _units(part)]) for part in sentences]
    vectors = np.array([rows[0] for rows in units])
    words = [tokens(sentence.text) for sentence in sentences]
    stems = [
        content_stems(own if sentence.statement == sentence.text else tokens(sentence.statement))
        for sentence, own in zip(sentences, words, strict=True)
    ]
    counts = [max(constants.FEWEST_ORIGINALS, len(x) // constants.WORDS_AN_ORIGINAL) for x in words]
    nearest = [*map(source.sentences.nearest, vectors, stems, counts)]
    originals = [[source.words[number] for number in sorted(numbers)] for numbers in nearest]
    stances = stances_of([sentence.text for sentence in sentences])
    kinship = vectors @ vectors.T
    repeated, echo = _repeats(sentences, words, kinship)
    looping = (echo > 0.5) & (np.cumsum(echo > 0.5) > constants.REPEATS_READ)
    skipped = looping.astype(float)
    skipped[-1] = looping[-1] or _breaks_off(sentences[-1], words[-1])
    of_all, of_one = np.array([*map(wording, words, originals)]).T
    return Response(
        sentences=sentences,
        words=words,
        stems=stems,
        stances=stances,
        statements=read_statements(sentences, stances),
        mentions=[source.graph.mentions(sentence.statement) for sentence in sentences],
        lengths=np.array([max(len(held), 1) for held in words], float),
        unseen_words=page.unseen_words,
        vectors=vectors,
        kinship=kinship,
        similarity=vectors @ source.sentences.vectors.T,
        carries=np.array([_carried(rows @ source.sentences.vectors.T) for rows in units]),
        nearest=nearest,
        wording=of_all,
        wording_of_one=of_one,
        reuse=np.array([*map(reuse, words, originals)]),
        repeated=np.maximum(repeated, looping),
        skipped=skipped,
        foreign=np.array(
            [
                part.kind == "prose" and are_foreign(own, source.vocabulary)
                for part, own in zip(sentences, words, strict=True)
            ],
            float,
        ),
    )


def _carried(similarity: Scores) -> Scores:
    # A clause resembles many sentences on its topic, but conveys only those that it resembles most.
    aim = constants.AIMED_AT(similarity - similarity.max(axis=1, keepdims=True))
    carried: Scores = (constants.CONVEYS(similarity) * aim).max(axis=0)
    return carried


def _breaks_off(last: Sentence, words: list[str]) -> bool:
    """Half a sentence, as a limit on tokens leaves it, can be false where the whole is true."""
    ends_in_a_word = last.text[-1].isalpha() and words[-1] in _NEVER_LAST
    return last.kind in ("prose", "formula") and (ends_in_a_word or last.text[-1] in ",(=+×/")


def _repeats(
    sentences: tuple[Sentence, ...], words: list[list[str]], kinship: Scores
) -> tuple[Scores, Scores]:
    """How nearly an earlier sentence said the same; and that without regard to its numbers."""
    repeated, echo = np.zeros((2, len(words)))
    numbers = [frozenset(filter(is_number, sentence)) for sentence in words]
    earlier_pairs: set[tuple[str, str]] = set()
    by_kind: dict[bool, list[int]] = defaultdict(list)
    for index, sentence in enumerate(words):
        peers = by_kind[sentences[index].kind == "heading"]
        if peers:
            twin = peers[int(kinship[index, peers].argmax())]
            repeated[index] = echo[index] = constants.SAME_MEANING(kinship[index, twin])
            # The same step with other numbers is a further case, and so is a table's next row.
            if sentences[index].kind == "row" or (numbers[twin] and numbers[index] - numbers[twin]):
                repeated[index] *= constants.FURTHER_CASE_REPEATS
        pairs = word_pairs(sentence, 2)
        if len(sentence) >= constants.FEWEST_WORDS_OF_A_COPY:
            again = constants.SAME_PAIRS(sum(pair in earlier_pairs for pair in pairs) / len(pairs))
            repeated[index] = max(repeated[index], again)
        earlier_pairs.update(pairs)
        peers.append(index)
    return repeated, np.maximum(repeated, echo)
