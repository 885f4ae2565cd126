"""How much of an explanation the student has heard before. It goes by words, and needs no model."""

import math
from collections.abc import Iterable

from tutorium.explanation.scales import ramp
from tutorium.explanation.text.markup import read_page
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import is_content, stem, word_pairs
from tutorium.support.answers import answer_spans

Wording = frozenset[tuple[str, ...]]

# Shares of an explanation's word pairs. Two written afresh for one passage share 0.05 to 0.2,
# mostly its terms. With every fourth word replaced, a text keeps about half.
NEW_BELOW = 0.25
SAME_ABOVE = 0.45
KEPT_BY_A_REPEAT = 0.25
_REACH = 3


def wording(explanation: str) -> Wording:
    """The pairs of nearby content words that a reader sees, whatever their order or ending."""
    page = read_page(explanation, answer_spans(explanation))
    sentences = (
        [stem(word) for word in tokens(sentence.text) if is_content(word)]
        for sentence in page.sentences
    )
    return frozenset(
        tuple(sorted(pair)) for stems in sentences for pair in word_pairs(stems, _REACH)
    )


def overlap(new: Wording, old: Wording) -> float:
    """The share of `new` that is in `old`. Padding `new` to twice the length does not dilute it."""
    return len(new & old) / max(min(len(new), len(old)), len(new) / 2, 1)


def freshness(new: Wording, heard: Iterable[Wording]) -> float:
    """1 for a new explanation. Each earlier telling of the same one leaves a quarter."""
    sameness = (float(ramp(overlap(new, old), NEW_BELOW, SAME_ABOVE)) for old in heard)
    return math.prod((1 - (1 - KEPT_BY_A_REPEAT) * same for same in sameness), start=1.0)
