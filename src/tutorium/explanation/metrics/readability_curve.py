"""Whether the prose is within a newcomer's reach, and does not start at its hardest."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.text.readability import grade_level


def readability_curve(answer: Assessment) -> Measure:
    response = answer.response
    read = np.flatnonzero(response.of_kind("prose") * (answer.waste < 0.5))
    if not len(read):
        return Measure(0.0)
    sentences = [response.words[index] for index in read]
    level = grade_level(sentences)
    reach = constants.WITHIN_REACH(level)
    half = len(sentences) // 2
    rise = grade_level(sentences[-half:]) - grade_level(sentences[:half]) if half else 0.0
    score = reach * constants.GROWS_HARDER(rise)
    if reach < 0.5:
        hardest = int(read[np.argmax([grade_level([sentence]) for sentence in sentences])])
        message = f"The prose reads at school grade {level:.0f}; this is its hardest sentence."
        return Measure(score, (answer.finding("hard_to_read", message, hardest),))
    return Measure(score)
