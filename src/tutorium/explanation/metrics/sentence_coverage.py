"""How much of what the source says, sentence by sentence, the response conveys."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.scales import share


def sentence_coverage(answer: Assessment) -> Measure:
    source = answer.source
    score = share(answer.conveyed, source.importance)
    if score > constants.POOR_COVERAGE:
        return Measure(score)
    is_missing = (answer.conveyed < constants.MISSING_BELOW) & (source.example < 0.5)
    lost = is_missing * source.importance
    worst = np.argsort(-lost, kind="stable")[: constants.SENTENCES_SHOWN]
    texts = [source.sentences.texts[index] for index in sorted(worst) if lost[index] > 1]
    findings = tuple(
        Finding(
            "missing_idea", f'Nothing explains this part of the passage: "{text}"', None, None, text
        )
        for text in texts
    )
    return Measure(score, findings)
