"""Prerequisites, read from how a source defines and uses its concepts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from tutorium.explanation.concepts import constants
from tutorium.explanation.concepts.cues import TO_LEARN
from tutorium.explanation.concepts.graph import Concept
from tutorium.explanation.concepts.mentions import Mention, MentionFinder
from tutorium.explanation.concepts.phrases import Sentence
from tutorium.explanation.concepts.signals import is_example

Edge = tuple[str, str]

_REFERS_BACK = frozenset({"this", "these", "such", "it", "then"})
_BEFORE_GOAL = re.compile(rf"{TO_LEARN} (?:\w+ ){{0,3}}$", re.IGNORECASE)
_NEED = re.compile(r"\b(?:first|must|need)\b")
_RESTS_ON = re.compile(
    r" (?:builds? on|presupposes?|(?:is|are) (?:based on|derived from)) (?:\w+ )?"
)


def derive_edges(
    concepts: Mapping[str, Concept], definitions: Mapping[str, int], sentences: list[Sentence]
) -> list[Edge]:
    """Edges without a cycle. `definitions` holds the defining sentences' numbers."""
    source = _Source(concepts, definitions, sentences)
    stated = list(source.stated())
    # Where the author says what to learn first, nothing inferred goes before it.
    starts = {earlier for earlier, _ in stated}
    inferred = (*source.by_name(), *source.by_definition(), *source.by_use())
    return _reduced(concepts, stated + [edge for edge in inferred if edge[1] not in starts])


class _Source:
    """Where a source uses its concepts, and the edges that suggests, surest kind first."""

    def __init__(
        self,
        concepts: Mapping[str, Concept],
        definitions: Mapping[str, int],
        sentences: list[Sentence],
    ) -> None:
        self.definitions, self.sentences = definitions, sentences
        self.finder = MentionFinder({name: concept.aliases for name, concept in concepts.items()})
        self.used: dict[int, list[Mention]] = {}
        self.places: dict[str, dict[int, None]] = {}
        for number, sentence in enumerate(sentences):
            for mention in self.finder.find(sentence.text):
                if not mention.nested and not sentence.is_heading:
                    self.used.setdefault(number, []).append(mention)
                    self.places.setdefault(mention.concept, {})[number] = None
        self.introduced = {name: min(places) for name, places in self.places.items()}
        self.introduced |= definitions

    def stated(self) -> Iterator[Edge]:
        """Such as "before studying B, one must know A" and "B builds on A"."""
        for number, mentions in self.used.items():
            text = self.sentences[number].text
            for goal, need in pairwise(mentions):
                before, between = text[: goal.start], text[goal.end : need.start]
                is_goal = _BEFORE_GOAL.search(before) and _NEED.search(between)
                if is_goal or _RESTS_ON.fullmatch(between):
                    yield need.concept, goal.concept

    def by_name(self) -> Iterator[Edge]:
        """Force comes before net force, unless the source gets to it only later."""
        for concept, number in self.introduced.items():
            for part in self.finder.find(concept):
                if part.nested and self.introduced.get(part.concept, number + 1) <= number:
                    yield part.concept, concept

    def by_definition(self) -> Iterator[Edge]:
        """What a definition uses comes before what it defines."""
        for concept, number in self.definitions.items():
            sentence, mentions = self.sentences[number], self.used.get(number, [])
            # "This is called X" names what the sentence before it described.
            points_back = not _REFERS_BACK.isdisjoint(sentence.lower[:4])
            if points_back and len(sentence.tokens) < constants.SHORT_SENTENCE:
                mentions = mentions + self.used.get(number - 1, [])
            for term in self._latest_first(mentions):
                if self.definitions.get(term, number) < number or self._recurs(term):
                    yield term, concept

    def by_use(self) -> Iterator[Edge]:
        """An undefined concept follows the defined one with which it is brought in."""
        defining = set(self.definitions.values())
        for concept, number in self.introduced.items():
            if (
                not self._recurs(concept)
                or number in defining
                or is_example(self.sentences[number])
            ):
                continue
            for term in self._latest_first(self.used[number]):
                is_its_part = any(part.concept == concept for part in self.finder.find(term))
                if self.definitions.get(term, number) < number and not is_its_part:
                    yield term, concept
                    break

    def _recurs(self, concept: str) -> bool:
        """Whether the source leans on a concept that it takes as known."""
        return concept not in self.definitions and len(self.places[concept]) > 1

    def _latest_first(self, mentions: list[Mention]) -> list[str]:
        terms = dict.fromkeys(mention.concept for mention in mentions)
        return sorted(terms, key=lambda term: -self.introduced[term])


def _reduced(concepts: Iterable[str], proposals: Iterable[Edge]) -> list[Edge]:
    """The proposals that close no cycle, without those that others imply."""
    ancestors: dict[str, set[str]] = {concept: set() for concept in concepts}
    parents: dict[str, list[str]] = {concept: [] for concept in ancestors}
    for earlier, later in proposals:
        if earlier == later or later in ancestors[earlier] or earlier in ancestors[later]:
            continue
        if len(parents[later]) < constants.MOST_PREREQUISITES:
            parents[later].append(earlier)
            for concept, above in ancestors.items():
                if concept == later or later in above:
                    above |= ancestors[earlier] | {earlier}
    return [
        (earlier, later)
        for later, direct in parents.items()
        for earlier in direct
        if not any(earlier in ancestors[other] for other in direct)
    ]
