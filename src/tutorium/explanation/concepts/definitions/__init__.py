"""The constructions with which English prose names or defines a term."""

from collections.abc import Callable, Iterator

from tutorium.explanation.concepts.definitions.classifying import listed_kinds
from tutorium.explanation.concepts.definitions.evidence import DEFINED, GLOSSED, HINTED, NAMED, Cue
from tutorium.explanation.concepts.definitions.glosses import acronyms, appositions
from tutorium.explanation.concepts.definitions.naming import (
    active_naming,
    mentioned_terms,
    passive_naming,
)
from tutorium.explanation.concepts.definitions.reading import Reader
from tutorium.explanation.concepts.definitions.signposts import labelled, marked_terms
from tutorium.explanation.concepts.definitions.statements import (
    defined_predicates,
    defined_subjects,
    defined_verbs,
)
from tutorium.explanation.concepts.phrases import Phrase
from tutorium.explanation.concepts.tokens import Sentence

__all__ = ["DEFINED", "GLOSSED", "HINTED", "NAMED", "Cue", "find_cues"]


_CONSTRUCTIONS: tuple[Callable[[Reader], Iterator[Cue]], ...] = (
    passive_naming,
    active_naming,
    mentioned_terms,
    defined_subjects,
    defined_predicates,
    defined_verbs,
    listed_kinds,
    labelled,
    appositions,
    marked_terms,
    acronyms,
)


def find_cues(sentence: Sentence, phrases: list[Phrase]) -> list[Cue]:
    """Everything in a sentence that presents a phrase as a term."""
    reader = Reader(sentence, phrases)
    return [cue for construction in _CONSTRUCTIONS for cue in construction(reader)]
