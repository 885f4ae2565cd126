"""How much of a sentence is taken from the few source sentences that are nearest to it."""

from collections.abc import Sequence

from tutorium.explanation import constants
from tutorium.explanation.text.words import is_content, word_pairs


def wording(words: list[str], originals: Sequence[list[str]]) -> tuple[float, float]:
    """The share of its word pairs that the originals have together, and the most that one has.

    Swapping in synonyms, joining sentences or slipping in words leaves most pairs standing.
    """
    reach = constants.PAIR_REACH
    if len(words) <= reach:
        return (float(words in originals),) * 2
    known = set(word_pairs([word for original in originals for word in original], reach + 1))
    pairs = word_pairs(words, reach)
    shared = [pair for pair in pairs if pair in known]
    each = [set(original) for original in originals]
    most = max(sum(first in own and second in own for first, second in shared) for own in each)
    return len(shared) / len(pairs), most / len(pairs)


def reuse(words: list[str], originals: Sequence[list[str]]) -> float:
    """Rearranging a sentence breaks its pairs, but leaves its words."""
    own = set(words)
    content = set(filter(is_content, own))
    least = constants.FEWEST_WORDS_OF_A_COPY
    most = 0.0
    for original in map(set, originals):
        theirs = set(filter(is_content, original))
        alike = len(content & theirs) / max(len(content) * len(theirs), (least - 2) ** 2) ** 0.5
        within = len(own & original) / max(len(own), least)
        most = max(most, constants.SAME_CONTENT_WORDS(alike), constants.WITHIN_A_SENTENCE(within))
    return float(most)
