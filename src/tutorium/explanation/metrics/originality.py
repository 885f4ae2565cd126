"""Distance from the source's wording, by ordered word pairs (ROUGE-S), and the copy rate."""

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import share


def originality(answer: Assessment) -> Measure:
    return Measure(constants.ORIGINAL(share(answer.response.wording, answer.kept, otherwise=1.0)))


def copy_rate(answer: Assessment) -> float:
    """The share of the response's sentences that closely match a source sentence."""
    return float((answer.response.wording >= constants.CLOSE_MATCH).mean())
