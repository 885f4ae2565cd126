"""Falls for muddled sentences, and for an answer that is hollow as a whole."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.fitted import Signals
from tutorium.explanation.scales import share


def substance(answer: Assessment) -> Measure:
    hollow = float(answer.fitted.head("hollow", hollow_signals(answer)))
    judged = answer.verdicts.muddled
    nonsense = answer.sense.nonsense if judged is None else judged
    left = float(np.prod(1 - constants.SUBSTANCE_LOST_A_SENTENCE * nonsense))
    # With a floor, one more muddled sentence would cost a poor answer nothing.
    score = constants.NOT_HOLLOW(hollow) * left
    if nonsense.max() > 0.5:
        message = "This sounds like an explanation, but is confused or does not make sense."
        return Measure(score, answer.blamed(message, nonsense))
    return Measure(score, answer.blamed("Little is said that teaches what the passage says."))


def hollow_signals(answer: Assessment) -> Signals:
    sense, response, body = answer.sense, answer.response, answer.response.body
    # A search can keep each sentence just short of muddled, and pad with the source's own.
    doubt, own = sense.odd, 1 - response.lifted
    soundly = response.carries * (answer.credit * own * (1 - doubt))[:, None]
    return {
        "muddled": share(answer.muddled, body) ** 0.5,
        "says nothing": share(1 - sense.states * (1 - sense.empty), body, otherwise=1.0),
        "usual sentence": share(doubt, body * own, otherwise=1.0),
        "copied": share(response.lifted, body),
        "conveyed soundly": share(soundly.max(axis=0), answer.source.importance),
    }
