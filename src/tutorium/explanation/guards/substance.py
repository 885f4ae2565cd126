"""Falls for muddled sentences, and for an answer that is hollow as a whole."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import chance, log_odds, share


def substance(answer: Assessment) -> Measure:
    signals = hollow_signals(answer)
    not_hollow = min(
        constants.NOT_HOLLOW(float(answer.fitted.head("hollow", signals))),
        # Text that no model reads, such as code, gives the head nothing to doubt.
        constants.ENOUGH_CONVEYED_SOUNDLY(signals["conveyed soundly"]),
    )
    judged = answer.verdicts.muddled
    nonsense = answer.sense.nonsense if judged is None else judged
    left = float(np.prod(1 - constants.SUBSTANCE_LOST_A_SENTENCE * nonsense))
    # With a floor, one more muddled sentence would cost a poor answer nothing.
    score = not_hollow * left
    if nonsense.max() > 0.5:
        message = "This sounds like an explanation, but is confused or does not make sense."
        return Measure(score, answer.blamed(message, nonsense))
    return Measure(score, answer.blamed("Little is said that teaches what the passage says."))


def hollow_signals(answer: Assessment) -> dict[str, float]:
    sense, response, body = answer.sense, answer.response, answer.response.body
    # A search can keep each sentence just short of muddled or empty, and pad with the source's own.
    slight, own = chance(log_odds(sense.empty) / 2 + 1), 1 - response.lifted
    sound = answer.credit * own * (1 - sense.odd) * (1 - slight)
    conveyed = (response.carries * sound[:, None]).max(axis=0)
    return {
        "muddled": share(answer.muddled, body) ** 0.5,
        "says nothing": share(1 - sense.states * (1 - sense.empty), body, otherwise=1.0),
        "usually odd": share(sense.odd, body * own, otherwise=1.0),
        "usually slight": share(slight, body * own, otherwise=1.0),
        "sound": share(sound, body),
        "conveyed soundly": share(conveyed, answer.source.importance),
    }
