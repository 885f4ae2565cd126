"""How much of what the source says, sentence by sentence, the response conveys."""

from collections.abc import Set

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.scales import Scores, ramp, share
from tutorium.explanation.source import Source

_MOST_FINDINGS = 5
_MOST_RETOLD_AT_ONCE = 3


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
    worth = verdicts.credit * (0.75 + 0.25 * verdicts.support)
    match = ramp(response.similarity, 0.2, 0.6) * aim * worth[:, None]
    best_two = np.sort(match, axis=0)[-2:]
    # An embedding knows the topic of a sentence, but its own words tell it from its neighbours.
    particular = 0.6 + 0.4 * ramp(recalled(evidence.source, response.all_stems), 0.05, 0.3)
    covered: Scores = (1 - np.prod(1 - best_two, axis=0)) * particular
    return covered


def borne_out(evidence: Evidence) -> Scores:
    """For each source sentence, how surely the response retells it in a way that follows."""
    response, verdicts = evidence.response, evidence.verdicts
    aim = ramp(response.similarity - response.closeness[:, None], -0.15, 0)
    # A vague sentence is about as near to all of them, and cannot retell them all.
    aim *= np.minimum(1, _MOST_RETOLD_AT_ONCE / aim.sum(axis=1, keepdims=True))
    retold: Scores = (aim * ramp(verdicts.retold, 0.2, 0.7)[:, None]).max(axis=0)
    return retold


def recalled(source: Source, said: Set[str]) -> Scores:
    """For each source sentence, the share of its content words whose stems are `said`.

    A word that many sentences hold counts less.
    """
    found, held = np.zeros((2, len(source.sentences)))
    for stem, holders in sorted(source.holders.items()):
        found[holders] += (stem in said) / len(holders)
        held[holders] += 1 / len(holders)
    shares: Scores = found / np.maximum(held, 1e-9)
    return shares
