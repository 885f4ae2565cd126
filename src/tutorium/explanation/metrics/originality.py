"""Distance from the source's wording, by ordered word pairs (ROUGE-S), and the copy penalty."""

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.scales import ramp, share

CLOSE_MATCH = 0.65
# Any two texts on one topic share about this many of their word pairs.
_UNAVOIDABLE = 0.1


def originality(evidence: Evidence) -> Measure:
    response = evidence.response
    borrowed = share(response.wording, response.lengths * (1 - response.waste), otherwise=1.0)
    return Measure(float(ramp(borrowed, 1, _UNAVOIDABLE)))


def copy_rate(evidence: Evidence) -> float:
    """The share of the response's sentences that closely match a source sentence."""
    return float((evidence.response.wording >= CLOSE_MATCH).mean())


def copy_penalty(rate: float) -> float:
    """The factor on the composite: 1 up to a copy rate of 0.9, and 0.5 for a verbatim copy."""
    return 1 - 0.5 * float(ramp(rate, 0.9, 1.0))
