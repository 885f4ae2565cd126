"""Words as the metrics count them."""

import re
from functools import lru_cache

from tutorium.explanation.concepts.lexicon import fold, lemmas, usual_tag
from tutorium.explanation.concepts.wordlists import FUNCTION_WORDS, words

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


def word_pairs(sentence: list[str], reach: int) -> list[tuple[str, str]]:
    """Ordered pairs of words at most `reach` apart, as in ROUGE-S."""
    return [
        (first, second)
        for index, first in enumerate(sentence)
        for second in sentence[index + 1 : index + 1 + reach]
    ]


# With these one can join any terms into a sentence, or hedge one, and say nothing about them.
EMPTY_WORDS = words(
    """relate relation relationship connect connection link tie associate association involve
    concern correspond pertain bear touch accompany interact intertwine interplay underlie underpin
    lead bring come go get follow turn move proceed arrive return reach point feed flow raise give
    start begin end finish build rest hinge revolve center centre circle belong fit join combine
    mention discuss consider cover include introduce address explain describe define list note
    appear arise emerge enter feature figure occur exist play take make see look talk speak think
    know understand learn study remember recall keep need use matter affect influence impact
    suggest imply invite evoke prompt highlight emphasize stress
    relevant important key central crucial essential vital significant fundamental notable main
    core basic useful interesting various certain related close general particular whole
    concept idea notion term topic subject theme thing stuff aspect factor element role part way
    sense context regard respect picture story account mind hand place respectively
    explanation discussion passage text answer response keyword word importance consideration
    first second third next last lastly finally accordingly consequently additionally addition
    moreover furthermore likewise similarly conversely subsequently naturally clearly obviously
    meanwhile overall ultimately altogether back result course well short
    possibly probably arguably somehow somewhat seem tend kind sort extent degree case potentially
    basically essentially really actually simply truly closely directly deeply generally"""
)


@lru_cache(50_000)
def is_empty(word: str) -> bool:
    return word in EMPTY_WORDS or any(forms[0] in EMPTY_WORDS for forms in lemmas(word).values())
