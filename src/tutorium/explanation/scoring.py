"""From the evidence on a response to its grade."""

import math

from tutorium.explanation.evidence import Evidence
from tutorium.explanation.grade import PASS_MARK, Finding, Grade
from tutorium.explanation.guards import GUARDS
from tutorium.explanation.metrics import MEASURES
from tutorium.explanation.metrics.originality import copy_penalty, copy_rate


def score(evidence: Evidence, weights: dict[str, float]) -> Grade:
    metrics = {name: measure(evidence) for name, measure in MEASURES.items()}
    guards = {name: guard(evidence) for name, guard in GUARDS.items()}
    scores = {name: min(1.0, max(0.0, float(metric.score))) for name, metric in metrics.items()}
    copied = copy_rate(evidence)
    composite = sum(weights[name] * value for name, value in scores.items()) * copy_penalty(copied)
    reward = composite * math.prod(guard.score for guard in guards.values())
    gravest_first = [metrics.pop("contradiction"), *guards.values(), *metrics.values()]
    return Grade(
        **scores,
        copy_rate=copied,
        composite=composite,
        reward=reward,
        passed=reward >= PASS_MARK,
        findings=tuple(finding for measure in gravest_first for finding in measure.findings),
        guards={name: guard.score for name, guard in guards.items()},
    )


def nothing(reason: Finding) -> Grade:
    """The grade of a response that is empty or past the size limit."""
    return Grade(
        **dict.fromkeys(MEASURES, 0.0),
        copy_rate=0.0,
        composite=0.0,
        reward=0.0,
        passed=False,
        findings=(reason,),
        guards=dict.fromkeys(GUARDS, 1.0) | {"on_topic": 0.0, "substance": 0.0},
    )
