"""Falls with each false sentence."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure


def truth(answer: Assessment) -> Measure:
    left = float(np.prod(1 - constants.TRUTH_LOST_A_SENTENCE * answer.verdicts.falsity))
    return Measure(constants.TRUTH(left), answer.verdicts.findings)
