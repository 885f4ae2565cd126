"""Whether a concrete example bears on the source. It needs no digit or name to count."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.grade import Finding


def example_grounding(answer: Assessment) -> Measure:
    response = answer.response
    anchors = answer.credit * constants.ON_THE_SOURCE(response.closeness)
    worth = (
        answer.sense.example * answer.credit * constants.BEARS_ON_THE_SOURCE(response.tie(anchors))
    )
    score = constants.ENOUGH_EXAMPLE(float(np.sort(worth)[-2:].sum()))
    if answer.sense.example.max() < constants.NO_EXAMPLE_BELOW:
        message = "No concrete example shows the idea at work."
        return Measure(score, (Finding("no_example", message),))
    return Measure(score)
