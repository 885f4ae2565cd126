"""Whether a sentence says something about the source's terms, or only strings them together."""

import re

import numpy as np

from tutorium.explanation.markup import Sentence
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.vagueness import is_empty, is_link, is_telling
from tutorium.explanation.words import is_content, is_verb, stem

_QUESTION = re.compile(r"\?[^\w?]*+$")
_OPERATOR = re.compile(r"[=<>≈→×^]")
_WORDS_A_LINK = 12


def substance(sentence: Sentence, words: list[str], source: Source) -> float:
    if not _is_statement(sentence):
        return 0.0
    terms = glue = 0
    telling = set()
    for word in filter(is_content, words):
        if stem(word) in source.terms:
            terms += 1
        elif is_empty(word):
            glue += 1
        else:
            telling.add(word)
    said = len(telling) + 2.0 * bool(_OPERATOR.search(sentence.text))
    return float(ramp(said / max(terms + glue + said, 3), 0.1, 0.4))


def plain_statements(
    sentences: tuple[Sentence, ...], words: list[list[str]], source: Source
) -> Scores:
    links = [links_in(held, source) for held in words]
    statements = [
        _is_statement(sentence)
        and any(map(is_verb, held[1:]))
        and count <= len(held) // _WORDS_A_LINK
        for sentence, held, count in zip(sentences, words, links, strict=True)
    ]
    # Among many sentences that only link terms, the rest are no better.
    linked = sum(links) / max(sum(map(len, words)), 40)
    return np.where(statements, ramp(linked, 0.05, 0.025), 0.0)


def links_in(words: list[str], source: Source) -> int:
    """How many words could join any two terms, and are not the source's own."""
    return sum(is_link(word) and stem(word) not in source.holders for word in words)


def particulars(words: list[str], source: Source) -> set[str]:
    """The stems of what a sentence says, apart from the names of the source's concepts."""
    telling = filter(is_telling, words)
    return {
        stem(word) for word in telling if not word.endswith("ly") or word in source.vocabulary
    } - source.names


def _is_statement(sentence: Sentence) -> bool:
    return sentence.kind != "heading" and not _QUESTION.search(sentence.text)
