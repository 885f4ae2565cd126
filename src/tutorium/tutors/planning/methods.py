"""Choosing the activity, level and strategy for imagined students, whose topics are planned.

A method is worth its expected gain, plus a price for a right answer, which keeps the student
engaged, less a price for effort. The loops are short so that they compile to vector instructions.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tutorium.student import formulas
from tutorium.student.compiled import compiled, inlined
from tutorium.student.state import (
    CLOCK,
    ENGAGEMENT,
    FATIGUE,
    Floats,
    aligned_zeros,
    student_at,
)
from tutorium.tutors.expectations import Record, bounded, outcome_share, readiness_of, slope_of
from tutorium.tutors.planning.imagined_students import (
    ACTIVITY,
    LEVEL,
    STRATEGY,
    STUDENTS,
    TOPIC,
    ImaginedStudents,
)

# A unit of effort costs as much as this many right answers earn. Fatigue wears engagement down.
EFFORT_IN_ANSWERS = 12.0
_USUAL_RATE = formulas.ACTIVITY_RATES[formulas.PRACTICE]

# A row for each of these, and a column for each student. The three difficulties come last.
_ROWS = 14
BEFORE, ANCHOR, SINCE, UPTAKE, DOUBT, PRICE, WORTH, MOST, BEST, CHANCE, GAIN, DIFFICULTY = range(12)
# Likewise for each guess at the student's mastery.
_GUESS_ROWS = 5
_MASTERY, _LEARNED, _THETA, _MATCH, _CHANCE = range(_GUESS_ROWS)


class Notes(NamedTuple):
    rows: Floats
    offsets: Floats  # equally likely guesses at θ, in standard deviations from the believed one
    guesses: Floats  # [guess, row, student]


def new_notes(guesses: int) -> Notes:
    points = np.array([NormalDist().inv_cdf((place + 0.5) / guesses) for place in range(guesses)])
    offsets, width = points / (points.std() or 1.0), STUDENTS + 8
    return Notes(aligned_zeros(_ROWS, width), offsets, aligned_zeros(guesses, _GUESS_ROWS, width))


@compiled
def choose_methods(imagined: ImaginedStudents, notes: Notes, care: Floats) -> None:
    """Complete their plan, and note each lesson's expected GAIN and CHANCE of success.

    `care` is each student's price of a right answer at the start; it falls to 0 by the end.
    """
    count, traits, plan, rows = len(care), imagined.real.traits[0], imagined.plan, notes.rows
    _look_up(imagined, rows, care)
    for guess in range(len(notes.offsets)):
        _guess(rows, notes.offsets[guess], notes.guesses[guess], count)

    rows[MOST, :count] = -np.inf
    for level in range(3):
        rows[WORTH, :count] = 0.0
        for guess in range(len(notes.offsets)):
            _try_level(traits, rows, rows[DIFFICULTY + level], notes.guesses[guess], count)
            _add_level(rows, notes.guesses[guess], count)
        _keep_best(rows, level, count)
    for i in range(count):
        plan[LEVEL, i] = rows[BEST, i]
        rows[WORTH, i] = rows[DIFFICULTY + plan[LEVEL, i], i]
    share = 1.0 / len(notes.offsets)
    rows[CHANCE, :count] = 0.0
    for guess in range(len(notes.offsets)):
        _try_level(traits, rows, rows[WORTH], notes.guesses[guess], count)
        for i in range(count):
            rows[CHANCE, i] += share * notes.guesses[guess, _CHANCE, i]

    rows[MOST, :count] = -np.inf
    for method in range(12):
        activity, strategy = method // 3, method % 3
        cost = EFFORT_IN_ANSWERS * formulas.effort(activity, strategy)
        for i in range(count):
            rows[WORTH, i] = -cost * rows[PRICE, i]
        for guess in range(len(notes.offsets)):
            _add_gain(rows, notes.guesses[guess], activity, strategy, share, count)
        _keep_best(rows, method, count)
    for i in range(count):
        best = np.uint32(rows[BEST, i])
        plan[ACTIVITY, i], plan[STRATEGY, i] = best // np.uint32(3), best % np.uint32(3)
    for i in range(count):
        cost = EFFORT_IN_ANSWERS * formulas.effort(plan[ACTIVITY, i], plan[STRATEGY, i])
        rows[GAIN, i] = rows[MOST, i] + cost * rows[PRICE, i]


@compiled
def _look_up(imagined: ImaginedStudents, rows: Floats, care: Floats) -> None:
    students, topics = imagined.state.students, imagined.plan[TOPIC]
    vitals, rate = students.vitals, imagined.real.traits[0].learning_rate
    for i in range(len(care)):
        student, topic = student_at(students, i), topics[i]
        entry = imagined.real.topics[topic]
        rows[BEFORE, i] = student.mastery[topic]
        rows[ANCHOR, i] = student.learned[topic]
        rows[SINCE, i] = vitals[CLOCK, i] - student.last_visit[topic]
        rows[DOUBT, i] = imagined.doubt[topic, i]
        rows[UPTAKE, i] = rate * entry.learning_rate
        for level in range(3):
            rows[DIFFICULTY + level, i] = entry.difficulties[level]
    if len(imagined.real.prerequisites):
        for i in range(len(care)):
            masteries = student_at(students, i).mastery
            rows[UPTAKE, i] *= readiness_of(imagined.real, topics[i], masteries)
    a_step = 1.0 / imagined.rules.settings[0].max_steps
    for i in range(len(care)):
        rows[UPTAKE, i] *= formulas.attention(vitals[ENGAGEMENT, i], vitals[FATIGUE, i])
    for i in range(len(care)):
        rows[PRICE, i] = care[i] * (1.0 - vitals[CLOCK, i] * a_step)


@compiled
def _guess(rows: Floats, offset: float, guess: Floats, count: int) -> None:
    learned, mastery, theta = guess[_LEARNED], guess[_MASTERY], guess[_THETA]
    anchor, before, doubt = rows[ANCHOR], rows[BEFORE], rows[DOUBT]
    if offset:
        for i in range(count):
            learned[i] = formulas.ability(anchor[i]) + offset * doubt[i]
        for i in range(count):
            learned[i] = bounded(formulas.sigmoid(learned[i]))
    else:
        for i in range(count):
            learned[i] = anchor[i]
    for i in range(count):
        mastery[i] = learned[i] * before[i] / anchor[i]
    for i in range(count):
        theta[i] = formulas.ability(mastery[i])


@compiled
def _try_level(traits: Record, rows: Floats, difficulty: Floats, guess: Floats, count: int) -> None:
    """The chance of a right answer, and the match times what the answer is expected to teach."""
    theta, chance, match, easiest = guess[_THETA], guess[_CHANCE], guess[_MATCH], rows[DIFFICULTY]
    slope, width, confusion = slope_of(traits), traits.zone_width, traits.confusion
    miss_learning = traits.miss_learning
    for i in range(count):
        chance[i] = formulas.probability_correct(theta[i], difficulty[i], slope)
    for i in range(count):
        match[i] = formulas.difficulty_match(theta[i], difficulty[i], easiest[i], width, confusion)
    for i in range(count):
        match[i] *= outcome_share(miss_learning, chance[i])


@compiled
def _add_level(rows: Floats, guess: Floats, count: int) -> None:
    worth, uptake, price = rows[WORTH], rows[UPTAKE], rows[PRICE]
    match, mastery, chance = guess[_MATCH], guess[_MASTERY], guess[_CHANCE]
    for i in range(count):
        worth[i] += match[i] * uptake[i] * _USUAL_RATE * (1.0 - mastery[i]) + price[i] * chance[i]


@compiled
def _add_gain(
    rows: Floats, guess: Floats, activity: int, strategy: int, share: float, count: int
) -> None:
    worth, since, uptake = rows[WORTH], rows[SINCE], rows[UPTAKE]
    mastery, learned, match = guess[_MASTERY], guess[_LEARNED], guess[_MATCH]
    for i in range(count):
        worth[i] += share * formulas.learning_gain(
            mastery[i], learned[i], since[i], activity, strategy, match[i], uptake[i]
        )


@inlined
def _keep_best(rows: Floats, choice: int, count: int) -> None:
    worth, most, best = rows[WORTH], rows[MOST], rows[BEST]
    for i in range(count):
        better = worth[i] > most[i]
        best[i] += better * (choice - best[i])
        most[i] = max(most[i], worth[i])
