"""Coherence: whether each sentence follows on from those before it.

Each sign compares the order given with the other orders of the same sentences, so neither
repetition nor a sprinkling of connectives can raise it.
"""

import re

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.metrics.order import progression
from tutorium.explanation.scales import Scores, ramp, share

_LEANS_BACK = re.compile(
    r"(?:This|That|These|Those|They|Their|It(?! (?:is|was) \w+ (?:to|that))|Its|He|She|His|Her|Such"
    r"|So|But|And|Yet|Nor|Then|Thus|Hence|Therefore|However|Also|Instead|Here|Both|The other"
    r"|Another|Finally|Moreover|Similarly|Conversely|As a result|For (?:example|instance))\b"
    r"(?! (?:passage|text|excerpt|lesson|section|is an?|are some|'s an?)\b)"
)


def entailment_chain(evidence: Evidence) -> Measure:
    response = evidence.response
    signs = coherence_signs(evidence)
    if not signs:
        return Measure(0.3 * float(evidence.verdicts.credit.max()))
    flow = (
        0.4 * ramp(signs["cohesion"], -0.5, 2.5)
        + 0.3 * ramp(signs["progression"], 0.4, 0.9)
        + 0.15 * signs["opening"]
        + 0.15 * signs["antecedents"]
    )
    broken = share(np.maximum(response.waste, response.garbled), response.lengths)
    score = (1 - (1 - flow) ** 1.5) * (1 - 0.7 * broken)
    findings = []
    if flow < 0.5:
        steps, links = _links(evidence)
        weakest = steps[1 + int(np.diagonal(links, 1).argmin())]
        message = "The ideas do not lead from one to the next; the widest jump is to this sentence."
        findings.append(evidence.finding("incoherent", message, weakest))
    return Measure(float(score), tuple(findings))


def coherence_signs(evidence: Evidence) -> dict[str, float]:
    steps, links = _links(evidence)
    if len(steps) < 2:
        return {}
    return {
        "cohesion": _cohesion(links),
        "progression": progression(evidence),
        "opening": _opening(evidence, steps),
        "antecedents": _antecedents(evidence, steps, links),
    }


def _links(evidence: Evidence) -> tuple[list[int], Scores]:
    """The sentences that carry the explanation, and how much each pair has in common."""
    response = evidence.response
    carries = (response.waste < 0.5) & (response.of_kind("heading") == 0)
    steps = [int(index) for index in np.flatnonzero(carries)]
    holders: dict[str, list[int]] = {}
    for position, step in enumerate(steps):
        for stem in sorted(response.stems[step]):
            holders.setdefault(stem, []).append(position)
    shared = np.zeros((len(steps), len(steps)))
    for positions in holders.values():
        if len(positions) > 1:
            shared[np.ix_(positions, positions)] += 1 / (len(positions) - 1)
    return steps, response.kinship[np.ix_(steps, steps)] + 0.3 * np.minimum(shared, 1.5)


def _cohesion(links: Scores) -> float:
    """By how many standard deviations neighbours are more alike than in a random order."""
    count = len(links)
    if count < 4:
        return 1.0
    others = 1 - np.eye(count)
    # A sentence that is like all the others says nothing about order, so take its level away.
    level = (links * others).sum(axis=1) / (count - 2)
    centred = (links - level[:, None] - level + level.sum() / (count - 1)) * others
    spread = np.sqrt((centred**2).sum() / others.sum()) + 1e-6
    near = np.trace(centred, 1) + 0.5 * np.trace(centred, 2)
    deviations = near / (spread * np.sqrt(count - 1 + 0.25 * (count - 2)))
    # A few sentences cannot stand far from chance, however well they are ordered.
    return float(deviations + ramp(float(count), 10, 4))


def _opening(evidence: Evidence, steps: list[int]) -> float:
    """Whether the first sentence stands alone and deals with an early part of the source."""
    response = evidence.response
    if _LEANS_BACK.match(response.sentences[steps[0]].text) and steps[0] == 0:
        return 0.0
    similarity = response.similarity[steps[0]]
    place = similarity.argmax() / len(similarity)
    return float(1 - 0.7 * place * ramp(similarity.max(), 0.4, 0.7))


def _antecedents(evidence: Evidence, steps: list[int], links: Scores) -> float:
    """Whether sentences that point back ("This", "So") have something there to point to."""
    loose = 0.0
    for position, step in enumerate(steps[1:], 1):
        if _LEANS_BACK.match(evidence.response.sentences[step].text):
            behind = links[position, max(0, position - 2) : position].max()
            best = np.delete(links[position], position).max()
            loose += ramp(best - behind, 0.1, 0.4)
    return float(ramp(loose, 2, 0))
