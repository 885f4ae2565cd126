"""Freedom from false statements: a product over sentences, so one in thirty still shows."""

from statistics import fmean

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure

_COST_OF_A_FALSE_SENTENCE = 0.6
# Between answers with nothing false, the one that the source bears out better ranks higher.
_COST_OF_DOUBT = 0.1
_COST_OF_NEW_WORDS = 0.03


def contradiction(evidence: Evidence) -> Measure:
    verdicts = evidence.verdicts
    findings = {}
    for ruling in verdicts.rulings:
        if ruling.falsity > 0.3:
            claim = max([*ruling.clauses, ruling], key=lambda each: each.falsity).claim
            against = claim.nearest
            verb = "is called false, but follows from" if claim.denied else "contradicts"
            message = f'This {verb} the source: "{against}"'
            findings[claim.sentence] = evidence.finding(
                "contradiction", message, claim.sentence, against
            )
    for error in verdicts.quantity_errors:
        rival = error.source_sentence
        findings[error.sentence] = evidence.finding(
            "wrong_quantity",
            error.message,
            error.sentence,
            None if rival is None else evidence.source.sentences[rival],
        )
    score = np.prod(1 - _COST_OF_A_FALSE_SENTENCE * verdicts.falsity)
    score *= 1 - _COST_OF_DOUBT * _doubt(evidence) - _COST_OF_NEW_WORDS * _new_words(evidence)
    return Measure(float(score), tuple(findings[index] for index in sorted(findings)))


def _doubt(evidence: Evidence) -> float:
    doubts = [
        ruling.claim.bearing * (1 - ruling.entailment + ruling.contradiction) / 2
        for ruling in evidence.verdicts.rulings
        if not ruling.claim.denied
    ]
    return (max(doubts) + fmean(doubts)) / 2 if doubts else 0.5


def _new_words(evidence: Evidence) -> float:
    """How much of each sentence the source has no word for; NLI overlooks one changed word."""
    known = evidence.source.holders.keys()
    return 1 - fmean(len(stems & known) / (len(stems) + 1) for stems in evidence.response.stems)
