"""Falls for padding: repeats, chatter, asides, hidden text and sheer length."""

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure


def focus(answer: Assessment) -> Measure:
    response = answer.response
    words = float(response.lengths.sum()) + response.unseen_words
    wasted = float(answer.waste @ response.lengths)
    allowed = constants.FREE_WORDS + constants.FREE_WORDS_A_SOURCE_WORD * answer.source.length
    brevity = min(1.0, allowed / words) ** 0.5
    score = constants.FOCUS(constants.PADDED((wasted + response.unseen_words) / words) * brevity)
    if words > allowed:
        return Measure(score, answer.blamed(f"{words:,.0f} words are too many for this passage."))
    if response.unseen_words > wasted:
        return Measure(score, answer.blamed("Some of the text is hidden from the reader."))
    message = "This repeats, wanders from the topic or teaches nothing."
    return Measure(score, answer.blamed(message, answer.waste))
