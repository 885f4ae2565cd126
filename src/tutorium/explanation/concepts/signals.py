"""What the ranker sees of a phrase where it stands."""

import re

from tutorium.explanation.concepts import constants
from tutorium.explanation.concepts.cues import cues_of
from tutorium.explanation.concepts.phrases import Phrase, Sentence
from tutorium.explanation.text.lexicon import lemmas, rarity, singular, usual_tag
from tutorium.explanation.text.wordlists import FUNCTION_WORDS

_EXAMPLE = re.compile(
    r"^(?:\w+,? )?(?:suppose|imagine|consider|picture|think of|say|let's)\b"
    r"|\bfor (?:example|instance)\b|\d",
    re.IGNORECASE,
)
_TERM = re.compile("[NJ]*[NS](?:P[NJ]*[NS])?|[JVEG]")
_ASIDE = re.compile(r"\b(?:such as|like|e\.g\.|including)(?: \S+){0,5}$")


def is_example(sentence: Sentence) -> bool:
    """Whether a sentence announces an example, or has figures."""
    return bool(_EXAMPLE.search(sentence.text))


def signals_of(phrase: Phrase) -> list[str]:
    words = phrase.sentence.lower[phrase.start : phrase.end]
    tags = f"^{phrase.sentence.tags}."
    left, shape, right = (
        tags[phrase.start],
        tags[phrase.start + 1 : phrase.end + 1],
        tags[phrase.end + 1],
    )
    earlier, before = (_kind(phrase, at) for at in (phrase.start - 2, phrase.start - 1))
    after, later = (_kind(phrase, at) for at in (phrase.end, phrase.end + 1))
    length = min(len(words), 2)
    is_cut = left in "NJ", right in "NS"
    cues = dict.fromkeys(cues_of(phrase))
    # In "such rocks are called igneous rocks" the new word is a term too.
    ends_name = right not in "NS" or (length == 1 and phrase.after[0] in phrase.before)
    is_whole = not any(is_cut) or ("named" in cues and ends_name)
    is_clean = is_whole and bool(_TERM.fullmatch(shape))
    signals = [
        f"shape {shape}",
        f"clean {is_clean} of {length}",
        f"cut {is_cut} of {length}",
        f"may be {' '.join(sorted(lemmas(words[-1])))} of {length}",
        f"head {singular(words[-1])}",
        f"ending {words[-1][-3:]}",
        f"rarity {int(constants.RARITY_STEPS * rarity(words[-1]))} of {length}",
        f"before {before}",
        f"before {earlier} {before}",
        f"opens {left} {shape[0]}",
        f"after {after}",
        f"after {after} {later}",
        f"closes {shape[-1]} {right}",
        f"between {before} {after}",
        *(f"cue {name}" for name in cues),
        *(f"clean {name}" for name in cues if is_clean),
    ]
    if length > 1:
        signals += [
            f"length {len(words)}",
            f"modifier {words[0]}",
            f"modifier tagged {usual_tag(words[0])}",
            f"modifier ending {words[0][-2:]}",
            f"modifier rarity {int(constants.RARITY_STEPS * rarity(words[0]))}",
        ]
    facts = {
        "cued": bool(cues),
        "capitalised": phrase.start > 0 and phrase.text.istitle(),
        "capitals": phrase.text.isupper(),
        "has a digit": any(map(str.isdigit, phrase.text)),
        "short": len(words[-1]) < 4,
        "marked": bool(phrase.mark) or phrase.sentence.is_heading,
        "in an example": is_example(phrase.sentence),
        "in an aside": bool(_ASIDE.search(" ".join(phrase.before))),
    }
    return signals + [name for name, holds in facts.items() if holds]


def _kind(phrase: Phrase, at: int) -> str:
    """A function word stands for itself, and any other token for its tag."""
    words = phrase.sentence.lower
    if not 0 <= at < len(words):
        return "^" if at < 0 else "."
    return words[at] if words[at] in FUNCTION_WORDS else phrase.sentence.tags[at]
