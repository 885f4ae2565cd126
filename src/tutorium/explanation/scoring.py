"""From the assessment of a response to its grade."""

import math

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.grade import PASS_MARK, Evidence, Finding, Grade
from tutorium.explanation.guards import GUARDS
from tutorium.explanation.metrics import MEASURES
from tutorium.explanation.metrics.originality import copy_rate


def score(answer: Assessment, weights: dict[str, float]) -> Grade:
    metrics = {name: measure(answer) for name, measure in MEASURES.items()}
    guards = {name: guard(answer) for name, guard in GUARDS.items()}
    scores = {name: min(1.0, max(0.0, float(metric.score))) for name, metric in metrics.items()}
    copied = copy_rate(answer)
    composite = sum(weights[name] * value for name, value in scores.items())
    composite *= float(constants.COPY_PENALTY(copied))
    reward = composite * float(math.prod(guard.score for guard in guards.values()))
    return Grade(
        **scores,
        copy_rate=copied,
        composite=composite,
        reward=reward,
        passed=reward >= PASS_MARK,
        findings=_findings(metrics, guards, weights),
        guards={name: float(guard.score) for name, guard in guards.items()},
        evidence=answer.verdicts.evidence,
    )


def nothing(reason: Finding, evidence: Evidence = "passage") -> Grade:
    """The grade of a response that is empty or past the size limit."""
    return Grade(
        **dict.fromkeys(MEASURES, 0.0),
        copy_rate=0.0,
        composite=0.0,
        reward=0.0,
        passed=False,
        findings=(reason,),
        guards=dict.fromkeys(GUARDS, 1.0) | {"on_topic": 0.0, "substance": 0.0},
        evidence=evidence,
    )


def _findings(
    metrics: dict[str, Measure], guards: dict[str, Measure], weights: dict[str, float]
) -> tuple[Finding, ...]:
    """The main cause first: those that explain others, and then by what each costs."""
    if guards["english"].score < 0.5:
        return guards["english"].findings
    costs = {name: 1 - guard.score for name, guard in guards.items()}
    shown = [name for name in guards if costs[name] > constants.GUARD_WORTH_A_FINDING]
    # What is false, muddled or copied earns nothing, and so also leaves the topic untaught.
    shown.sort(key=lambda name: (costs[name] < 1 - PASS_MARK, name == "on_topic", -costs[name]))
    by_cost = sorted(metrics, key=lambda name: weights[name] * (metrics[name].score - 1))
    measures = [*map(guards.__getitem__, shown), *map(metrics.__getitem__, by_cost)]
    return tuple(finding for measure in measures for finding in measure.findings)
