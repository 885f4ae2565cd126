"""Whether the prose is within a newcomer's reach, and does not start at its hardest."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.reading import grade_level
from tutorium.explanation.scales import ramp

_COMFORTABLE_GRADE = 10.0


def readability_curve(evidence: Evidence) -> Measure:
    response = evidence.response
    read = np.flatnonzero(response.of_kind("prose") * (response.waste < 0.5))
    if not len(read):
        return Measure(0.0)
    sentences = [response.words[index] for index in read]
    level = grade_level(sentences)
    reach = ramp(level, _COMFORTABLE_GRADE + 12, _COMFORTABLE_GRADE)
    half = len(sentences) // 2
    rise = grade_level(sentences[-half:]) - grade_level(sentences[:half]) if half else 0.0
    score = float(reach * (0.75 + 0.25 * ramp(rise, -6, 2)))
    if reach < 0.7:
        hardest = int(read[np.argmax([grade_level([sentence]) for sentence in sentences])])
        message = f"The prose reads at school grade {level:.0f}; this is its hardest sentence."
        return Measure(score, (evidence.finding("hard_to_read", message, hardest),))
    return Measure(score)
