"""Whether prerequisites are explained before what rests on them."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.metrics.concept_coverage import concept_presence, idea_conveyed
from tutorium.explanation.scales import ramp, share


def order(answer: Assessment) -> Measure:
    source, response = answer.source, answer.response
    graph = source.graph
    places = {name: _places(answer, name) for name in graph.concepts}
    scores, weights, findings = [], [], []
    for earlier, later in graph.prerequisites:
        if not places[later]:
            continue
        weights.append(graph.details[earlier].weight * graph.details[later].weight)
        if not places[earlier]:
            scores.append(constants.PREREQUISITE_TAUGHT(idea_conveyed(answer, earlier)))
            continue
        first, second = places[earlier][0], places[later][0]
        score = constants.LATE_PREREQUISITE(first - second)
        # An opening may name its subject, if it comes back to that once the ground is laid.
        if places[later][-1] >= first and not source.is_graph_supplied:
            score = max(score, constants.ANNOUNCED_EARLY)
        elif first > second and source.is_graph_supplied:
            message = f'"{later}" comes before its prerequisite "{earlier}".'
            findings.append(answer.finding("early_concept", message, second))
        scores.append(score)
    respected = share(np.array(scores), np.array(weights), otherwise=1.0)
    # With nothing taught there is nothing in order, nor is leaving concepts out a way to order.
    taught = float(answer.credit @ constants.ON_THE_SOURCE(response.closeness))
    enough = min(2.0, len(source.words) / 2)
    present = np.array([1.0 if found else idea_conveyed(answer, x) for x, found in places.items()])
    salience = np.array([concept.weight for concept in graph.details.values()])
    covered = constants.ENOUGH_TO_ORDER(share(present, salience, otherwise=1.0))
    return Measure(respected * covered * ramp(taught, 0, enough), tuple(findings))


def _places(answer: Assessment, name: str) -> list[int]:
    """The sentences that say something of the concept."""
    says = (concept_presence(answer, name) >= constants.IN_PIECES) & (answer.waste < 0.5)
    return [int(place) for place in np.flatnonzero(says & (answer.response.body > 0))]
