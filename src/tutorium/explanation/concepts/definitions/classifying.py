"""Terms that a text lists as the kinds of something."""

from collections.abc import Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.evidence import GLOSSED, Cue, is_telling
from tutorium.explanation.concepts.definitions.reading import Reader
from tutorium.explanation.text.wordlists import words

_KINDS = words("kinds types classes sorts categories varieties forms")
_DIVIDING = words("divided subdivided grouped split distinguish distinction")
_LONGEST_GENUS = 4


def listed_kinds(text: Reader) -> Iterator[Cue]:
    """Such as "two kinds of X: A and B" and "we distinguish between A and B"."""
    for start in _list_starts(text):
        kinds = [phrase for phrase, _ in text.names_from(start) if is_telling(text, phrase)]
        if len(kinds) > 1 and text.word(start) != "one":
            yield from (Cue(kind, GLOSSED, defines=False) for kind in kinds)


def _list_starts(text: Reader) -> Iterator[int]:
    for index in text.where(_KINDS):
        if tags.NUMBER in {text.tag(index - 1), text.tag(index - 2)}:
            marks = (at for at in text.where(words(": , — are")) if at > index)
            if (mark := next(marks, 0)) and mark - index <= _LONGEST_GENUS + 1:
                yield mark + 1
    for index in text.where(_DIVIDING):
        if text.word(index + 1) in {"into", "between"}:
            yield index + 2
