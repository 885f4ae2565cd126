"""Which parts of a source only illustrate it. What they alone mention is no concept."""

import re

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.tokens import Sentence

_OPENING = re.compile(
    r"(?:\w+ , )?(?:suppose|imagine|consider|picture|think of|say\b|let's|among these"
    r"|as an (?:example|illustration)|to illustrate|examples? (?:of|include))"
    r"|.{0,60}\bfor (?:example|instance) ,"
)
_ASIDES = {("such", "as"), ("for", "example"), ("for", "instance"), ("say", ",")}
_INSTRUCTIONS = frozenset({"note", "notice", "recall", "remember", "observe", "let", "assume"})


def is_example(sentence: Sentence) -> bool:
    """Whether a sentence announces an example, tells the reader to try one, or has figures."""
    if _OPENING.match(" ".join(token.lower for token in sentence.tokens[:14])):
        return True
    if sentence.tag(0) == tags.VERB and sentence.word(0) not in _INSTRUCTIONS:
        return True
    return any(token.lower[:1].isdigit() for token in sentence.tokens) and not sentence.heading


def example_asides(sentence: Sentence) -> set[int]:
    """The tokens after "such as" and the like, up to the end of their clause."""
    asides = set()
    is_open = False
    for index, token in enumerate(sentence.tokens):
        pair = (sentence.word(index - 1), token.lower)
        if pair in _ASIDES or token.lower in {"e.g.", "like", "especially"}:
            is_open = True
        elif token.lower in {")", "—", ";"} or token.tag in tags.FINITE:
            is_open = False
        elif is_open:
            asides.add(index)
    return asides
