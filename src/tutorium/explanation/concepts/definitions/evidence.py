"""What a construction says about a phrase, and the tests that several of them share."""

from collections.abc import Iterator
from dataclasses import dataclass

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.reading import POSSESSIVES, Reader
from tutorium.explanation.concepts.phrases import Phrase, is_loose, tightened
from tutorium.explanation.text.lexicon import is_rare, singular
from tutorium.explanation.text.wordlists import ARTICLES, words

# How sure a construction makes it that its phrase is a term of the subject.
NAMED, DEFINED, GLOSSED, HINTED = 1.0, 0.75, 0.5, 0.25

PASSIVE_NAMING = words("called termed named dubbed christened")
DEFINING_VERBS = words(
    """means mean refers refer denotes denote states consists consist describes measures measure
    occurs occur happens arises expresses postulates involves equals"""
)
# A law says something, but so does a person.
SAYING_VERBS = words("says asserts holds tells")
POINTERS = words("this these that such")
PREDICATE_STARTS = ARTICLES | POSSESSIVES | words("any all what how when where one those")
NARROWERS = words("that which who whose where as")
SHORTEST_DEFINITION = 4


@dataclass(frozen=True, slots=True)
class Cue:
    """Evidence that `phrase` is a term; `same_as` is another name for it in the sentence."""

    phrase: Phrase
    strength: float
    defines: bool = True
    same_as: Phrase | None = None


def names_at(text: Reader, index: int, renamed: Phrase | None = None) -> Iterator[Cue]:
    """The names announced at `index`; `renamed` is the term that they are other names for."""
    for phrase, restated in text.names_from(index):
        yield Cue(phrase, NAMED, same_as=renamed or restated)
        # Whether the tail belongs to the name cannot be told, so either spelling counts.
        if full := text.full_name(phrase):
            yield Cue(full, NAMED, same_as=phrase)
        # In "such rocks are called igneous rocks" the new word is the adjective.
        head = singular(text.word(phrase.end - 1))
        is_known_head = any(singular(text.word(before)) == head for before in range(index))
        is_coined = text.tag(phrase.start) == tags.ADJECTIVE and is_rare(text.word(phrase.start))
        if phrase.end - phrase.start == 2 and is_known_head and is_coined:
            yield Cue(Phrase(phrase.start, phrase.start + 1), NAMED, same_as=phrase)


def term_of(text: Reader, phrase: Phrase) -> Phrase:
    """The part of a defined phrase that is the term."""
    if phrase.start in text.marked or text.has({"of"}, phrase.start, phrase.end):
        return phrase
    return tightened(text.sentence, phrase, defined=True)


def is_description(text: Reader, index: int) -> bool:
    """Whether a noun phrase that goes on to narrow its noun starts at `index`."""
    phrase = text.starting.get(index)
    if text.word(index) not in PREDICATE_STARTS and not (phrase and text.is_nominal(phrase)):
        return False
    if text.tag(index + 1) in {tags.NUMBER, tags.COMMA}:
        return False
    # "Grass is a producer" only files its subject under a term.
    kind = text.phrase_at(index)
    if kind and text.is_nominal(kind) and not text.has({"of"}, kind.start, kind.end):
        is_listed = text.tag(kind.end) == tags.CONJUNCTION
        if (
            text.ends_clause(kind.end)
            and not is_listed
            and text.word(kind.end) not in NARROWERS | {"("}
        ):
            return False
    return not any(text.tag(index + n) in {"", tags.STOP} for n in range(SHORTEST_DEFINITION))


def is_telling(text: Reader, phrase: Phrase) -> bool:
    """Whether the phrase is more than an everyday adjective."""
    return text.is_nominal(phrase) or not is_loose(text.word(phrase.end - 1))
