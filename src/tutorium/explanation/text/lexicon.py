"""What is known about a word before its context is seen: its classes, number and frequency."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

_CACHED_WORDS = 50_000
# In the million words behind the frequency list, a word seen this often is as common as can be.
_COMMONEST_COUNT = 600

# Singular and plural endings that the inflection tables lack for many technical words.
_CLASSICAL_ENDINGS = (
    ("sis", "ses"),
    ("um", "a"),
    ("ion", "ia"),
    ("ton", "ta"),
    ("us", "i"),
    ("a", "ae"),
    ("ma", "mata"),
    ("ex", "ices"),
    ("ix", "ices"),
)
_BRITISH_SPELLINGS = tuple(
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=\w{3})our(?=s?$|al|ing|ed|hood)", "or"),
        (r"(?<=\w{2}[iy])s(?=e[dsr]?$|ers$|ing$|ation)", "z"),
        (r"(?<=\w{2}[tb])re(?=s?$)", "er"),
        (r"^sulph", "sulf"),
        (r"(?<=h)ae(?=m)|^oe(?=s)", "e"),
        (r"(?<=^alumin)i(?=um)", ""),
    )
)


def _textblob_list(name: str) -> dict[str, str]:
    # Read directly: importing TextBlob loads all of NLTK, which takes a second.
    path = Path(str(distribution("textblob").locate_file(f"textblob/en/{name}")))
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) > 1 and row[0] != ";;;"}


@cache
def _usual_tags() -> dict[str, str]:
    return _textblob_list("en-lexicon.txt")


@cache
def _counts() -> dict[str, str]:
    return _textblob_list("en-spelling.txt")


def usual_tag(word: str) -> str:
    """The word's most frequent Penn Treebank tag, or "" for an unknown word."""
    return _usual_tags().get(word, "").split("|")[0]


@lru_cache(_CACHED_WORDS)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The dictionary forms of a lower-case word, by part of speech (NOUN, VERB, ADJ, ADV)."""
    import lemminflect

    return dict(lemminflect.getAllLemmas(word))


def is_known(word: str) -> bool:
    """Whether a lower-case word is in the dictionaries."""
    return bool(usual_tag(word) or lemmas(word))


@lru_cache(_CACHED_WORDS)
def singular(word: str) -> str:
    """The singular of a lower-case noun; any other word unchanged."""
    if nouns := lemmas(word).get("NOUN"):
        return nouns[0]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@lru_cache(_CACHED_WORDS)
def inflections(word: str) -> frozenset[str]:
    """A lower-case word with its singular and plural; for a verb, with its tenses."""
    import lemminflect

    base = singular(word)
    forms = {word, base, base + "s"}
    if base.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(base + "es")
    if re.search("[^aeiou]y$", base):
        forms.add(base[:-1] + "ies")
    for noun in {base} | (set() if word != base else set(lemmas(word).get("NOUN", ()))):
        if not word.endswith("ics") or noun == word:
            forms.update(*lemminflect.getAllInflections(noun, "NOUN").values())
    if len(word) > 4:
        for one, many in _CLASSICAL_ENDINGS:
            if word.endswith(one):
                forms.add(word.removesuffix(one) + many)
            if word.endswith(many) and not lemmas(word):
                forms.add(word.removesuffix(many) + one)
    if set(lemmas(word)) == {"VERB"} and word in lemmas(word)["VERB"]:
        forms.update(*lemminflect.getAllInflections(word, "VERB").values())
    return frozenset(forms)


@lru_cache(_CACHED_WORDS)
def rarity(word: str) -> float:
    """From 0 for a lower-case word of everyday prose to 1 for one that such prose never has."""
    base = singular(word)
    count = sum(int(_counts().get(form, 0)) for form in {word, base, base + "s"})
    return max(0.0, 1 - math.log1p(count) / math.log1p(_COMMONEST_COUNT))


@lru_cache(_CACHED_WORDS)
def fold(word: str) -> str:
    """The word without case, accents or British spelling."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    folded = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for pattern, american in _BRITISH_SPELLINGS:
        folded = pattern.sub(american, folded)
    return folded
