"""Rough parts of speech, one letter a token, so that a pattern can read a sentence's grammar.

N noun, S plural, J adjective, V finite verb, E participle, G gerund, A adverb, D determiner,
P preposition, R relative or subordinator, C conjunction, U pronoun, B auxiliary, M modal, T "to",
# number, $ symbol. A punctuation mark stands for itself.
"""

import re
from functools import lru_cache

from tutorium.explanation.text import wordlists
from tutorium.explanation.text.lexicon import lemmas, singular, usual_tag

_CLOSED_CLASSES = {
    "R": wordlists.RELATIVES | wordlists.SUBORDINATORS,
    "D": wordlists.DETERMINERS,
    "P": wordlists.PREPOSITIONS | wordlists.PREPOSITIONS_OR_SUBORDINATORS,
    "C": wordlists.CONJUNCTIONS,
    "U": wordlists.PRONOUNS,
    "B": wordlists.FORMS_OF_BE | wordlists.FORMS_OF_HAVE,
    "M": wordlists.MODALS,
    "T": {"to"},
    "A": wordlists.ADVERBS,
    "#": wordlists.NUMBERS,
}
_PENN_TAGS = {"JJ": "J", "RB": "A", "VB": "V"}
# A tag becomes another if the word can be of that class, and stands between such neighbours.
_CORRECTIONS = [
    (tags, part, re.compile(f"(?:{before})$"), re.compile(after), tag)
    for tags, part, before, after, tag in (
        ("V", "NOUN", "^|[DJP#]", "", "N"),
        ("V", "NOUN", "N", "[BM]", "N"),
        ("S", "VERB", "N", "R[DU]", "V"),
        ("EG", "", "D|J", "[NSJ]", "J"),
        ("E", "", "^|[PV]", "[NS]", "J"),
        ("GJ", "", "DJ*", "[^NSJC,EG]", "N"),
        ("G", "", "^|[NJ]", "[BM,.]", "N"),
        ("NS", "VERB", "M[AJ]?|[^VP]U", "[^NS]", "V"),
        ("NS", "VERB", "[NST]A?|[RA]", "[DU#]", "V"),
        ("S", "VERB", "N|[NS,]R", "[NSJ]", "V"),
        ("S", "VERB", "^[^VBM]*N", "[^VBM,]*[,.]", "V"),
        ("N", "VERB", "SA?", "", "V"),
    )
]


def tags_of(words: list[str]) -> str:
    """For the lower-case tokens of a sentence."""
    usual, tags = "".join(map(_usual, words)), ""
    for at, (word, tag) in enumerate(zip(words, usual, strict=True)):
        for mistaken, part, before, after, better in _CORRECTIONS:
            may_be = tag in mistaken and (not part or part in lemmas(word))
            if may_be and after.match(usual, at + 1) and before.search(tags):
                tag = better
                break
        tags += "S" if tag == "N" and singular(word) != word else tag
    return tags


@lru_cache(50_000)
def _usual(word: str) -> str:
    if closed := next((tag for tag, members in _CLOSED_CLASSES.items() if word in members), ""):
        return closed
    if len(word) == 1 or not any(map(str.isalpha, word)):
        return word if word in ",.()" else ":" if word in ":;—–" else "#" if word.isdigit() else "$"
    if word.endswith("'s"):
        return "J"
    penn = usual_tag(word.rpartition("-")[2])
    if word.endswith("ing") and (not penn or word not in lemmas(word).get("VERB", [word])):
        return "G"
    if penn in {"VBN", "VBD"} or (word.endswith("ed") and not penn):
        return "E"
    tag = _PENN_TAGS.get(penn[:2], "N")
    return "S" if tag == "N" and singular(word) != word else tag
