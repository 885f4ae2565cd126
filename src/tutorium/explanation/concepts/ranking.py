"""Which candidates are the concepts of a source, and how much each matters."""

import math
import re
from collections import Counter

from tutorium.explanation.concepts.candidates import Candidate
from tutorium.explanation.concepts.definitions import DEFINED, GLOSSED, HINTED, NAMED
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import is_loose
from tutorium.explanation.text.lexicon import is_gradable, is_known, is_rare, rarity, singular
from tutorium.explanation.text.wordlists import (
    DOCUMENT_NOUNS,
    FUNCTION_WORDS,
    GENERAL_NOUNS,
    LOOSE_MODIFIERS,
    NUMBERS,
    RESULT_NOUNS,
    TERM_NOUNS,
)

_LEAST_SALIENCE, _FULL_SALIENCE = 1.3, 4.2
_LEAST_WEIGHT = 0.15
_FEWEST_CONCEPTS, _MOST_CONCEPTS = 3, 40
# Room for concepts grows with the square root of the length: 8 in 100 words, 16 in 400.
_ROOM_PER_ROOT_WORD = 0.8
_LONGEST_NAME = 60
_WELL_FORMED = re.compile(r"[^\W_][\w '’+#–‐‑-]*")
_STEM = re.compile(r"\w{3}(?<!ion)(?<!ic)(?<!at)(?<!et)(?:ent|ic|ous|al|ar|ive)$")
_PEOPLE = re.compile(r".{3}(?:ist|ian)$")


def select(candidates: dict[str, Candidate], word_count: int) -> dict[str, float]:
    """The keys of the concepts, each with its weight in (0, 1]."""
    usable = {key: found for key, found in candidates.items() if _is_well_formed(found)}
    kinds = Counter(_head(found) for found in usable.values() if _is_kind(found))
    _note_siblings(usable)
    sentence_count = len({number for found in usable.values() for number in found.uses})
    scores = {key: _salience(found, kinds, sentence_count) for key, found in usable.items()}
    for key, found in usable.items():
        if found.same_as in scores:
            scores[found.same_as] = max(scores[found.same_as], scores[key])

    room = max(_FEWEST_CONCEPTS, round(_ROOM_PER_ROOT_WORD * math.sqrt(word_count)))
    chosen: dict[str, float] = {}
    for key in sorted(scores, key=lambda key: (-scores[key], bool(usable[key].same_as))):
        found = usable[key]
        needed = _LEAST_SALIENCE if len(chosen) >= _FEWEST_CONCEPTS else _LEAST_SALIENCE / 2
        if scores[key] < needed or len(chosen) >= min(2 * room, _MOST_CONCEPTS):
            break
        if (len(chosen) < room or found.cue >= DEFINED) and not _is_redundant(
            found, chosen, usable
        ):
            chosen[key] = (
                _LEAST_WEIGHT if _is_minor(found, chosen, usable) else _weight(scores[key])
            )
    return chosen


def _is_minor(found: Candidate, chosen: dict[str, float], usable: dict[str, Candidate]) -> bool:
    """Whether a good explanation could do without these very words."""
    in_passing = found.spellings.total() == 1 and found.cue < HINTED
    # A second name counts as a mention of the first, and "opaque" says all of "opaque body".
    modifier = usable.get(identity(found.name.split()[0]))
    restates = (
        modifier and modifier.key in chosen and not modifier.nominal and modifier.cue >= NAMED
    )
    return in_passing or found.same_as in chosen or bool(restates and found.alone == 1)


def _note_siblings(candidates: dict[str, Candidate]) -> None:
    """A word built like a named one is a term too: "exothermic" beside "endothermic"."""
    stems = {_stem(found) for found in candidates.values() if found.cue >= NAMED} - {""}
    for found in candidates.values():
        if _stem(found) in stems and is_rare(found.name.lower()):
            found.cue, found.alone = max(found.cue, GLOSSED), max(found.alone, 1)


def _stem(found: Candidate) -> str:
    """The last letters of a single word before its suffix, with that suffix."""
    match = _STEM.search(found.key) if found.name.isalpha() else None
    return match[0] if match else ""


def _weight(salience: float) -> float:
    share = (salience - _LEAST_SALIENCE) / (_FULL_SALIENCE - _LEAST_SALIENCE)
    return round(_LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * min(1.0, max(0.0, share)), 2)


def _salience(found: Candidate, kinds: Counter[str], sentence_count: int) -> float:
    """How strongly the source presents a phrase as one of its concepts."""
    words = _words(found)
    rare = max(rarity(word) for word in words)
    uses = sum(found.uses.values())
    score = math.log2(1 + uses) * (0.6 + 0.4 * rare) + 0.4 * rare + 3 * math.pow(found.cue, 1.5)
    # A word met only in one definition is its wording, which an explanation is free to change.
    score += (
        0.3 * min(2, found.in_definitions) * (found.spellings.total() > 1 or found.cue >= HINTED)
    )
    score += 0.2 * (found.first == 0)
    if len(found.uses) > 2 and uses > 1.5:
        # What runs through the whole source is its topic.
        score += len(found.uses) / sentence_count
    if " " in found.name and found.alone:
        # A compound that recurs is a term, and so is one of several kinds of one thing.
        score += 0.6 * (found.spellings.total() > 1)
        score += 0.4 * (_is_kind(found) and kinds[_head(found)] > 1) * min(1.0, uses)
        score += 0.2 * _is_kind(found) * min(1.0, uses)
    elif not is_known(words[-1]) and found.name.islower():
        score += 0.2
    return score if found.cue >= NAMED else score * _plausibility(found, words, rare)


def _plausibility(found: Candidate, words: list[str], rare: float) -> float:
    """What is left after the signs that a phrase is no term."""
    head, count = _head(found), found.spellings.total()
    is_general = head in GENERAL_NOUNS or head in TERM_NOUNS or head in LOOSE_MODIFIERS
    is_adjective = 2 * found.nominal < count
    doubts = (
        (0.0, head in DOCUMENT_NOUNS and found.cue < DEFINED),
        (0.0, is_adjective and found.cue < DEFINED and is_loose(words[-1])),
        (0.0, is_adjective and not found.alone),
        (0.4 + 0.4 * rare, is_adjective and found.cue < HINTED),
        (0.6, not found.alone and len(words) == 1),
        (0.8 if found.cue >= DEFINED and count > 1 else 0.35, is_general and len(words) == 1),
        (0.65, is_general and len(words) > 1 and count == 1 and found.cue < GLOSSED),
        (0.6, is_general and len(words) > 1 and is_loose(words[0]) and found.cue < DEFINED),
        (0.7, count == 1 and found.cue < GLOSSED and not _is_kind(found)),
        (0.7, found.capitalised == count and found.cue < (DEFINED if len(words) == 1 else HINTED)),
        (0.7, bool(_PEOPLE.search(head)) and found.cue < GLOSSED),
        (0.5, 2 * found.after_number >= count and found.cue < DEFINED),
        (0.5, any(map(str.isdigit, head)) and found.cue < DEFINED),
    )
    return math.prod(factor for factor, applies in doubts if applies)


def _is_redundant(found: Candidate, chosen: dict[str, float], usable: dict[str, Candidate]) -> bool:
    """Whether it is only a piece of a chosen concept, or a passing combination of others."""
    holders = [usable[key].spellings.total() for key in chosen if found.key in usable[key].parts]
    if found.cue >= GLOSSED:
        return bool(holders) and found.key in GENERAL_NOUNS & RESULT_NOUNS
    count = found.spellings.total()
    has_own_life = found.alone > (not found.nominal) or count > sum(holders) + 1
    if holders and (max(holders) >= count or not has_own_life):
        return True
    words = _words(found)
    if count > 1 or len(words) == 1 or found.cue >= HINTED:
        return False
    # Nor is it a new kind of thing if a participle merely says what happened to an old one.
    head = usable.get(identity(words[-1]))
    happened = words[0].endswith(("ed", "ing")) and head is not None and head.alone > 1
    return happened or len(found.parts & chosen.keys()) >= len(words)


def _words(found: Candidate) -> list[str]:
    return re.split(r"[ -]", found.name.lower())


def _head(found: Candidate) -> str:
    words = _words(found)
    return singular(words[words.index("of") - 1] if "of" in words else words[-1])


def _is_kind(found: Candidate) -> bool:
    """Whether it names a class ("fixed cost") and does not merely describe ("busy shop")."""
    modifier, *rest = found.name.lower().split()
    describes = is_gradable(modifier) or modifier.endswith(("able", "ible", "ful", "ing"))
    return bool(rest and found.alone and found.nominal) and not describes and "of" not in rest


def _is_well_formed(found: Candidate) -> bool:
    name, last = found.name, _words(found)[-1]
    if len(name) > _LONGEST_NAME or not _WELL_FORMED.fullmatch(name):
        return False
    if name.lower() in FUNCTION_WORDS | NUMBERS or sum(map(str.isalpha, name)) < 2:
        return name.endswith(("++", "#")) or (name.isupper() and bool(found.same_as))
    # Units, variables and the halves of broken words are short and in no dictionary.
    is_word = len(last) > 3 or (len(last) == 3 and is_known(last))
    return found.cue >= DEFINED or is_word or not name.split()[-1].islower()
