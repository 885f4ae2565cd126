"""How much of what the source says, sentence by sentence, the response conveys."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.scales import Scores, ramp, share

_MOST_FINDINGS = 5


def sentence_coverage(evidence: Evidence) -> Measure:
    source = evidence.source
    covered = conveyed(evidence)
    lost = (covered < 0.4) * (1 - covered) * source.importance
    findings = tuple(
        Finding(
            "missing_idea",
            f'Nothing explains this part of the source: "{source.sentences[index]}"',
            source_sentence=source.sentences[index],
        )
        for index in sorted(np.argsort(-lost, kind="stable")[:_MOST_FINDINGS])
        if lost[index] > 1
    )
    return Measure(share(covered, source.importance), findings)


def conveyed(evidence: Evidence) -> Scores:
    """For each source sentence, how well the two response sentences nearest to it carry it."""
    response, verdicts = evidence.response, evidence.verdicts
    # One sentence resembles many on its topic, but conveys only those that it resembles most.
    aim = ramp(response.similarity - response.closeness[:, None], -0.3, -0.05)
    worth = verdicts.credit * (0.85 + 0.15 * verdicts.support)
    match = ramp(response.similarity, 0.2, 0.62) * aim * worth[:, None]
    best_two = np.sort(match, axis=0)[-2:]
    covered: Scores = 1 - np.prod(1 - best_two, axis=0)
    return covered
