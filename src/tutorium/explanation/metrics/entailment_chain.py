"""Coherence: whether each sentence follows on from those before it.

The signs look at the order of the sentences that are not waste. None counts connectives, so
neither repetition nor a sprinkling of connectives raises the score.
"""

import re
from itertools import pairwise

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.metrics.order import progression
from tutorium.explanation.scales import Scores, ramp, share
from tutorium.explanation.words import is_number

_LEANS_BACK = re.compile(
    r"(?:This|That|These|Those|They|Their|It(?! (?:is|was) \w+ (?:to|that))|Its|He|She|His|Her|Such"
    r"|So|But|And|Yet|Nor|Then|Thus|Hence|Therefore|However|Also|Instead|Here|Both|The other"
    r"|Another|Finally|Moreover|Similarly|Conversely|As a result|For (?:example|instance))\b"
    r"(?! (?:passage|text|excerpt|lesson|section|is an?|are some|'s an?)\b)"
)


def entailment_chain(evidence: Evidence) -> Measure:
    response = evidence.response
    steps, links = _links(evidence)
    broken = share(np.maximum(response.waste, response.garbled), response.lengths)
    if len(steps) < 2:
        # One sentence has no step to miss; that it says little is for coverage to tell.
        return Measure(0.8 * len(steps) * (1 - broken))
    # How many source sentences each step goes on by.
    moves = np.diff(response.similarity[steps].argmax(axis=1))
    # Among a few sentences, who neighbours whom says nothing; among many, some must leap.
    many = ramp(len(steps), 5, 11)
    signs = [
        (0.5 * many, ramp(_cohesion(links), -0.5, 2.5)),
        (1.5 * (1 - many), ramp((1 + np.log1p(abs(moves))).sum(), 13, 1)),
        (0.25 + 0.2 * many, ramp(progression(evidence), 0.4, 0.9)),
        (0.25, ramp(((moves >= 0) & (moves <= 2)).mean(), 0.1, 0.7)),
        (0.2 + 0.1 * many, _opening(evidence, steps)),
        (0.3 * many, _examples_together(evidence, steps)),
    ]
    weights, values = np.array(signs).T
    flow = share(values, weights)
    score = (
        (1 - (1 - flow) ** (1.2 + 0.6 * many))
        * (1 - 0.7 * broken)
        * (1 - 0.6 * _circling(evidence))
    )
    score *= 0.6 + 0.4 * 0.7 ** _unkept_promises(evidence)
    findings = []
    if flow < 0.5:
        weakest = steps[1 + int(np.diagonal(links, 1).argmin())]
        message = "The ideas do not lead from one to the next; the widest jump is to this sentence."
        findings.append(evidence.finding("incoherent", message, weakest))
    return Measure(float(score), tuple(findings))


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
    if count < 3:
        return 0.0
    others = 1 - np.eye(count)
    # A sentence that is like all the others says nothing about order, so take its level away.
    level = (links * others).sum(axis=1) / (count - 2)
    centred = (links - level[:, None] - level + level.sum() / (count - 1)) * others
    spread = np.sqrt((centred**2).sum() / others.sum()) + 1e-6
    near = np.trace(centred, 1) + 0.5 * np.trace(centred, 2)
    deviations = near / (spread * np.sqrt(count - 1 + 0.25 * (count - 2)))
    # A few sentences cannot stand far from chance, however well they are ordered.
    return float(deviations + ramp(float(count), 10, 4))


def _circling(evidence: Evidence) -> float:
    """How nearly something is said twice. It matters most among few sentences."""
    response = evidence.response
    closest = (response.kinship - np.eye(len(response.kinship))).max()
    triples = [
        triple for held in response.words for triple in zip(held, held[1:], held[2:], strict=False)
    ]
    echoed = 1 - len(set(triples)) / max(len(triples), 1)
    again = 0.25 * ramp(closest, 0.6, 0.95) + 0.75 * ramp(echoed, 0, 0.08)
    return float(again * min(1, 4 / len(response.sentences)))


def _unkept_promises(evidence: Evidence) -> int:
    """Headings with nothing under them, a title apart, and a colon that ends the text."""
    sentences = evidence.response.sentences
    kinds = [*(sentence.kind for sentence in sentences[1:]), "heading"]
    bare = sum(kind == following == "heading" for kind, following in pairwise(kinds))
    return bare + sentences[-1].text.endswith(":")


def _opening(evidence: Evidence, steps: list[int]) -> float:
    """Whether the first sentence stands alone and deals with an early part of the source."""
    response = evidence.response
    if _LEANS_BACK.match(response.sentences[steps[0]].text) and steps[0] == 0:
        return 0.0
    similarity = response.similarity[steps[0]]
    place = similarity.argmax() / len(similarity)
    return float(1 - 0.7 * place * ramp(similarity.max(), 0.4, 0.7))


def _examples_together(evidence: Evidence, steps: list[int]) -> float:
    """1 if the sentences of an example stay together, and 0 if they are scattered."""
    response = evidence.response
    figures = [any(map(is_number, response.words[step])) for step in steps]
    marks = np.column_stack([response.example[steps], figures])
    switches = abs(np.diff(marks, axis=0)).sum(axis=1).mean()
    by_chance = abs(marks[:, None] - marks).sum() / (len(steps) * (len(steps) - 1))
    return float(ramp((switches + 0.03) / (by_chance + 0.04), 1.1, 0.6))
