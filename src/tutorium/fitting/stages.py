"""Inference about one simulated student, one answer at a time (assumed-density filtering).

Each stage revises `x`, whose slots `beliefs` names. How a student answers, learns and forgets
comes from `student.formulas`.
"""

import math
from typing import Any

import numpy as np

from tutorium.fitting import beliefs as b
from tutorium.student import formulas
from tutorium.student.compiled import inlined
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY, clip
from tutorium.student.state import Floats

# What a row of a log is, in the simulator's terms.
ACTIVITY, STRATEGY = formulas.PRACTICE, formulas.REINFORCE

# An answer. An encounter is one student's dealings with one item, however many answers they take.
ROW = np.dtype(
    [
        ("first_link", np.int64),
        ("links", np.int64),
        ("encounter", np.int64),
        ("share", np.float64),  # of each of its topics
        ("correct", np.float64),
        ("step", np.float64),  # the time since the student's first answer
        ("attention", np.float64),
        ("difficulty", np.float64),
        ("usable", np.bool_),
    ],
    align=True,
)
# One topic of one answer.
LINK = np.dtype(
    [
        ("topic", np.int64),
        ("opportunity", np.int64),  # earlier answers in the topic
        ("elapsed", np.float64),  # untaught steps since the last of them
        ("easiest", np.float64),
        ("opens", np.bool_),  # its row
    ],
    align=True,
)

RECALL, ANSWER, LEARN = range(3)
_PASSING = (b.FORM, b.FORM_VARIANCE, b.DIFFICULTY, b.ITEM_VARIANCE)
_LEARNING = (b.RATE, b.NOISE, b.MISS_LEARNING, b.ZONE_WIDTH, b.CONFUSION)
# By stage: the slots that the gradient passes through, and those that change.
READS = (
    (*b.THETA, *b.POOLED, *b.STUDENT, b.FORGETTING_RATE, b.UNTAUGHT_FORGETTING),
    (*b.POOLED, *b.STUDENT, *_PASSING, b.FORM_SPREAD, b.FORM_PERSISTENCE),
    (
        *b.THETA,
        *b.STUDENT,
        *_LEARNING,
        b.POOLED_ON_APTITUDE,
        b.POOLED_ON_SPEED,
        b.PULL,
        b.SHARPNESS,
    ),
)
WRITES = ((*b.THETA, *b.POOLED), (*b.STUDENT, *_PASSING, b.PULL, b.SHARPNESS), b.THETA)

_LOGISTIC_AS_PROBIT = math.pi / 8
_TINY = 1e-12
_LEAST_DEVIATION = 1e-3


@inlined
def _mastery(theta: float) -> float:
    return clip(formulas.sigmoid(theta), LOWEST_MASTERY, HIGHEST_MASTERY)


@inlined
def _faded(x: Floats, theta: float, elapsed: float) -> float:
    lasting = (1.0 - x[b.UNTAUGHT_FORGETTING]) * _mastery(theta - x[b.GAINED])
    left = formulas.remembered(elapsed, _mastery(theta), x[b.FORGETTING_RATE], lasting)
    return formulas.ability(left)


@inlined
def practised(x: Floats, theta: float, row: Any, link: Any, uptake: float) -> float:
    mastery = _mastery(theta)
    match = formulas.difficulty_match(
        theta, row.difficulty, link.easiest, x[b.ZONE_WIDTH], x[b.CONFUSION]
    )
    gain = formulas.learning_gain(mastery, mastery, 0.0, ACTIVITY, STRATEGY, match, uptake)
    return formulas.ability(clip(mastery + gain, LOWEST_MASTERY, HIGHEST_MASTERY))


@inlined
def _shared(x: Floats, on_aptitude: float, on_speed: float) -> tuple[float, float, float, float]:
    """Of the student's part in a θ: mean, variance, and covariance with aptitude and speed."""
    with_aptitude = on_aptitude * x[b.APTITUDE_VARIANCE] + on_speed * x[b.COVARIANCE]
    with_speed = on_aptitude * x[b.COVARIANCE] + on_speed * x[b.SPEED_VARIANCE]
    mean = on_aptitude * x[b.APTITUDE] + on_speed * x[b.SPEED]
    return mean, on_aptitude * with_aptitude + on_speed * with_speed, with_aptitude, with_speed


@inlined
def theta_of(x: Floats) -> tuple[float, float]:
    """The mean and deviation of the topic's θ."""
    mean, variance, _, _ = _shared(x, x[b.ON_APTITUDE], x[b.ON_SPEED])
    return x[b.BASE] + mean, math.sqrt(max(x[b.VARIANCE] + variance, _LEAST_DEVIATION**2))


@inlined
def _move(x: Floats, low: float, high: float, deviation: float, by_speed: float) -> None:
    """Follow a change that took θ, one deviation either side of its mean, to `low` and `high`."""
    x[b.GAINED] += (low + high) / 2 - theta_of(x)[0]
    slope = (high - low) / (2 * deviation)
    x[b.ON_APTITUDE] *= slope
    x[b.ON_SPEED] = slope * x[b.ON_SPEED] + by_speed
    x[b.VARIANCE] *= slope * slope
    x[b.BASE] = (low + high) / 2 - _shared(x, x[b.ON_APTITUDE], x[b.ON_SPEED])[0]


@inlined
def recall(x: Floats, row: Any, link: Any) -> None:
    """Let a topic fade since its last visit, and add it to the mean θ that the answer draws on."""
    if link.elapsed > 0.0 and x[b.FORGETTING_RATE] > 0.0:
        mean, deviation = theta_of(x)
        low = _faded(x, mean - deviation, link.elapsed)
        high = _faded(x, mean + deviation, link.elapsed)
        _move(x, low, high, deviation, 0.0)
    kept = 0.0 if link.opens else 1.0
    x[b.POOLED_BASE] = kept * x[b.POOLED_BASE] + row.share * x[b.BASE]
    x[b.POOLED_ON_APTITUDE] = kept * x[b.POOLED_ON_APTITUDE] + row.share * x[b.ON_APTITUDE]
    x[b.POOLED_ON_SPEED] = kept * x[b.POOLED_ON_SPEED] + row.share * x[b.ON_SPEED]
    x[b.POOLED_VARIANCE] = kept * x[b.POOLED_VARIANCE] + row.share**2 * x[b.VARIANCE]


@inlined
def answer(x: Floats, row: Any) -> float:
    """Predict the answer, then take it in. Gives the predicted chance of a right one."""
    shared, shared_variance, with_aptitude, with_speed = _shared(
        x, x[b.POOLED_ON_APTITUDE], x[b.POOLED_ON_SPEED]
    )
    # Averaged over our doubt, the response curve keeps its shape and loses some of its slope.
    doubt = shared_variance + x[b.POOLED_VARIANCE] + x[b.FORM_VARIANCE] + x[b.ITEM_VARIANCE]
    blunted = 1.0 / math.sqrt(1.0 / x[b.DISCRIMINATION] ** 2 + _LOGISTIC_AS_PROBIT * doubt)
    theta = x[b.POOLED_BASE] + shared + x[b.FORM]
    chance = clip(formulas.probability_correct(theta, x[b.DIFFICULTY], blunted), _TINY, 1 - _TINY)
    pull = blunted * (row.correct - chance)
    sharpness = blunted**2 * chance * (1.0 - chance)

    given_student = 1.0 / (1.0 - sharpness * shared_variance)
    x[b.PULL] = (pull + sharpness * shared) * given_student
    x[b.SHARPNESS] = sharpness * given_student

    x[b.APTITUDE] += with_aptitude * pull
    x[b.SPEED] += with_speed * pull
    x[b.APTITUDE_VARIANCE] -= with_aptitude * with_aptitude * sharpness
    x[b.COVARIANCE] -= with_aptitude * with_speed * sharpness
    x[b.SPEED_VARIANCE] -= with_speed * with_speed * sharpness
    x[b.DIFFICULTY] -= x[b.ITEM_VARIANCE] * pull
    x[b.ITEM_VARIANCE] -= x[b.ITEM_VARIANCE] ** 2 * sharpness

    persistence, variance = x[b.FORM_PERSISTENCE], x[b.FORM_VARIANCE]
    x[b.FORM] = formulas.next_form(x[b.FORM] + variance * pull, persistence, 0.0)
    fresh = formulas.next_form(0.0, persistence, x[b.FORM_SPREAD])
    x[b.FORM_VARIANCE] = persistence**2 * (variance - variance**2 * sharpness) + fresh**2
    return chance


@inlined
def uptake_of(x: Floats, row: Any, right: float) -> float:
    """`right` is 0, 1 or the chance of a right answer."""
    speed = math.exp(x[b.SPEED] + x[b.SPEED_VARIANCE] / 2)
    uptake: float = x[b.RATE] * speed * row.attention * (right + (1 - right) * x[b.MISS_LEARNING])
    return uptake


@inlined
def next_spirits(
    engagement: float, fatigue: float, correct: float, boredom: float, tiring: float
) -> tuple[float, float]:
    """Engagement and fatigue after an answer."""
    change = formulas.engagement_change(correct, fatigue, boredom)
    added = tiring * formulas.effort(ACTIVITY, STRATEGY)
    return clip(engagement + change, 0.0, 1.0), formulas.next_fatigue(fatigue, added)


@inlined
def learn(x: Floats, row: Any, link: Any) -> None:
    """Correct a topic by what the answer says, then let the student learn from the practice."""
    weight = x[b.VARIANCE] * row.share
    x[b.BASE] += weight * x[b.PULL]
    x[b.ON_APTITUDE] -= weight * x[b.SHARPNESS] * x[b.POOLED_ON_APTITUDE]
    x[b.ON_SPEED] -= weight * x[b.SHARPNESS] * x[b.POOLED_ON_SPEED]
    x[b.VARIANCE] -= weight * weight * x[b.SHARPNESS]

    uptake = uptake_of(x, row, row.correct)
    mean, deviation = theta_of(x)
    low = practised(x, mean - deviation, row, link, uptake)
    high = practised(x, mean + deviation, row, link, uptake)
    _move(x, low, high, deviation, (low + high) / 2 - mean)
    x[b.VARIANCE] += x[b.NOISE] ** 2
