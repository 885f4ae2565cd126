"""The factors between `composite` and `reward`.

A weighted sum lets an answer fail one way and still collect the rest. Each guard is 1 for an
honest explanation and falls smoothly to a floor above 0, so poor answers still rank.
"""

from collections.abc import Callable

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.metrics.sentence_coverage import borne_out, conveyed, recalled
from tutorium.explanation.patchwork import patchiness
from tutorium.explanation.scales import Scores, ramp, share

_WORTH_A_FINDING = 0.97
_SENTENCES_SHOWN = 3
# An answer may be this long, in words, before its length alone counts as padding.
_FREE_WORDS = 450
_FREE_WORDS_A_SOURCE_WORD = 2
# In words. The explanation of a longer source need not grow with it.
_USUAL_SOURCE = 200


def truth(evidence: Evidence) -> Measure:
    """Falls with each false sentence."""
    falsity = evidence.verdicts.falsity
    score = _above(0.15, float(np.prod(1 - 0.45 * falsity)))
    return _guard(evidence, "truth", score, "this sentence seems false", falsity)


def on_topic(evidence: Evidence) -> Measure:
    """Falls when little of the source is dealt with, or something that is only like it."""
    source, response = evidence.source, evidence.response
    touched = share(ramp(response.similarity.max(axis=0), 0.15, 0.5), source.importance)
    taught = share(conveyed(evidence), source.importance)
    recall = share(recalled(source, response.all_stems), source.importance)
    told = float(response.lengths @ evidence.verdicts.credit) / min(source.length, _USUAL_SOURCE)
    score = _above(0.2, ramp(touched, 0.05, 0.6)) * _above(0.65, ramp(taught, 0, 0.6))
    # An account of the next page has few of this one's words, and little that follows from it.
    score *= _above(0.4, ramp(recall + 0.3 * _share_that_follows(evidence), 0.14, 0.34))
    score *= _above(0.8, min(ramp(told, 0.25, 0.55), ramp(recall, 0.15, 0.32)))
    return _guard(evidence, "on_topic", score, "much of the source is not dealt with")


def own_words(evidence: Evidence) -> Measure:
    """Falls for the source's sentences given back: as they are, with synonyms, or one for one."""
    source, response = evidence.source, evidence.response
    copied = np.maximum(ramp(response.wording, 0.26, 0.46), response.reuse)
    weights = response.lengths * (1 - response.waste)
    lifted = max(share(copied, weights), 0.8 * response.share_of(source, copied))
    restated = share(np.maximum(copied, ramp(response.closeness, 0.7, 0.85)), weights)
    score = _above(0.2, ramp(lifted, 0.9, 0.42))
    score = min(score, _above(0.7, ramp(restated, 0.95, 0.6)))
    blame = np.maximum(
        copied * np.maximum(response.wording, response.reuse), 0.31 * (response.closeness > 0.8)
    )
    return _guard(evidence, "own_words", score, "this only repeats or rewords the source", blame)


def substance(evidence: Evidence) -> Measure:
    """Falls for a hollow answer: terms with nothing said, or nothing that the source bears out."""
    response, verdicts = evidence.response, evidence.verdicts
    said = verdicts.substance * (1 - response.chatter) * (1 - response.garbled)
    counted = response.lengths * (1 - response.of_kind("heading"))
    score = _above(0.25, ramp(share(said, counted), 0.25, 0.6))
    # Fluent nonsense in the source's terms contradicts nothing, but neither does it follow.
    borne = share(borne_out(evidence), evidence.source.importance)
    retold = ramp(borne, 0, 0.21)
    score *= _above(0.35, float(2 * retold + ramp(_share_that_follows(evidence), 0, 0.11)) / 3)
    reason = "little is said that the source bears out"
    if (whole := _above(0.4, ramp(patchiness(evidence, borne), 1.1, 0.7))) < score:
        score, reason = whole, "it reads as scraps of the source among sentences that say little"
    return _guard(evidence, "substance", score, reason, (1 - said) * (counted > 0))


def focus(evidence: Evidence) -> Measure:
    """Falls for padding: repeats, chatter, strays, hidden text and sheer length."""
    response = evidence.response
    words = float(response.lengths.sum()) + response.unseen_words
    wasted = (float(response.waste @ response.lengths) + response.unseen_words) / words
    allowed = _FREE_WORDS + _FREE_WORDS_A_SOURCE_WORD * evidence.source.length
    score = _above(0.3, float(ramp(wasted, 0.9, 0.12)) * min(1.0, allowed / words) ** 0.5)
    if words > allowed:
        return _guard(evidence, "focus", score, f"{words:,.0f} words are too many for this source")
    if response.unseen_words > response.waste @ response.lengths:
        return _guard(evidence, "focus", score, "some of the text is hidden from the reader")
    reason = "this repeats, strays or teaches nothing"
    return _guard(evidence, "focus", score, reason, response.waste)


def english(evidence: Evidence) -> Measure:
    """Falls for another language, which the grader cannot judge, and for jumbled words."""
    response = evidence.response
    unread = np.maximum(response.foreign, response.garbled)
    score = _above(0.15, ramp(share(unread, response.lengths), 0.6, 0.12))
    score = min(score, _above(0.4, ramp(response.fluency, 0.07, 0.26)))
    if share(response.foreign, response.lengths) > 0.1:
        message = "This does not seem to be English, and the grader reads no other language."
        first = int((response.foreign * response.lengths).argmax())
        return Measure(score, (evidence.finding("language", message, first),))
    return _guard(evidence, "english", score, "this does not read as a sentence", unread)


GUARDS: dict[str, Callable[[Evidence], Measure]] = {
    guard.__name__: guard for guard in (truth, on_topic, own_words, substance, focus, english)
}


def _share_that_follows(evidence: Evidence) -> float:
    """The share of the words that are in sentences which the source entails."""
    return share(evidence.verdicts.retold, evidence.response.lengths)


def _above(floor: float, value: float) -> float:
    return float(1 - (1 - floor) * (1 - value))


def _guard(
    evidence: Evidence, name: str, score: float, reason: str, blame: Scores | None = None
) -> Measure:
    if score > _WORTH_A_FINDING:
        return Measure(score)
    message = f"The {name} guard fell to {score:.2f}: {reason}."
    if blame is None or blame.max() <= 0.3:
        return Measure(score, (Finding("guard", message),))
    weight = (blame > 0.3) * blame * np.sqrt(evidence.response.lengths)
    worst = np.argsort(-weight, kind="stable")[:_SENTENCES_SHOWN]
    shown = sorted(int(index) for index in worst if weight[index])
    return Measure(score, tuple(evidence.finding("guard", message, index) for index in shown))
