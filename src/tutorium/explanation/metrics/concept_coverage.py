"""The share of the source's concepts that the response explains. Naming one earns little."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.scales import Scores, share
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems


def concept_coverage(answer: Assessment) -> Measure:
    source = answer.source
    if not source.graph.details:
        return Measure(share(answer.conveyed, source.importance))
    telling = _telling(answer)
    scores, findings = [], []
    for name, concept in source.graph.details.items():
        presence = concept_presence(answer, name)
        explained = float((presence * telling).max())
        conveyed = idea_conveyed(answer, name)
        named = constants.NAMED_ONLY * presence.max() + (1 - constants.NAMED_ONLY) * explained
        scores.append(max(named, constants.IN_OTHER_WORDS * conveyed))
        # A derived concept that the source does not define may be no more than its example.
        if not (concept.definition or source.is_graph_supplied):
            continue
        if not presence.any() and (source.is_graph_supplied or not conveyed):
            message = f'The concept "{name}" is missing.'
            findings.append(Finding("missing_concept", message, None, None, concept.definition))
        elif presence.max() == 1 and max(explained, conveyed) < constants.UNEXPLAINED_BELOW:
            message = f'The concept "{name}" is named but not explained.'
            findings.append(answer.finding("unexplained_concept", message, int(presence.argmax())))
    weights = [concept.weight for concept in source.graph.details.values()]
    if not source.is_graph_supplied:
        # Where the derived concepts are few or doubtful, the source as a whole counts instead.
        scores.append(constants.IDEA_CONVEYED(share(answer.conveyed, source.importance)))
        weights.append(constants.THE_WHOLE_WEIGHS)
    score = share(np.array(scores), np.array(weights))
    if score < constants.POOR_COVERAGE:
        return Measure(score, tuple(findings))
    asked_for = [x for x in findings if x.kind == "missing_concept" and source.is_graph_supplied]
    return Measure(score, tuple(asked_for))


def concept_presence(answer: Assessment, name: str) -> Scores:
    """For each sentence, 1 if it names the concept; less if it has only the words of the name."""
    response = answer.response
    parts = content_stems(tokens(name))
    presence = np.zeros(len(response.sentences))
    for index, (mentions, stems) in enumerate(zip(response.mentions, response.stems, strict=True)):
        if mentions and name in [mention.concept for mention in mentions]:
            presence[index] = 1.0
        elif not parts.isdisjoint(stems):
            presence[index] = constants.IN_PIECES * (len(parts & stems) / len(parts)) ** 2
    return presence


def idea_conveyed(answer: Assessment, name: str) -> float:
    """How well the source's sentences on a concept are conveyed, with its name or without."""
    holders = answer.source.sentences.holders
    holding = [set(holders.get(part, ())) for part in content_stems(tokens(name))]
    about = sorted(set.intersection(*holding)) if holding else []
    return constants.IDEA_CONVEYED(float(answer.conveyed[about].mean())) if about else 0.0


def _telling(answer: Assessment) -> Scores:
    """How well each sentence explains the concepts that it names."""
    response = answer.response
    room = constants.WORDS_A_CONCEPT(response.lengths / np.maximum(response.named, 1))
    own = answer.credit * room * constants.BEARS_ON_THE_SOURCE(response.closeness)
    own *= constants.BORNE_OUT(answer.sense.support)
    # A heading is explained by what follows it, and "This is called X" by what came before.
    before, after = np.append(0, own[:-1]), np.append(own[1:], 0)
    is_label = (response.named <= 2) & (response.lengths <= constants.LONGEST_LABEL)
    borrowed = np.where(response.of_kind("heading"), after, before) * is_label
    borrowed *= (1 - answer.waste) * (1 - answer.verdicts.falsity)
    telling: Scores = np.maximum(own, constants.IN_PIECES * borrowed)
    return telling
