"""The verdict on each sentence of a response, whichever evidence it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.claims import Claim
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.grade import Evidence, Finding
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores
from tutorium.explanation.source import Source
from tutorium.explanation.text.stances import Stance
from tutorium.explanation.truth.judge import Verdict
from tutorium.explanation.truth.local import odds_false
from tutorium.explanation.truth.quantities import check_quantities

# For a sentence, the kind of finding, its message, and the source sentence against it.
Reasons = dict[int, tuple[str, str, str | None]]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each array has a value from 0 to 1 for each sentence."""

    evidence: Evidence
    falsity: Scores
    doubt: Scores
    """How far the source is from bearing it out."""
    muddled: Scores | None
    """Only a judge says."""
    findings: tuple[Finding, ...]


def local_verdicts(
    source: Source, response: Response, claims: Sequence[Claim], role: str, fitted: Fitted
) -> Verdicts:
    falsity = np.zeros(len(response.sentences))
    reasons: Reasons = {}
    for claim in claims:
        index = claim.sentence
        nearest = source.sentences.texts[response.nearest[index][0]]
        if response.stances[index] is Stance.DENIED:
            entailment = claim.readings["screen"].entailment
            falsity[index] = constants.DENIES_THE_SOURCE(entailment)
            reason = f'This is called false, but the passage says: "{nearest}"'
        elif response.stances[index] is Stance.QUOTED:
            continue
        else:
            odds = odds_false(claim, role, fitted)
            falsity[index] = constants.COUNTS_AS_FALSE(odds)
            verdict = (
                "seems false" if odds > constants.SURELY_FALSE else "may be false, so check it"
            )
            reason = f'This {verdict}. The passage says: "{nearest}"'
        reasons[index] = "contradiction", reason, nearest
    for error in check_quantities(source.quantities, response.statements):
        rival = error.source_sentence
        if not response.skipped[error.sentence]:
            falsity[error.sentence] = 1.0
            against = None if rival is None else source.sentences.texts[rival]
            reasons[error.sentence] = "wrong_quantity", error.message, against
    doubt = _doubt(response, claims)
    findings = _findings(response, falsity, reasons)
    return Verdicts(source.evidence, falsity, doubt, None, findings)


def judged_verdicts(
    response: Response, claims: Sequence[Claim], verdicts: Sequence[Verdict]
) -> Verdicts:
    labels = np.array([verdict.label for verdict in verdicts])
    falsity, muddled = (labels == "false").astype(float), (labels == "muddled").astype(float)
    reasons: Reasons = {
        index: ("contradiction", f"This is false{': ' * bool(why)}{why.rstrip('.')}.", None)
        for index, (_, why) in enumerate(verdicts)
    }
    findings = _findings(response, falsity, reasons)
    return Verdicts("judge", falsity, _doubt(response, claims), muddled, findings)


def _doubt(response: Response, claims: Sequence[Claim]) -> Scores:
    doubt = np.zeros(len(response.sentences))
    for claim in claims:
        doubt[claim.sentence] = fmean(
            contradicted + constants.UNSUPPORTED_COUNTS * (1 - entailed - contradicted)
            for entailed, contradicted, _ in claim.readings.values()
        )
    return doubt


def _findings(response: Response, falsity: Scores, reasons: Reasons) -> tuple[Finding, ...]:
    """The surest first."""
    findings = []
    for index in np.argsort(-falsity, kind="stable"):
        if falsity[index] >= constants.FALSITY_WORTH_A_FINDING:
            (kind, message, against), part = reasons[index], response.sentences[index]
            findings.append(Finding(kind, message, part.text, part.span, against))
    return tuple(findings)
