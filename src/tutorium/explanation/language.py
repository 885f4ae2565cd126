"""Whether a text is English, and whether its words stand in an order that English allows."""

from collections.abc import Set
from itertools import pairwise

from tutorium.explanation.concepts import wordlists
from tutorium.explanation.concepts.lexicon import is_known, usual_tag
from tutorium.explanation.words import tokens

# The commonest words of the larger languages that share the alphabet, less any that English has.
_FOREIGN_WORDS = wordlists.words(
    """el la los las del que una es por para con se su como más y en un de le les des du et est
    une dans qui pour sur au pas sont ce il der das und ist ein eine nicht mit von zu den dem auf
    sich wird im di che è della gli più uma não em os ao het een van niet zijn och att är som det
    på jest się nie że yang dan dari adalah bir ve bu ja"""
)
_FEWEST_WORDS_TO_TELL = 4
_OPENERS = frozenset({"the", "an", "its", "their", "your", "our", "every", "of", "into", "from"})
_VERBS = frozenset({"is", "are", "was", "were", "has", "have"})
_NEVER_AFTER_DETERMINER = (
    wordlists.PREPOSITIONS | wordlists.CONJUNCTIONS | wordlists.SUBORDINATORS | _VERBS | _OPENERS
) - {"inside", "outside", "above", "near"} | {
    "a",
    "to",
    "that",
    "this",
    "it",
    "we",
    "you",
    "as",
    "",
}
_NEVER_AFTER_PREPOSITION = _VERBS | {"of", "to", "in", "and", "or", "we", "they", "because", "if"}


def is_foreign(text: str, allowed: Set[str] = frozenset()) -> bool:
    """Whether `text` is in another language. `allowed` words count as English."""
    words = [word for word in tokens(text) if word.isalpha() and len(word) > 1]
    letters = "".join(words)
    # Past Latin and its accented forms; a few Greek symbols do not tip this.
    if sum(letter >= "\u0370" for letter in letters) > max(len(letters) / 2, 3):
        return True
    if len(words) < _FEWEST_WORDS_TO_TELL:
        return False
    english = sum(word in wordlists.FUNCTION_WORDS for word in words) / len(words)
    foreign = sum(word in _FOREIGN_WORDS and word not in allowed for word in words) / len(words)
    unknown = unknown_share(words, allowed)
    # The dictionaries hold many French and German words, so enough small words decide alone.
    if foreign > max(english, 0.1 if unknown > 0.15 else 0.25):
        return True
    return unknown > 0.65 and english < 0.15


def unknown_share(words: list[str], allowed: Set[str]) -> float:
    """The share of the longer words that no dictionary has."""
    long = [word for word in words if len(word) > 2 and word.isalpha()]
    unknown = [
        word for word in long if not (word in allowed or is_known(word) or usual_tag(word.title()))
    ]
    return len(unknown) / max(len(long), 1)


def grammar_slips(sentence: str) -> int:
    """How many neighbouring words cannot be neighbours, such as "the of". Jumbles have many."""
    words = [word.lower() for word in sentence.rstrip(".!?").split()]
    slips = 0
    for first, second in pairwise([*words, ""]):
        if first in ("of", "into", "from", "with", "at"):
            slips += second in _NEVER_AFTER_PREPOSITION
        elif first in _OPENERS:
            slips += second in _NEVER_AFTER_DETERMINER
        elif first in _VERBS:
            slips += second in _VERBS
        else:
            slips += first == second and first.isalpha() and len(first) > 1
    return slips
