"""A class by skill, on one page."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutorium.evaluation.tutoring import versions
from tutorium.learners.recommender import Recommendation
from tutorium.support.pages import render_page

SECURE_FROM = 0.5
MOST_LEARNERS, MOST_SKILLS = 1_000, 60


class SkillSummary(NamedTuple):
    name: str
    mean: float
    below: int  # learners whose whole interval is below `SECURE_FROM`
    unsure: int
    above: int
    next_for: int


def class_page(name: str, recommendations: Sequence[Recommendation], as_of: str | None) -> str:
    """Skills and learners both run from the weakest."""
    chosen = Counter(each.skill for each in recommendations)
    skills = []
    for skill in dict.fromkeys(skill for each in recommendations for skill in each.masteries):
        own = [each.masteries[skill] for each in recommendations if skill in each.masteries]
        estimates, lows, highs = np.transpose(own)
        below, above = int((highs < SECURE_FROM).sum()), int((lows > SECURE_FROM).sum())
        unsure = len(own) - below - above
        skills.append(SkillSummary(skill, estimates.mean(), below, unsure, above, chosen[skill]))
    skills.sort(key=lambda skill: skill.mean)
    learners = sorted(
        recommendations, key=lambda each: np.mean(list(each.masteries.values()), 0)[0]
    )
    return render_page(
        "tutorium.learners",
        "class.html",
        name=name,
        as_of=as_of,
        skills=skills,
        columns=[skill.name for skill in skills[:MOST_SKILLS]],
        learners=learners[:MOST_LEARNERS],
        size=len(learners),
        versions=versions(),
    )
