"""Which candidates are the concepts of a source, and how much each matters."""

import math
import re

from tutorium.explanation.concepts.candidates import Candidate
from tutorium.explanation.concepts.definitions import DEFINED, GLOSSED, NAMED
from tutorium.explanation.concepts.lexicon import is_known, rarity, singular
from tutorium.explanation.concepts.phrases import is_loose
from tutorium.explanation.concepts.wordlists import (
    DOCUMENT_NOUNS,
    FUNCTION_WORDS,
    GENERAL_NOUNS,
    NUMBERS,
    TERM_NOUNS,
)

_LEAST_SALIENCE = 1.5
_FULL_SALIENCE = 4.5
_FEWEST_CONCEPTS = 3
_LONGEST_NAME = 60
_WELL_FORMED = re.compile(r"[^\W_][\w '’+#–‐‑-]*")


def salience(candidate: Candidate) -> float:
    """How strongly the source presents a candidate as one of its concepts; 0 if not at all."""
    name = candidate.name
    words = re.split(r"[ -]", name.lower())
    head = singular(words[words.index("of") - 1] if "of" in words else words[-1])
    named = candidate.cue >= NAMED
    if not _is_well_formed(name, words, named) or (head in DOCUMENT_NOUNS and not named):
        return 0.0
    if head in TERM_NOUNS and len(words) == 1 and not named:
        return 0.0
    rare = max(rarity(word) for word in words)
    spread = len(candidate.alone) + 0.4 * len(candidate.inside - candidate.alone)
    repeats = spread + 0.3 * (candidate.uses - len(candidate.alone))
    score = math.log2(1 + repeats) * (0.6 + 0.5 * rare) + 0.5 * rare + 3 * candidate.cue**1.5
    if len(words) > 1 and repeats > 1:
        score += 0.5
    if candidate.first == 0:
        score += 0.25
    if named:
        return score
    occurrences = candidate.spellings.total()
    if not candidate.alone:
        score *= 0.6
    if len(words) == 1 and (head in GENERAL_NOUNS or is_loose(head)):
        score *= 0.7 if candidate.cue >= DEFINED and repeats > 2 else 0.4
    elif head in GENERAL_NOUNS and repeats <= 1:
        score *= 0.7
    if 2 * candidate.nominal < occurrences and candidate.cue < GLOSSED:
        score *= 0.0 if is_loose(words[-1]) or not candidate.alone else 0.4 + 0.4 * rare
    if not candidate.outside_examples:
        score *= 0.4
    if candidate.capitalised == occurrences and candidate.cue < DEFINED:
        score *= 0.7
    if 2 * candidate.after_number >= occurrences:
        score *= 0.5
    return score


def _is_well_formed(name: str, words: list[str], named: bool) -> bool:
    if len(name) > _LONGEST_NAME or not _WELL_FORMED.fullmatch(name):
        return False
    if name.lower() in FUNCTION_WORDS | NUMBERS or sum(map(str.isalpha, name)) < 2:
        return name.endswith(("++", "#"))
    # Units, variables and the halves of broken words are short and in no dictionary.
    return (
        named
        or not name.islower()
        or len(words[-1]) > 3
        or (len(words[-1]) == 3 and is_known(words[-1]))
    )


def select(candidates: dict[str, Candidate], word_count: int) -> dict[str, float]:
    """The keys of the concepts, each with its weight in (0, 1]."""
    scores = {key: salience(candidate) for key, candidate in candidates.items()}
    room = round(0.75 * math.sqrt(word_count))
    chosen: dict[str, float] = {}
    for key in sorted(scores, key=lambda key: -scores[key]):
        score, candidate = scores[key], candidates[key]
        needed = _LEAST_SALIENCE if len(chosen) >= _FEWEST_CONCEPTS else _LEAST_SALIENCE / 2
        if score < needed or len(chosen) >= min(1.5 * room, 40):
            break
        if len(chosen) >= room and candidate.cue < NAMED:
            continue
        chosen[key] = round(min(1.0, score / _FULL_SALIENCE), 2)
    return chosen
