"""Words as the metrics count them."""

import re
from functools import lru_cache

from tutorium.explanation.concepts.lexicon import fold, lemmas, usual_tag
from tutorium.explanation.concepts.wordlists import FUNCTION_WORDS

_TOKEN = re.compile(r"\d++(?:[.,]\d++)*+|[^\W\d_][^\W_]*+(?:'[a-z]{1,2}\b)?")
_SUFFIX = re.compile(r"(?<=\w{4})(?:ically|ation|ition|ness|ment|ity|ion|ing|al|ly|ed|es|e|s|y)$")
_STEM_LENGTH = 7


def tokens(text: str) -> list[str]:
    """The lower-case words and numbers of `text`."""
    return _TOKEN.findall(text.lower())


@lru_cache(50_000)
def stem(word: str) -> str:
    """What the forms of a word have in common: "accelerates" and "acceleration" share one."""
    word = word.partition("'")[0]
    forms = lemmas(word)
    lemma = (forms.get("VERB") or forms.get("NOUN") or (word,))[0]
    return _SUFFIX.sub("", fold(lemma))[:_STEM_LENGTH] if word.isalpha() else word


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word.partition("'")[0] not in FUNCTION_WORDS


def content_stems(sentence: list[str]) -> frozenset[str]:
    return frozenset(stem(word) for word in sentence if is_content(word))


def is_number(word: str) -> bool:
    return word[0].isdigit()


def is_noun(word: str) -> bool:
    """Whether the word is usually a noun. One that the dictionary lacks is taken for a term."""
    return not is_number(word) and usual_tag(word) in ("", "NN", "NNS", "NNP", "FW")


def is_verb(word: str) -> bool:
    """Whether the word is usually a finite verb, or can be one in the third person."""
    third_person = word.endswith("s") and "VERB" in lemmas(word)
    return third_person or usual_tag(word) in ("VB", "VBP", "VBZ", "VBD", "MD")


def word_pairs(sentence: list[str], reach: int) -> list[tuple[str, str]]:
    """Ordered pairs of words at most `reach` apart, as in ROUGE-S."""
    return [
        (first, second)
        for index, first in enumerate(sentence)
        for second in sentence[index + 1 : index + 1 + reach]
    ]
