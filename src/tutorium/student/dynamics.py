"""The formulas applied to a student, who may stand for a whole group of them (see `lanes`)."""

from typing import NamedTuple

import numpy as np

from tutorium.student import formulas
from tutorium.student.columns import look_up, prefetch
from tutorium.student.compiled import internal
from tutorium.student.exp_log import exp
from tutorium.student.formulas import (
    EASY,
    HIGHEST_MASTERY,
    LOWEST_MASTERY,
    MEMORY_FLOOR,
    clip,
)
from tutorium.student.lanes import converted, for_each, holds_for, where
from tutorium.student.randomness import draw_bell, draw_uniform
from tutorium.student.state import (
    CLOCK,
    CORRECT,
    ENGAGEMENT,
    FATIGUE,
    FORGETTING_RATE,
    FORM,
    GAIN,
    LEARNING_RATE,
    LOST,
    Parameters,
    Student,
)

SETBACK_SHARE = 0.3
# No memory reaches its floor before t / τ is this large: -log(MEMORY_FLOOR) at the least strength.
_EARLIEST_FLOOR = 2.0


class Lesson(NamedTuple):
    topic: int
    activity: int
    level: int
    strategy: int


@internal
def draw_student(parameters: Parameters, student: Student) -> None:
    """Draw a new student from their own stream."""
    traits, vitals = parameters.traits[0], student.vitals
    aptitude = traits.ability_spread * _luck(student)
    speed = exp(traits.learning_spread * _luck(student))
    forgetting_rate = traits.forgetting_rate * exp(traits.memory_spread * _luck(student))
    vitals[LEARNING_RATE] = traits.learning_rate * speed
    vitals[FORGETTING_RATE] = forgetting_rate
    vitals[ENGAGEMENT] = traits.initial_engagement
    for field in (FATIGUE, CLOCK, GAIN, CORRECT, LOST):
        vitals[field] = 0.0
    if traits.form_spread:
        vitals[FORM] = traits.form_spread * _luck(student)

    for topic in range(len(parameters.topics)):
        entry = parameters.topics[topic]
        luck = entry.spread * traits.topic_spread * _luck(student)
        student.mastery[topic] = entry.initial_ability + aptitude + luck
    # Short loops, so that the processor can work on two topics at once.
    for topic in range(len(parameters.topics)):
        known = _bounded(formulas.sigmoid(student.mastery[topic]))
        student.mastery[topic] = student.learned[topic] = student.peak[topic] = known
        prefetch(student.mastery, topic)
        prefetch(student.learned, topic)
        prefetch(student.peak, topic)
    for topic in range(len(parameters.topics)):
        student.fading[topic] = _fading(student.learned[topic], forgetting_rate)
        prefetch(student.fading, topic)
        if traits.untaught_forgetting < 1.0:
            student.lasting[topic] = (1.0 - traits.untaught_forgetting) * student.learned[topic]
        student.last_visit[topic] = 0


@internal
def teach(
    parameters: Parameters, student: Student, lesson: Lesson, quality: float, strain: float
) -> None:
    """One step: the student answers and learns the lesson's topic, while the others fade.

    `quality` scales the gain, and below 0 sets the student back; `strain` costs engagement.
    """
    traits, topics, vitals = parameters.traits[0], parameters.topics, student.vitals
    topic, activity, level, strategy = lesson
    before, anchor = student.mastery[topic], student.learned[topic]
    since = vitals[CLOCK] - student.last_visit[topic]
    difficulty = look_up(topics, topic, "difficulties", level)
    easiest = look_up(topics, topic, "difficulties", EASY)
    uptake = look_up(topics, topic, "learning_rate", 0)
    if len(parameters.prerequisites):
        uptake *= _readiness(parameters, student, topic)

    theta = formulas.ability(before)
    correct = _answer(parameters, student, theta, difficulty)
    match = formulas.difficulty_match(
        theta, difficulty, easiest, traits.zone_width, traits.confusion
    )
    outcome = traits.miss_learning + (1.0 - traits.miss_learning) * correct
    attention = formulas.attention(vitals[ENGAGEMENT], vitals[FATIGUE])
    uptake *= vitals[LEARNING_RATE] * attention * outcome * max(quality, 0.0)
    gain = formulas.learning_gain(before, anchor, since, activity, strategy, match, uptake)
    after = _bounded(before + gain - SETBACK_SHARE * max(-quality, 0.0) * before)
    if traits.learning_noise:  # the same teaching takes one student further than another
        noise = traits.learning_noise * max(quality, 0.0)
        luck = noise * topics["spread"][topic] * _luck(student)
        after = _bounded(formulas.sigmoid(formulas.ability(after) + luck))
    fading = _fading(after, vitals[FORGETTING_RATE])

    # The taught topic starts a new forgetting curve, in place of the step that it just faded.
    lost = _forget(parameters, student) - student.fading[topic]
    student.mastery[topic] = student.learned[topic] = after
    student.fading[topic] = fading
    student.last_visit[topic] = vitals[CLOCK]
    vitals[GAIN], vitals[CORRECT], vitals[LOST] = after - before, correct, lost
    _tire(parameters, student, formulas.effort(activity, strategy), strain)


@internal
def note_peak(student: Student, topic: int) -> None:
    """After `teach`, for those who will read PEAK. Nothing that a student does depends on it."""
    student.peak[topic] = max(student.peak[topic], student.learned[topic])


@internal
def leave_untaught(parameters: Parameters, student: Student) -> None:
    """One step in which every topic fades."""
    vitals = student.vitals
    vitals[GAIN] = vitals[CORRECT] = 0.0
    vitals[LOST] = _forget(parameters, student)
    _tire(parameters, student, for_each(student.who, 0.0), 0.0)


@internal
def _luck(student: Student) -> float:
    return draw_bell(student.streams, student.who)


@internal
def _bounded(mastery: float) -> float:
    return clip(mastery, LOWEST_MASTERY, HIGHEST_MASTERY)


@internal
def _fading(learned: float, forgetting_rate: float) -> float:
    return 1.0 - formulas.retention(1.0, learned, forgetting_rate)


@internal
def _readiness(parameters: Parameters, student: Student, topic: int) -> float:
    position = converted(parameters.topics["prerequisites_start"][topic], np.int64)
    stop, weakest = parameters.topics["prerequisites_stop"][topic], for_each(student.who, 1.0)
    while holds_for(position < stop):
        earlier = parameters.prerequisites[where(position < stop, position, 0)]
        weakest = min(weakest, where(position < stop, student.mastery[earlier], 1.0))
        position += 1
    return formulas.readiness(weakest)


@internal
def _answer(parameters: Parameters, student: Student, theta: float, difficulty: float) -> float:
    """1 for a right answer, or 0. The student's form adds to ability, and then drifts."""
    traits, vitals = parameters.traits[0], student.vitals
    draw = draw_uniform(student.streams, student.who)
    if traits.form_spread:
        form, shock = vitals[FORM], traits.form_spread * _luck(student)
        vitals[FORM] = formulas.next_form(form, traits.form_persistence, shock)
        theta += form
    chance = formulas.probability_correct(theta, difficulty, traits.discrimination)
    return where(draw < chance, 1.0, 0.0)


@internal
def _forget(parameters: Parameters, student: Student) -> float:
    """Let a step pass, and give the sum of the topics' relative losses.

    R(t + 1) = R(t) R(1), so one product a topic follows the curve without an exponential.
    """
    vitals = student.vitals
    clock, rate = vitals[CLOCK] + 1.0, vitals[FORGETTING_RATE]
    vitals[CLOCK] = clock
    if parameters.traits[0].untaught_forgetting < 1.0:
        # Near what lasts, a step takes an ever smaller share of mastery.
        for topic in range(len(student.mastery)):
            prefetch(student.learned, topic)
            prefetch(student.lasting, topic)
            fades = max(1.0 - student.lasting[topic] / student.mastery[topic], 0.0)
            student.fading[topic] = _fading(student.learned[topic], rate) * fades
    if holds_for(clock * rate > _EARLIEST_FLOOR):
        for topic in range(len(student.mastery)):
            prefetch(student.learned, topic)
            floor = MEMORY_FLOOR * student.learned[topic] / student.mastery[topic]
            student.fading[topic] = min(student.fading[topic], max(1.0 - floor, 0.0))
    lost: float = for_each(student.who, 0.0)
    for topic in range(len(student.mastery)):
        prefetch(student.mastery, topic)  # and FADING while the vector is written
        mastery, fading = student.mastery[topic], student.fading[topic]
        student.mastery[topic] = mastery - mastery * fading
        lost += fading
    return lost


@internal
def _tire(parameters: Parameters, student: Student, effort: float, strain: float) -> None:
    traits, vitals = parameters.traits[0], student.vitals
    fatigue = vitals[FATIGUE]
    change = formulas.engagement_change(vitals[CORRECT], fatigue, traits.boredom) - strain
    vitals[ENGAGEMENT] = clip(vitals[ENGAGEMENT] + change, 0.0, 1.0)
    vitals[FATIGUE] = formulas.next_fatigue(fatigue, traits.tiring * effort)
