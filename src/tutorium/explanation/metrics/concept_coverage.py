"""The share of the source's concepts that the response explains. Naming one earns little."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.metrics.sentence_coverage import conveyed
from tutorium.explanation.scales import Scores, ramp, share
from tutorium.explanation.words import content_stems, tokens

_NAMED_ONLY = 0.15
_IN_PIECES = 0.8
_IN_OTHER_WORDS = 0.55
_WORDS_A_CONCEPT = 3


def concept_coverage(evidence: Evidence) -> Measure:
    concepts = evidence.source.graph.details
    covered = conveyed(evidence)
    if not concepts:
        return Measure(share(covered, evidence.source.importance))
    telling = _telling(evidence)
    scores, findings = [], []
    for name in concepts:
        presence = concept_presence(evidence, name)
        explained = float((presence * telling).max())
        named = _NAMED_ONLY * presence.max() + (1 - _NAMED_ONLY) * explained
        scores.append(max(named, _IN_OTHER_WORDS * _idea_conveyed(evidence, name, covered)))
        if presence.max() < _IN_PIECES:
            message = f'The concept "{name}" is missing.'
            findings.append(
                Finding("missing_concept", message, None, None, concepts[name].definition)
            )
        elif explained < 0.5:
            message = f'The concept "{name}" is named but not explained.'
            findings.append(
                evidence.finding("unexplained_concept", message, int(presence.argmax()))
            )
    weights = np.array([concept.weight for concept in concepts.values()])
    return Measure(share(np.array(scores), weights), tuple(findings))


def concept_presence(evidence: Evidence, name: str) -> Scores:
    """For each sentence, 1 if it names the concept; less if it has only the words of the name."""
    response = evidence.response
    parts = content_stems(tokens(name))
    presence = np.zeros(len(response.sentences))
    for index, (mentions, stems) in enumerate(zip(response.mentions, response.stems, strict=True)):
        if any(mention.concept == name for mention in mentions):
            presence[index] = 1.0
        elif parts:
            presence[index] = _IN_PIECES * (len(parts & stems) / len(parts)) ** 2
    return presence


def _idea_conveyed(evidence: Evidence, name: str, covered: Scores) -> float:
    """How well the source's sentences on a concept are conveyed, with its name or without."""
    holders = [set(evidence.source.holders.get(part, ())) for part in content_stems(tokens(name))]
    about = sorted(set.intersection(*holders)) if holders else []
    return float(ramp(covered[about].mean(), 0.5, 0.9)) if about else 0.0


def _telling(evidence: Evidence) -> Scores:
    """How well each sentence explains the concepts that it names."""
    response = evidence.response
    named = response.named
    room = ramp(response.lengths / np.maximum(named, 1), 1, 1 + _WORDS_A_CONCEPT)
    own = evidence.verdicts.credit * room * ramp(response.closeness, 0.15, 0.35)
    own *= 0.8 + 0.2 * evidence.verdicts.support
    # A heading is explained by what follows it, and "This is called X" by what came before.
    before, after = np.append(0, own[:-1]), np.append(own[1:], 0)
    is_label = named <= 2
    is_label &= (response.lengths <= 10) & (evidence.verdicts.falsity < 0.5)
    borrowed = np.where(response.of_kind("heading"), after, before) * (1 - response.waste)
    return np.maximum(own, 0.8 * borrowed * is_label)
