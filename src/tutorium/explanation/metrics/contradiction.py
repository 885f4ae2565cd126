"""Freedom from false statements: a product over sentences, so one in thirty still shows."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import share


def contradiction(answer: Assessment) -> Measure:
    verdicts, response = answer.verdicts, answer.response
    score = np.prod(1 - constants.CONTRADICTION_LOST_A_SENTENCE * verdicts.falsity)
    # Between answers with nothing false, the one that the source bears out better ranks higher.
    doubt = verdicts.doubt * constants.ON_THE_SOURCE(response.closeness)
    doubted = (doubt.max() + share(doubt, response.body)) / 2
    # NLI overlooks one changed word.
    known = answer.source.sentences.holders.keys()
    new = 1 - np.mean([len(stems & known) / (len(stems) + 1) for stems in response.stems])
    lost = constants.COST_OF_DOUBT * doubted + constants.COST_OF_NEW_WORDS * new
    return Measure(float(score * (1 - lost)))
