"""Whether prerequisites are explained before what rests on them."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.metrics.concept_coverage import concept_presence
from tutorium.explanation.scales import ramp, share

# A graph drawn from one passage has few edges and some are doubtful, so the order in which the
# source takes its ideas is a second witness.
_WEIGHT_OF_THE_GRAPH = 0.6
_PREREQUISITE_LEFT_OUT = 0.5


def order(evidence: Evidence) -> Measure:
    graph = evidence.source.graph
    introduced = {name: _introduction(evidence, name) for name in graph.concepts}
    scores, weights, findings = [], [], []
    for earlier, later in graph.prerequisites:
        first, second = introduced[earlier], introduced[later]
        if second is None:
            continue
        weights.append(graph.details[earlier].weight * graph.details[later].weight)
        if first is None:
            scores.append(_PREREQUISITE_LEFT_OUT)
        elif first <= second:
            scores.append(1.0)
        else:
            # A term that is made good in the very next sentence costs the reader little.
            scores.append(0.6 ** (first - second))
            message = f'"{later}" comes before its prerequisite "{earlier}".'
            findings.append(evidence.finding("early_concept", message, second))
    following = float(ramp(progression(evidence), 0.3, 0.75))
    respected = share(np.array(scores), np.array(weights), otherwise=following)
    score = _WEIGHT_OF_THE_GRAPH * respected + (1 - _WEIGHT_OF_THE_GRAPH) * following
    # With nothing taught there is nothing in order.
    taught = evidence.verdicts.credit @ ramp(evidence.response.closeness, 0.25, 0.45)
    enough = min(2.0, 0.5 * len(evidence.source.sentences))
    # Nor is leaving concepts out a way to have them in order.
    present = [place is not None for place in introduced.values()]
    salience = np.array([concept.weight for concept in graph.details.values()])
    score *= 0.6 + 0.4 * ramp(share(np.array(present), salience, otherwise=1.0), 0.2, 0.7)
    return Measure(float(score * ramp(taught, 0, enough)), tuple(findings))


def progression(evidence: Evidence) -> float:
    """The chance that two sentences come in the order of the source's; 0.5 for a random order."""
    response = evidence.response
    weights = ramp(response.closeness, 0.25, 0.6) * (1 - response.waste)
    weights *= 1 - response.of_kind("heading")
    aims = np.exp(20 * (response.similarity - response.closeness[:, None]))
    aims *= (weights / aims.sum(axis=1))[:, None]
    earlier = np.cumsum(aims, axis=0) - aims
    lower = np.cumsum(earlier, axis=1) - earlier
    higher = earlier.sum(axis=1, keepdims=True) - lower - earlier
    forward, backward = (aims * lower).sum(), (aims * higher).sum()
    # Where the source gives no order, as when it is one sentence, presume a fair one.
    return float((forward + 0.075) / (forward + backward + 0.1))


def _introduction(evidence: Evidence, name: str) -> int | None:
    """The first sentence that says something of the concept. An opening may announce it first."""
    response = evidence.response
    says = (concept_presence(evidence, name) >= 0.8) & (response.waste < 0.5)
    places = np.flatnonzero(says & (response.of_kind("heading") == 0))
    if not len(places):
        return None
    is_announcement = response.sentences[places[0]].text.lower().startswith(_ANNOUNCEMENTS)
    return int(places[1] if is_announcement and len(places) > 1 else places[0])


_ANNOUNCEMENTS = (
    "to understand", "to see", "to explain", "to make sense", "before ", "let's", "let us",
    "today", "we will", "we'll", "this passage", "the passage", "this lesson", "sure", "here is",
    "here's",
)  # fmt: skip
