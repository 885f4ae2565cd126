"""The subjects, and how much each metric weighs in each."""

import re

from tutorium.support.checks import unknown

__all__ = ["METRICS", "SUBJECTS", "canonical_subject", "weights_for"]

METRICS = (
    "concept_coverage",
    "sentence_coverage",
    "contradiction",
    "entailment_chain",
    "order",
    "example_grounding",
    "information_density",
    "readability_curve",
    "originality",
)

# Columns in the order of METRICS.
_DEFAULT_WEIGHTS = (0.20, 0.17, 0.18, 0.16, 0.12, 0.04, 0.05, 0.02, 0.06)
_WEIGHTS = {
    "math": (0.20, 0.13, 0.22, 0.20, 0.15, 0.04, 0.03, 0.01, 0.02),
    "physics": (0.20, 0.14, 0.22, 0.20, 0.13, 0.06, 0.02, 0.01, 0.02),
    "chemistry": (0.20, 0.17, 0.22, 0.18, 0.13, 0.04, 0.02, 0.01, 0.03),
    "biology": (0.22, 0.20, 0.14, 0.13, 0.09, 0.08, 0.07, 0.02, 0.05),
    "computer_science": (0.18, 0.14, 0.18, 0.18, 0.13, 0.08, 0.04, 0.02, 0.05),
    "business": (0.15, 0.16, 0.13, 0.12, 0.08, 0.12, 0.08, 0.07, 0.09),
    "humanities": (0.13, 0.20, 0.10, 0.10, 0.05, 0.05, 0.07, 0.15, 0.15),
}
SUBJECTS = tuple(_WEIGHTS)
_OTHER_NAMES = {"mathematics": "math", "maths": "math"}


def canonical_subject(subject: str | None) -> str | None:
    """One of SUBJECTS, however it was typed; None, blank and "default" mean no subject."""
    if subject is None:
        return None
    if not isinstance(subject, str):
        raise unknown("subject", subject, SUBJECTS)
    name = re.sub(r"[\s-]+", "_", subject.strip().lower())
    name = _OTHER_NAMES.get(name, name)
    if name in ("", "default"):
        return None
    if name not in _WEIGHTS:
        raise unknown("subject", subject, SUBJECTS)
    return name


def weights_for(subject: str | None) -> dict[str, float]:
    """The weight of each metric in the composite."""
    name = canonical_subject(subject)
    return dict(zip(METRICS, _DEFAULT_WEIGHTS if name is None else _WEIGHTS[name], strict=True))
