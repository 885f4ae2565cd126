"""How much of a sentence is taken from the source. `nearness` ranks the source's sentences."""

from difflib import SequenceMatcher

import numpy as np

from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.vagueness import is_telling
from tutorium.explanation.words import is_content, word_pairs

# In words. Only a block of code is longer, and matching takes quadratic time.
_MOST_MATCHED = 160


def wording(words: list[str], nearness: Scores, source: Source) -> float:
    """Swapping in synonyms, joining sentences or slipping in words leaves most pairs standing."""
    nearest = sorted(np.argsort(-nearness, kind="stable")[:3])
    original = [word for index in nearest for word in source.words[index]]
    if len(words) < 4:
        return float(any(words == source.words[index] for index in nearest))
    known = set(word_pairs(original, 4))
    pairs = word_pairs(words, 3)
    return sum(pair in known for pair in pairs) / len(pairs)


def reuse(words: list[str], nearness: Scores, source: Source) -> float:
    """Rearranging a sentence breaks its pairs, but leaves its words."""
    own = set(words)
    content = set(filter(is_content, own))
    telling = set(filter(is_telling, own))
    most = 0.0
    for index in np.argsort(-nearness, kind="stable")[:3]:
        original = set(source.words[index])
        theirs = set(filter(is_content, original))
        alike = len(content & theirs) / max(len(content) * len(theirs), 25) ** 0.5
        within = len(own & original) / max(len(own), 7)
        # A piece of a sentence, whatever small words stand around it.
        piece = len(telling & theirs) / max(len(telling), 4)
        most = max(
            most,
            ramp(piece, 0.8, 1.0) * (len(telling) > 2),
            ramp(alike, 0.6, 0.78),
            ramp(within, 0.72, 0.9),
            _salted(words[:_MOST_MATCHED], source.words[index][:_MOST_MATCHED]),
        )
    return float(most)


def _salted(words: list[str], original: list[str]) -> float:
    """Other words slipped into a sentence hide it from every share, but leave its run whole."""
    known = set(original)
    kept = [word for word in words if word in known]
    run = SequenceMatcher(None, kept, original, autojunk=False).find_longest_match().size
    return float(ramp(run / max(len(kept), 10), 0.6, 0.9) * ramp(run, 5, 9))
