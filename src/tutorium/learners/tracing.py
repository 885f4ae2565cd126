"""The fit's stages for one learner: one answer taken in, and many items looked ahead at."""

import math
from typing import NamedTuple

import numpy as np

from tutorium.fitting import beliefs as b
from tutorium.fitting import stages
from tutorium.fitting.sweep import Numbers, compiled
from tutorium.student import formulas
from tutorium.student.state import Floats, Records

# Gauss–Hermite: three guesses at θ, in deviations from its mean.
_GUESSES, _WEIGHTS = (-math.sqrt(3), 0.0, math.sqrt(3)), (1 / 6, 2 / 3, 1 / 6)


class LearnerBelief(NamedTuple):
    """About a learner and some skills, in the slots that `fitting.beliefs` names."""

    student: Floats
    topics: Floats  # a line a skill
    links: Records  # likewise
    row: Records  # one
    x: Floats  # scratch


def belief_about(student: Floats, topics: Floats) -> LearnerBelief:
    links, row = np.zeros(len(topics), stages.LINK), np.zeros(1, stages.ROW)
    return LearnerBelief(student, topics, links, row, np.zeros(b.SLOTS))


class Shortlist(NamedTuple):
    """Items to look ahead at. Each has a stretch of `skills`, which are lines of a belief."""

    starts: Numbers
    skills: Numbers
    difficulties: Floats  # [item, mean and variance]


class Prospects(NamedTuple):
    """An item each."""

    chances: Floats
    gains: Floats  # in mastery, summed over its skills
    focus: Numbers  # the skill that gains most


@compiled
def _copy(source: Floats, start: int, target: Floats, place: int, count: int) -> None:
    for slot in range(count):
        target[place + slot] = source[start + slot]


@compiled
def _recall(belief: LearnerBelief, skill: int) -> None:
    _copy(belief.topics[skill], 0, belief.x, b.FIRST_TOPIC, b.TOPIC_SLOTS)
    stages.recall(belief.x, belief.row[0], belief.links[skill])
    _copy(belief.x, b.FIRST_TOPIC, belief.topics[skill], 0, b.TOPIC_SLOTS)


@compiled
def take_in(belief: LearnerBelief, item: Floats) -> float:
    """Revise `belief` and `item` by the row's answer. Gives the chance that it had to be right."""
    x, row = belief.x, belief.row[0]
    _copy(belief.student, 0, x, 0, b.FIRST_TOPIC)
    _copy(item, 0, x, b.DIFFICULTY, b.ITEM_SLOTS)
    row.share = 1 / len(belief.topics)
    for skill in range(len(belief.topics)):
        belief.links[skill].opens = skill == 0
        _recall(belief, skill)
    chance = stages.answer(x, row)
    for skill in range(len(belief.topics)):
        _copy(belief.topics[skill], 0, x, b.FIRST_TOPIC, b.TOPIC_SLOTS)
        stages.learn(x, row, belief.links[skill])
        _copy(x, b.FIRST_TOPIC, belief.topics[skill], 0, b.TOPIC_SLOTS)
    _copy(x, 0, belief.student, 0, b.FIRST_TOPIC)
    _copy(x, b.DIFFICULTY, item, 0, b.ITEM_SLOTS)
    return chance


@compiled
def fade(belief: LearnerBelief, thetas: Floats) -> None:
    """Let each link's time pass. A line of `thetas` gets θ before, θ after, and its deviation."""
    _copy(belief.student, 0, belief.x, 0, b.FIRST_TOPIC)
    for skill in range(len(belief.topics)):
        _copy(belief.topics[skill], 0, belief.x, b.FIRST_TOPIC, b.TOPIC_SLOTS)
        thetas[skill, 0] = stages.theta_of(belief.x)[0]
        _recall(belief, skill)
        thetas[skill, 1], thetas[skill, 2] = stages.theta_of(belief.x)
        belief.links[skill].elapsed = 0.0


@compiled
def _expected_gain(belief: LearnerBelief, skill: int, chance: float, readiness: float) -> float:
    x, row = belief.x, belief.row[0]
    _copy(belief.topics[skill], 0, x, b.FIRST_TOPIC, b.TOPIC_SLOTS)
    uptake = readiness * stages.uptake_of(x, row, chance)
    (mean, deviation), gain = stages.theta_of(x), 0.0
    for guess in range(len(_GUESSES)):
        before = mean + _GUESSES[guess] * deviation
        after = stages.practised(x, before, row, belief.links[skill], uptake)
        gain += _WEIGHTS[guess] * (formulas.sigmoid(after) - formulas.sigmoid(before))
    return gain


@compiled
def look_ahead(belief: LearnerBelief, items: Shortlist, readiness: Floats, out: Prospects) -> None:
    """What each item would bring, were it the next. `belief` has faded already."""
    x, row = belief.x, belief.row[0]
    for item in range(len(out.chances)):
        skills = items.skills[items.starts[item] : items.starts[item + 1]]
        _copy(belief.student, 0, x, 0, b.FIRST_TOPIC)
        _copy(items.difficulties[item], 0, x, b.DIFFICULTY, b.ITEM_SLOTS)
        row.share, row.difficulty = 1 / len(skills), x[b.DIFFICULTY]
        for skill in skills:
            belief.links[skill].opens = skill == skills[0]
            _recall(belief, skill)
        out.chances[item], out.gains[item], most = stages.answer(x, row), 0.0, -math.inf
        _copy(belief.student, 0, x, 0, b.FIRST_TOPIC)  # the answer was only supposed
        for skill in skills:
            gain = _expected_gain(belief, skill, out.chances[item], readiness[skill])
            out.gains[item] += gain
            if gain > most:
                out.focus[item], most = skill, gain
