"""Playing plans out with the simulator's own batch step, and scoring them with its measures.

Every lesson has its expected outcome, so two plans differ by their merits and never by luck.
"""

import numpy as np
from numpy.typing import NDArray

from tutorium.student import dynamics, formulas
from tutorium.student.columns import column
from tutorium.student.compiled import compiled
from tutorium.student.dynamics import Lesson
from tutorium.student.lanes import LANES, at_start, group_at
from tutorium.student.state import (
    ENGAGEMENT,
    FATIGUE,
    LEARNING_RATE,
    Floats,
    Parameters,
    student_at,
)
from tutorium.tutoring import measures
from tutorium.tutoring.state import SCORE, Rules
from tutorium.tutors.expectations import readiness_of
from tutorium.tutors.planning import methods
from tutorium.tutors.planning.imagined_students import (
    ACTIVITY,
    LEVEL,
    STRATEGY,
    TOPIC,
    ImaginedStudents,
)
from tutorium.tutors.planning.methods import Notes, choose_methods

# Topic numbers. An OPEN step gets its topic when it is first played.
Topics = NDArray[np.int32]
OPEN = -1
# The share of a hidden topic's doubt that an answer and a lesson usually leave.
DOUBT_LEFT = 0.62
_LEAST_GAIN = 1e-9


@compiled
def play_out(imagined: ImaginedStudents, notes: Notes, plans: Topics, care: Floats) -> None:
    """Teach each imagined student their column of `plans`.

    Their state then has their scores, and their plan the last lessons. The last group may take in
    students left from an earlier call, whose results nobody reads.
    """
    count, plan, state = len(care), imagined.plan, imagined.state
    students = state.students
    engagement = notes.rows[methods.WORTH, :count]
    for step in range(len(plans)):
        for i in range(count):
            if plans[step, i] == OPEN:
                masteries = student_at(students, i).mastery
                plans[step, i] = _most_to_gain(imagined.real, imagined.rules, masteries)
            plan[TOPIC, i] = plans[step, i]
        choose_methods(imagined, notes, care)
        _expect_gains(imagined, notes.rows, count)
        _expect_engagement(imagined, notes.rows[methods.CHANCE], engagement)
        for first in range(0, count, LANES):
            student, parts = student_at(students, group_at(first)), column(plan, group_at(first))
            lesson = Lesson(parts[TOPIC], parts[ACTIVITY], parts[LEVEL], parts[STRATEGY])
            dynamics.teach(imagined.luckless, student, lesson, 1.0, 0.0)
            dynamics.note_peak(student, lesson.topic)
        for i in range(count):
            students.vitals[ENGAGEMENT, i] = engagement[i]
            imagined.doubt[plan[TOPIC, i], i] *= DOUBT_LEFT
    for first in range(0, count, LANES):
        who = group_at(first)
        student, measured = student_at(students, who), column(imagined.measured, at_start(who))
        measures.measure_means(imagined.rules, student, measured)
        score = measures.score(imagined.luckless, imagined.rules, student, measured)
        column(state.summary, who)[SCORE] = score


@compiled
def _most_to_gain(parameters: Parameters, rules: Rules, masteries: Floats) -> int:
    best, most = 0, -1.0
    for topic in rules.scored_topics:
        gain = (1.0 - masteries[topic]) * parameters.topics[topic].learning_rate
        if gain > most:
            gain *= readiness_of(parameters, topic, masteries)
        if gain > most:
            best, most = topic, gain
    return best


@compiled
def _expect_gains(imagined: ImaginedStudents, rows: Floats, count: int) -> None:
    """Set each learning rate so that the lesson gains what it would on average."""
    traits, plan = imagined.real.traits[0], imagined.plan
    rate, width, confusion = traits.learning_rate, traits.zone_width, traits.confusion
    before, anchor, since = rows[methods.BEFORE], rows[methods.ANCHOR], rows[methods.SINCE]
    match, gain, uptake = rows[methods.WORTH], rows[methods.MOST], rows[methods.UPTAKE]
    easiest, expected = rows[methods.DIFFICULTY], rows[methods.GAIN]
    activities, strategies = plan[ACTIVITY], plan[STRATEGY]
    for i in range(count):
        match[i] = rows[methods.DIFFICULTY + plan[LEVEL, i], i]
    for i in range(count):
        gain[i] = formulas.ability(before[i])
    for i in range(count):
        match[i] = formulas.difficulty_match(gain[i], match[i], easiest[i], width, confusion)
    for i in range(count):
        gain[i] = formulas.learning_gain(
            before[i], anchor[i], since[i], activities[i], strategies[i], match[i], uptake[i]
        )
    rates = imagined.state.students.vitals[LEARNING_RATE]
    for i in range(count):
        rates[i] = rate * max(expected[i], 0.0) / max(gain[i], _LEAST_GAIN)


@compiled
def _expect_engagement(imagined: ImaginedStudents, chance: Floats, out: Floats) -> None:
    vitals, boredom = imagined.state.students.vitals, imagined.real.traits[0].boredom
    for i in range(len(out)):
        change = formulas.engagement_change(chance[i], vitals[FATIGUE, i], boredom)
        out[i] = formulas.clip(vitals[ENGAGEMENT, i] + change, 0.0, 1.0)
