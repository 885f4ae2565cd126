"""How hard a text is to read."""

import re
from functools import lru_cache

from tutorium.explanation.text.markup import read_page
from tutorium.explanation.text.tokens import tokens
from tutorium.support.answers import answer_spans

__all__ = ["reading_level"]

_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscgxzhl]es)$")


def reading_level(text: str) -> float:
    """The Flesch-Kincaid school grade of the prose that a reader sees; 0 if there is none."""
    page = read_page(text, answer_spans(text))
    return grade_level([tokens(part.text) for part in page.sentences if part.kind == "prose"])


def grade_level(sentences: list[list[str]]) -> float:
    words = [word for sentence in sentences for word in sentence]
    if not words:
        return 0.0
    syllables = sum(map(_syllables, words))
    return max(0.0, 0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59)


@lru_cache(50_000)
def _syllables(word: str) -> int:
    return max(1, len(_VOWELS.findall(word)) - bool(_SILENT_ENDING.search(word)))
