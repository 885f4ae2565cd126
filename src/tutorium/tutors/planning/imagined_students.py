"""A batch of imagined students. They are built from a tutor's `Picture`, never from an episode."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.compiled import compiled
from tutorium.student.state import (
    CLOCK,
    ENGAGEMENT,
    FATIGUE,
    FORGETTING_RATE,
    Floats,
    Parameters,
    aligned_zeros,
    student_at,
)
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.state import Rules, State, empty_state, new_measured
from tutorium.tutors.belief import Picture

STUDENTS = 256  # imagined at once
TOPIC, ACTIVITY, LEVEL, STRATEGY = range(4)  # the rows of `plan`


class ImaginedStudents(NamedTuple):
    """The last axis of every array is the imagined student."""

    real: Parameters
    luckless: Parameters  # the same population, with lessons that do not depend on a draw
    rules: Rules
    state: State
    plan: NDArray[np.uint32]  # the parts of their lessons
    measured: Floats
    doubt: Floats  # [topic, student]


def new_imagined_students(scenario: Scenario) -> ImaginedStudents:
    luckless = scenario.students.model_copy(
        update={"miss_learning": 1.0, "learning_noise": 0.0, "form_spread": 0.0}
    )
    return ImaginedStudents(
        real=scenario.parameters,
        luckless=luckless.parameters(scenario.curriculum),
        rules=scenario.rules,
        state=empty_state(STUDENTS, scenario.rules),
        plan=np.zeros((4, STUDENTS + 8), np.uint32),
        measured=new_measured(scenario.rules),
        doubt=aligned_zeros(len(scenario.curriculum.topics), STUDENTS + 8),
    )


@compiled
def imagine(
    imagined: ImaginedStudents, picture: Picture, step: int, rows: Codes, copies: int
) -> None:
    """Make the first imagined students `copies` of each of the picture's `rows`."""
    students, rate = imagined.state.students, imagined.real.traits[0].forgetting_rate
    for topic in range(len(imagined.real.topics)):
        for place, row in enumerate(rows):
            learned = picture.learned[row, topic]
            fading = 1.0 - formulas.retention(1.0, learned, rate)
            for i in range(place * copies, (place + 1) * copies):
                student = student_at(students, i)
                student.mastery[topic] = picture.mastery[row, topic]
                student.learned[topic] = learned
                student.fading[topic] = fading
                student.peak[topic] = picture.peak[row, topic]
                student.lasting[topic] = picture.lasting[row, topic]
                student.last_visit[topic] = step - picture.since_visit[row, topic]
                imagined.doubt[topic, i] = picture.doubt[row, topic]
    for i in range(len(rows) * copies):
        students.vitals[FORGETTING_RATE, i] = rate
        students.vitals[ENGAGEMENT, i] = picture.engagement[rows[i // copies]]
        students.vitals[FATIGUE, i] = picture.fatigue[rows[i // copies]]
        students.vitals[CLOCK, i] = step
