"""What the tutor is told in words: who is listening, and how an explanation went."""

from bisect import bisect
from collections.abc import Sequence
from textwrap import shorten

from tutorium.explanation import Finding, Grade
from tutorium.lesson.effect import Effect, comfortable_level
from tutorium.student import formulas

UNTAUGHT = "The turn passed untaught."
MOST_FINDINGS = 3

_STANDINGS = ("is new to", "knows part of", "knows most of")
_DISTRACTED_BELOW = 0.5
_TIRED_ABOVE = 0.3
_SENTENCE_WIDTH, _MESSAGE_WIDTH = 80, 160


def describe_student(
    topic: str, mastery: float, weak_prerequisites: Sequence[str], engagement: float, fatigue: float
) -> str:
    standing = _STANDINGS[bisect((formulas.NEW_BELOW, formulas.SECURE_ABOVE), mastery)]
    remarks = [f"{standing} {topic} (mastery {mastery:.2f})"]
    if weak_prerequisites:
        remarks.append(f"is not yet secure in {' or '.join(weak_prerequisites)}")
    if engagement < _DISTRACTED_BELOW:
        remarks.append("is losing interest")
    if fatigue > _TIRED_ABOVE:
        remarks.append("is tired")
    reads = f"reads up to school grade {int(comfortable_level(mastery))}"
    return f"The student {', '.join(remarks)} and {reads}."


def feedback(grade: Grade, effect: Effect) -> list[str]:
    """The outcome, then the gravest findings, one of a kind."""
    lines = [f"The explanation scored {grade.reward:.2f}{_outcome(effect)}."]
    if effect.freshness < 1:
        lines.append("The student has heard much of it before; find a new angle and example.")
    if effect.strain > 0:
        lines.append(f"At school grade {effect.reading_level:.0f}, it was hard for this student.")
    first_of_kind: dict[str, Finding] = {}
    for finding in grade.findings:
        first_of_kind.setdefault(finding.kind, finding)
    return lines + [_briefly(finding) for finding in first_of_kind.values()][:MOST_FINDINGS]


def _outcome(effect: Effect) -> str:
    if effect.quality < 0:
        return " and misled the student"
    return " and taught nothing" if effect.quality == 0 else ""


def _briefly(finding: Finding) -> str:
    message = shorten(finding.message, _MESSAGE_WIDTH, placeholder="...")
    if finding.sentence is None:
        return message
    return f'On "{shorten(finding.sentence, _SENTENCE_WIDTH, placeholder="...")}": {message}'
