"""What an explanation does to the student: one small function a rule."""

from collections.abc import Iterable
from typing import NamedTuple

from tutorium.explanation import PASS_MARK, Grade, reading_level
from tutorium.explanation.scales import ramp
from tutorium.lesson.repetition import Wording, freshness, wording

# The grader's guards stop above 0 so that poor answers rank. Up to here, nothing has been taught.
HOLLOW_BELOW = 0.30
# Values of the truth guard. At the pass mark, falsehood alone fails an explanation.
TRUSTED_ABOVE = 0.90
FALSE_BELOW = PASS_MARK
WHOLLY_FALSE = 0.25

NOVICE_READING_LEVEL = 8.0
EXPERT_READING_LEVEL = 16.0
STRAIN_A_GRADE = 0.03
MOST_STRAIN = 0.25


class Effect(NamedTuple):
    quality: float  # from -1 to 1: scales what is learned, and below 0 sets the student back
    strain: float  # taken from engagement
    freshness: float  # from 0 to 1, and already part of a positive `quality`
    reading_level: float
    wording: Wording


def effect_of(explanation: str, grade: Grade, mastery: float, heard: Iterable[Wording]) -> Effect:
    """For a student with that `mastery` of the topic, who has `heard` others before."""
    if grade.reward == 0:  # empty, or too long to be read
        return Effect(0.0, 0.0, 1.0, 0.0, frozenset())
    truth, level = grade.guards["truth"], reading_level(explanation)
    taught = teaching(grade.reward, truth)
    # What teaches nothing is not remembered, so that it can be mended and sent again.
    words = wording(explanation) if taught else frozenset()
    fresh = freshness(words, heard)
    return Effect(taught * fresh - misleading(truth), strain(level, mastery), fresh, level, words)


def teaching(reward: float, truth: float) -> float:
    return float(ramp(reward, HOLLOW_BELOW, 1.0) * ramp(truth, FALSE_BELOW, TRUSTED_ABOVE))


def misleading(truth: float) -> float:
    return float(ramp(truth, FALSE_BELOW, WHOLLY_FALSE))


def comfortable_level(mastery: float) -> float:
    """The school grade up to which the student reads about a topic without effort."""
    return NOVICE_READING_LEVEL + (EXPERT_READING_LEVEL - NOVICE_READING_LEVEL) * mastery


def strain(level: float, mastery: float) -> float:
    return min(STRAIN_A_GRADE * max(level - comfortable_level(mastery), 0.0), MOST_STRAIN)
