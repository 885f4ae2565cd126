"""Freedom from false statements: a product over sentences, so one in thirty still shows."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure

_COST_OF_A_FALSE_SENTENCE = 0.6
# Between answers with nothing false, the one that the source bears out better ranks higher.
_COST_OF_DOUBT = 0.1


def contradiction(evidence: Evidence) -> Measure:
    verdicts = evidence.verdicts
    findings = {}
    for ruling in verdicts.rulings:
        if ruling.falsity > 0.3:
            claim, against = ruling.claim, ruling.claim.nearest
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
    doubts = [
        ruling.claim.bearing * (1 - ruling.entailment + ruling.contradiction) / 2
        for ruling in verdicts.rulings
        if not ruling.claim.denied
    ]
    doubt = (max(doubts) + sum(doubts) / len(doubts)) / 2 if doubts else 0.5
    score = np.prod(1 - _COST_OF_A_FALSE_SENTENCE * verdicts.falsity) * (1 - _COST_OF_DOUBT * doubt)
    return Measure(float(score), tuple(findings[index] for index in sorted(findings)))
