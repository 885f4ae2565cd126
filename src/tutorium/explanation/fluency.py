"""Whether words stand in an order that English has, by a bigram model of word classes.

NLI models and embedders hardly mind jumbled words, so something else must. The counts come from
scripts/count_word_classes.py.
"""

import json
import math
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from tutorium.explanation.concepts.lexicon import lemmas, usual_tag

COUNTS_FILE = Path(__file__).with_name("word_classes.json")

_PIECE = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*|[,;:—]|[^\sA-Za-z,;:—\"'().!?]+")
_OWN_CLASS = frozenset(
    """the a an of to and or but that which is are be it they we you by as if when so not than this
    its their each more has have can""".split()  # noqa: SIM905
)
_MERGED = {"NNP": "NN", "NNPS": "NNS", "FW": "NN", "": "NN", "VBP": "VB", "VBD": "VBN"}
# How many sightings the prior is worth that a word may follow any other.
_PRIOR = 1.0


def word_classes(sentence: str) -> list[str]:
    """The class of each word, between marks for the start and the end."""
    classes = ["start"]
    for piece in _PIECE.findall(sentence):
        found = _word_class(piece)
        if not found == classes[-1] == "symbol":
            classes.append(found)
    return [*classes, "end"]


def fluency(sentence: str) -> float:
    """The mean log-odds that neighbours were written in this order and not drawn at random."""
    pairs = list(pairwise(word_classes(sentence)))
    return sum(_log_odds(*pair) for pair in pairs) / len(pairs)


def _word_class(piece: str) -> str:
    word = piece.lower()
    if word in _OWN_CLASS:
        return word
    if word in ",;:—":
        return ","
    if len(word) == 1 or not word[0].isascii() or not word[0].isalpha():
        return "symbol"
    tag = usual_tag(word)
    tag = _MERGED.get(tag, tag)
    # Many words are both a noun and a verb, and can stand where either can.
    if tag in ("NN", "VB", "NNS", "VBZ") and {"NOUN", "VERB"} <= lemmas(word).keys():
        return f"{tag}+"
    return tag


@cache
def _counts() -> tuple[dict[str, dict[str, int]], Counter[str]]:
    followers = json.loads(COUNTS_FILE.read_text(encoding="utf-8"))["followers"]
    return followers, sum(map(Counter, followers.values()), Counter[str]())


@cache
def _log_odds(first: str, second: str) -> float:
    followers, totals = _counts()
    row = followers.get(first, {})
    expected = sum(row.values()) * totals[second] / totals.total()
    return math.log((row.get(second, 0) + _PRIOR) / (expected + _PRIOR))
