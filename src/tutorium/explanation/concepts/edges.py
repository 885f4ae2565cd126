"""Prerequisites, read from how a source defines and uses its concepts."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from tutorium.explanation.concepts.candidates import refers_back
from tutorium.explanation.concepts.mentions import Mention, MentionFinder
from tutorium.explanation.concepts.tokens import Sentence

Edge = tuple[str, str]

_MOST_PREREQUISITES = 3


def derive_edges(
    definitions: Mapping[str, int | None],
    sentences: list[Sentence],
    finder: MentionFinder,
    mentions: list[Mention],
) -> list[Edge]:
    """Edges without a cycle, given each concept's defining sentence (None if it has none)."""
    starts = [sentence.start for sentence in sentences]
    used: dict[int, dict[str, Mention]] = {}
    first: dict[str, tuple[int, int]] = {}
    for mention in mentions:
        number = bisect_right(starts, mention.start) - 1
        if number >= 0 and not mention.nested and not sentences[number].heading:
            used.setdefault(number, {}).setdefault(mention.concept, mention)
            first.setdefault(mention.concept, (number, mention.start))

    def introduced(concept: str) -> int:
        defined = definitions[concept]
        return first.get(concept, (0, 0))[0] if defined is None else defined

    def by_name() -> Iterator[Edge]:
        for concept in definitions:
            for part in finder.find(concept):
                if part.nested and part.concept in first:
                    yield part.concept, concept

    def by_definition() -> Iterator[Edge]:
        for concept, number in definitions.items():
            if number is None:
                continue
            terms = dict(used.get(number, {}))
            if refers_back(sentences[number]):
                terms |= used.get(number - 1, {})
            for term in sorted(terms, key=lambda term: -introduced(term)):
                if introduced(term) < number or definitions[term] is None:
                    yield term, concept

    def by_use() -> Iterator[Edge]:
        for concept, (number, _) in first.items():
            if definitions[concept] is None:
                known = [term for term in used[number] if introduced(term) < number]
                for term in sorted(known, key=lambda term: -introduced(term))[:1]:
                    yield term, concept

    ancestors: dict[str, set[str]] = {concept: set() for concept in definitions}
    parents: dict[str, list[str]] = {concept: [] for concept in definitions}
    for earlier, later in (*by_name(), *by_definition(), *by_use()):
        if earlier == later or later in ancestors[earlier] or earlier in ancestors[later]:
            continue
        if len(parents[later]) < _MOST_PREREQUISITES:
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
