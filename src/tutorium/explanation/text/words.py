"""Words as the metrics count them."""

from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

from tutorium.explanation.text.lexicon import fold, lemmas
from tutorium.explanation.text.wordlists import FUNCTION_WORDS


@lru_cache(50_000)
def stem(word: str) -> str:
    """What the forms of a word have in common: "accelerates" and "acceleration" share one."""
    word = word.lower().partition("'")[0]
    forms = lemmas(word)
    lemma = (forms.get("VERB") or forms.get("NOUN") or (word,))[0]
    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(fold(lemma)))


@lru_cache(50_000)
def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word.partition("'")[0] not in FUNCTION_WORDS


def content_stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for word in words if is_content(word.lower()))


def is_number(word: str) -> bool:
    return word[0].isdigit()


def word_pairs(sentence: list[str], reach: int) -> list[tuple[str, str]]:
    """Ordered pairs of words at most `reach` apart, as in ROUGE-S."""
    return [
        (first, second)
        for index, first in enumerate(sentence)
        for second in sentence[index + 1 : index + 1 + reach]
    ]
