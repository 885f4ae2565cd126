"""What the tasks' scores are made of."""

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.columns import Column, prefetch
from tutorium.student.compiled import internal
from tutorium.student.lanes import Who, converted, for_each, where
from tutorium.student.state import (
    CLOCK,
    FORGETTING_RATE,
    Parameters,
    Student,
)
from tutorium.tutoring.state import (
    ALL_SECURE,
    BALANCE,
    DELAYED_TEST,
    MEAN_MASTERY,
    MIN_SUBJECT,
    RETENTION_RATE,
    SUBJECT_MEANS,
    Rules,
)

SECURE_MASTERY = 0.60
RETAINED_SHARE_OF_PEAK = 0.60

Topics = NDArray[np.int32]


@internal
def _mean(rows: Column, first: int, stop: int, who: Who) -> float:
    """The order of the sums is part of the environment's version: it sets the last bits."""
    weight, fours = 1.0 / (stop - first), first + ((stop - first) & 3)
    mean: float = for_each(who, 0.0)
    for row in range(first, fours):
        mean += weight * rows[row]
    for row in range(fours, stop, 4):
        a, b, c, d = rows[row], rows[row + 1], rows[row + 2], rows[row + 3]
        mean += weight * ((a + b) + (c + d))
    return mean


@internal
def measure_means(rules: Rules, student: Student, measured: Column) -> None:
    """What every step needs: the means of each subject and of the scored topics."""
    starts, count = rules.subject_starts, len(rules.scored_topics)
    scores_the_first = rules.scored_topics[count - 1] == count - 1  # they are sorted
    scored, summed = for_each(student.who, 0.0), 0
    for subject in range(len(starts) - 1):
        first, stop = converted(starts[subject], np.int64), converted(starts[subject + 1], np.int64)
        measured[SUBJECT_MEANS + subject] = mean = _mean(student.mastery, first, stop, student.who)
        if scores_the_first and stop <= count:
            scored += (stop - first) / count * mean
            summed = stop
    for position in range(summed, count):
        scored += 1.0 / count * student.mastery[rules.scored_topics[position]]
    measured[MEAN_MASTERY] = scored


@internal
def balance(measured: Column, who: Who) -> float:
    """1 − Gini of the subjects' means: Σ|xᵢ − xⱼ| over unordered pairs, divided by n² x̄."""
    subjects = len(measured) - SUBJECT_MEANS
    gaps: float = for_each(who, 0.0)
    for row in range(SUBJECT_MEANS, len(measured)):
        for other in range(SUBJECT_MEANS, row):
            gaps += abs(measured[row] - measured[other])
    return 1.0 - gaps / (subjects * subjects * _mean(measured, SUBJECT_MEANS, len(measured), who))


@internal
def _all_secure(student: Student, topics: Topics) -> float:
    weakest = for_each(student.who, 1.0)
    for topic in topics:
        weakest = min(weakest, student.mastery[topic])
    return where(weakest >= SECURE_MASTERY, 1.0, 0.0)


@internal
def _weakest_subject(measured: Column, who: Who) -> float:
    least: float = for_each(who, 1.0)
    for row in range(SUBJECT_MEANS, len(measured)):
        least = min(least, measured[row])
    return least


@internal
def _retention_rate(student: Student, topics: Topics) -> float:
    retained: int = for_each(student.who, 0)
    for topic in topics:
        prefetch(student.peak, topic)
        retained += student.mastery[topic] >= RETAINED_SHARE_OF_PEAK * student.peak[topic]
    count: int = converted(retained, np.int32)  # AVX2 turns only these into floats
    return count / float(len(topics))


@internal
def _delayed_test(parameters: Parameters, rules: Rules, student: Student) -> float:
    """The expected share right of one medium question a topic, after a spell without teaching."""
    clock, rate = student.vitals[CLOCK], student.vitals[FORGETTING_RATE]
    delay, discrimination = rules.settings[0].test_delay, parameters.traits[0].discrimination
    share = 1.0 / len(rules.scored_topics)
    right: float = for_each(student.who, 0.0)
    for topic in rules.scored_topics:
        elapsed = clock - student.last_visit[topic] + delay
        learned, lasting = student.learned[topic], student.lasting[topic]
        theta = formulas.ability(formulas.remembered(elapsed, learned, rate, lasting))
        difficulty = parameters.topics[topic].difficulties[formulas.MEDIUM]
        right += share * formulas.probability_correct(theta, difficulty, discrimination)
    return right


@internal
def score(parameters: Parameters, rules: Rules, student: Student, measured: Column) -> float:
    """The task's score. It takes the measures that only it needs; `measure_means` comes first."""
    weights = rules.settings[0].weights
    if weights[ALL_SECURE]:
        measured[ALL_SECURE] = _all_secure(student, rules.scored_topics)
    if weights[BALANCE]:
        measured[BALANCE] = balance(measured, student.who)
    if weights[MIN_SUBJECT]:
        measured[MIN_SUBJECT] = _weakest_subject(measured, student.who)
    if weights[RETENTION_RATE]:
        measured[RETENTION_RATE] = _retention_rate(student, rules.scored_topics)
    if weights[DELAYED_TEST]:
        measured[DELAYED_TEST] = _delayed_test(parameters, rules, student)
    total = for_each(student.who, 0.0)
    for measure in range(len(weights)):
        if weights[measure]:
            total += weights[measure] * measured[measure]
    return formulas.clip(total, 0.0, 1.0)
