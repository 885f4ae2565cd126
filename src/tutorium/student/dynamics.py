"""The formulas applied to the students from `start` to `stop` of a batch.

Each function is a few short loops over rows. Kept short, and apart from the look-ups by topic,
those loops compile to vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.compiled import compiled, inlined
from tutorium.student.exp_log import exp
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY, MEMORY_FLOOR, clip
from tutorium.student.randomness import draw_bell, draw_uniform
from tutorium.student.state import (
    CLOCK,
    CORRECT,
    ENGAGEMENT,
    FADING,
    FATIGUE,
    FORGETTING_RATE,
    FORM,
    GAIN,
    LASTING,
    LEARNED,
    LEARNING_RATE,
    LOST,
    MASTERY,
    PEAK,
    Floats,
    Parameters,
    Students,
)

# A plan has these rows, and a column for each student being taught.
Plan = NDArray[np.uint32]
PLAN_ROWS = 4
TOPIC, ACTIVITY, LEVEL, STRATEGY = range(PLAN_ROWS)

# Scratch rows, likewise: the taught topic's values, side by side.
WORK_ROWS = 10
BEFORE, ANCHOR, SINCE, DIFFICULTY, EASIEST, UPTAKE, DRAW, MATCH, AFTER, NEW_FADING = range(
    WORK_ROWS
)

SETBACK_SHARE = 0.3
# No memory reaches its floor before t / τ is this large: -log(MEMORY_FLOOR) at the least strength.
_EARLIEST_FLOOR = 2.0


@compiled
def draw_students(
    parameters: Parameters, students: Students, start: int, stop: int, work: Floats
) -> None:
    """Draw new students, each from their own stream."""
    traits, streams, vitals = parameters.traits[0], students.streams[start:stop], students.vitals
    aptitude, forgetting_rate = work[0], vitals[FORGETTING_RATE, start:stop]
    for i in range(len(streams)):
        aptitude[i] = traits.ability_spread * draw_bell(streams, i)
        speed = exp(traits.learning_spread * draw_bell(streams, i))
        vitals[LEARNING_RATE, start + i] = traits.learning_rate * speed
        forgetting_rate[i] = traits.forgetting_rate * exp(
            traits.memory_spread * draw_bell(streams, i)
        )
    for field in (FATIGUE, CLOCK, GAIN, CORRECT, LOST):
        vitals[field, start:stop] = 0.0
    vitals[ENGAGEMENT, start:stop] = traits.initial_engagement
    if traits.form_spread:
        for i in range(len(streams)):
            vitals[FORM, start + i] = traits.form_spread * draw_bell(streams, i)

    for topic in range(len(parameters.topics)):
        mastery = students.memory[MASTERY, topic, start:stop]
        learned = students.memory[LEARNED, topic, start:stop]
        peak = students.memory[PEAK, topic, start:stop]
        entry = parameters.topics[topic]
        usual, spread = entry.initial_ability, entry.spread * traits.topic_spread
        for i in range(len(mastery)):
            mastery[i] = usual + aptitude[i] + spread * draw_bell(streams, i)
        for i in range(len(mastery)):
            known = clip(formulas.sigmoid(mastery[i]), LOWEST_MASTERY, HIGHEST_MASTERY)
            mastery[i] = learned[i] = peak[i] = known
        _fading(mastery, forgetting_rate, students.memory[FADING, topic, start:stop])
        if traits.untaught_forgetting < 1.0:
            lasting = students.memory[LASTING, topic, start:stop]
            for i in range(len(mastery)):
                lasting[i] = (1.0 - traits.untaught_forgetting) * mastery[i]
        students.last_visit[topic, start:stop] = 0


@compiled
def teach(
    parameters: Parameters,
    students: Students,
    start: int,
    stop: int,
    plan: Plan,
    quality: float,
    strain: float,
    work: Floats,
) -> None:
    """One step: each student answers and learns the planned topic, while the others fade.

    `quality` scales the gain, and below 0 sets the student back; `strain` costs engagement.
    """
    _look_up(parameters, students, start, stop, plan, work)
    _answer(parameters, students, start, stop, work)
    _learn(parameters, students, start, stop, plan, quality, work)
    if parameters.traits[0].learning_noise:
        _scatter(parameters, students, start, stop, plan, quality, work)
    _fading(work[AFTER], students.vitals[FORGETTING_RATE, start:stop], work[NEW_FADING])
    _forget(parameters, students, start, stop)
    _remember(students, start, stop, plan, work)

    effort = work[0]
    for i in range(stop - start):
        effort[i] = formulas.effort(plan[ACTIVITY, i], plan[STRATEGY, i])
    _tire(parameters, students, start, stop, effort, strain)


@compiled
def leave_untaught(
    parameters: Parameters, students: Students, start: int, stop: int, work: Floats
) -> None:
    """One step in which every topic fades."""
    students.vitals[GAIN, start:stop] = 0.0
    students.vitals[CORRECT, start:stop] = 0.0
    _forget(parameters, students, start, stop)
    effort = work[0, : stop - start]
    effort[:] = 0.0
    _tire(parameters, students, start, stop, effort, 0.0)


@inlined
def _readiness(parameters: Parameters, students: Students, topic: int, index: int) -> float:
    entry, weakest = parameters.topics[topic], 1.0
    for position in range(entry.prerequisites_start, entry.prerequisites_stop):
        weakest = min(weakest, students.memory[MASTERY, parameters.prerequisites[position], index])
    return formulas.readiness(weakest)


@compiled
def _look_up(
    parameters: Parameters, students: Students, start: int, stop: int, plan: Plan, work: Floats
) -> None:
    streams, clock = students.streams[start:stop], students.vitals[CLOCK, start:stop]
    for i in range(len(streams)):
        topic, index = plan[TOPIC, i], np.uint64(start + i)
        entry = parameters.topics[topic]
        work[BEFORE, i] = students.memory[MASTERY, topic, index]
        work[ANCHOR, i] = students.memory[LEARNED, topic, index]
        work[SINCE, i] = clock[i] - students.last_visit[topic, index]
        work[DIFFICULTY, i] = entry.difficulties[plan[LEVEL, i]]
        work[EASIEST, i] = entry.difficulties[formulas.EASY]
        work[UPTAKE, i] = entry.learning_rate
    for i in range(len(streams)):
        work[DRAW, i] = draw_uniform(streams, i)
    if len(parameters.prerequisites):
        for i in range(len(streams)):
            work[UPTAKE, i] *= _readiness(parameters, students, plan[TOPIC, i], start + i)


@compiled
def _answer(
    parameters: Parameters, students: Students, start: int, stop: int, work: Floats
) -> None:
    traits, correct = parameters.traits[0], students.vitals[CORRECT, start:stop]
    discrimination, width, confusion = traits.discrimination, traits.zone_width, traits.confusion
    theta = work[AFTER]  # free until `_learn`
    for i in range(len(correct)):
        theta[i] = formulas.ability(work[BEFORE, i])
    for i in range(len(correct)):
        chance = formulas.probability_correct(theta[i], work[DIFFICULTY, i], discrimination)
        correct[i] = work[DRAW, i] < chance
    if traits.form_spread:
        _answer_in_form(parameters, students, start, stop, work)
    for i in range(len(correct)):
        work[MATCH, i] = formulas.difficulty_match(
            theta[i], work[DIFFICULTY, i], work[EASIEST, i], width, confusion
        )


@compiled
def _answer_in_form(
    parameters: Parameters, students: Students, start: int, stop: int, work: Floats
) -> None:
    """The same draw decides, with the student's form added to ability. Then the form drifts."""
    traits, streams = parameters.traits[0], students.streams[start:stop]
    form, correct = students.vitals[FORM, start:stop], students.vitals[CORRECT, start:stop]
    for i in range(len(correct)):
        theta = work[AFTER, i] + form[i]
        chance = formulas.probability_correct(theta, work[DIFFICULTY, i], traits.discrimination)
        correct[i] = work[DRAW, i] < chance
        shock = traits.form_spread * draw_bell(streams, i)
        form[i] = formulas.next_form(form[i], traits.form_persistence, shock)


@compiled
def _learn(
    parameters: Parameters,
    students: Students,
    start: int,
    stop: int,
    plan: Plan,
    quality: float,
    work: Floats,
) -> None:
    vitals, miss_learning = students.vitals, parameters.traits[0].miss_learning
    rate, correct = vitals[LEARNING_RATE, start:stop], vitals[CORRECT, start:stop]
    engagement, fatigue = vitals[ENGAGEMENT, start:stop], vitals[FATIGUE, start:stop]
    for i in range(len(rate)):
        outcome = miss_learning + (1.0 - miss_learning) * correct[i]
        attention = formulas.attention(engagement[i], fatigue[i])
        work[UPTAKE, i] *= rate[i] * attention * outcome * max(quality, 0.0)
    for i in range(len(rate)):
        mastery = work[BEFORE, i]
        gain = formulas.learning_gain(
            mastery,
            work[ANCHOR, i],
            work[SINCE, i],
            plan[ACTIVITY, i],
            plan[STRATEGY, i],
            work[MATCH, i],
            work[UPTAKE, i],
        )
        setback = SETBACK_SHARE * max(-quality, 0.0) * mastery
        work[AFTER, i] = clip(mastery + gain - setback, LOWEST_MASTERY, HIGHEST_MASTERY)


@compiled
def _scatter(
    parameters: Parameters,
    students: Students,
    start: int,
    stop: int,
    plan: Plan,
    quality: float,
    work: Floats,
) -> None:
    """The same teaching takes one student further than another."""
    noise = parameters.traits[0].learning_noise * max(quality, 0.0)
    streams = students.streams[start:stop]
    for i in range(len(streams)):
        luck = noise * parameters.topics[plan[TOPIC, i]].spread * draw_bell(streams, i)
        reached = formulas.sigmoid(formulas.ability(work[AFTER, i]) + luck)
        work[AFTER, i] = clip(reached, LOWEST_MASTERY, HIGHEST_MASTERY)


@compiled
def _fading(learned: Floats, forgetting_rate: Floats, out: Floats) -> None:
    for i in range(len(forgetting_rate)):
        out[i] = 1.0 - formulas.retention(1.0, learned[i], forgetting_rate[i])


@compiled
def _spare_what_lasts(students: Students, start: int, stop: int) -> None:
    """Near what lasts, a step takes an ever smaller share of mastery."""
    memory, forgetting_rate = students.memory, students.vitals[FORGETTING_RATE, start:stop]
    for topic in range(memory.shape[1]):
        mastery, fading = memory[MASTERY, topic, start:stop], memory[FADING, topic, start:stop]
        lasting = memory[LASTING, topic, start:stop]
        _fading(memory[LEARNED, topic, start:stop], forgetting_rate, fading)
        for i in range(len(mastery)):
            fading[i] *= max(1.0 - lasting[i] / mastery[i], 0.0)


@compiled
def _forget(parameters: Parameters, students: Students, start: int, stop: int) -> None:
    """R(t + 1) = R(t) R(1), so one product a topic follows the curve without an exponential."""
    if parameters.traits[0].untaught_forgetting < 1.0:
        _spare_what_lasts(students, start, stop)
    memory, vitals = students.memory, students.vitals
    clock, lost = vitals[CLOCK, start:stop], vitals[LOST, start:stop]
    forgetting_rate = vitals[FORGETTING_RATE, start:stop]
    near_floor = False
    for i in range(len(clock)):
        clock[i] += 1.0
        lost[i] = 0.0
        near_floor |= clock[i] * forgetting_rate[i] > _EARLIEST_FLOOR
    for topic in range(memory.shape[1]):
        mastery, fading = memory[MASTERY, topic, start:stop], memory[FADING, topic, start:stop]
        if near_floor:
            learned = memory[LEARNED, topic, start:stop]
            for i in range(len(mastery)):
                above_floor = max(1.0 - MEMORY_FLOOR * learned[i] / mastery[i], 0.0)
                fading[i] = min(fading[i], above_floor)
        for i in range(len(mastery)):
            mastery[i] -= mastery[i] * fading[i]
            lost[i] += fading[i]


@compiled
def _remember(students: Students, start: int, stop: int, plan: Plan, work: Floats) -> None:
    """Start the taught topic's new forgetting curve, in place of the step that it just faded."""
    memory, vitals = students.memory, students.vitals
    for i in range(stop - start):
        topic, index, reached = plan[TOPIC, i], np.uint64(start + i), work[AFTER, i]
        vitals[GAIN, index] = reached - work[BEFORE, i]
        vitals[LOST, index] -= memory[FADING, topic, index]
        memory[MASTERY, topic, index] = memory[LEARNED, topic, index] = reached
        memory[FADING, topic, index] = work[NEW_FADING, i]
        memory[PEAK, topic, index] = max(memory[PEAK, topic, index], reached)
        students.last_visit[topic, index] = vitals[CLOCK, index]


@compiled
def _tire(
    parameters: Parameters, students: Students, start: int, stop: int, effort: Floats, strain: float
) -> None:
    vitals = students.vitals
    boredom, tiring = parameters.traits[0].boredom, parameters.traits[0].tiring
    engagement, fatigue = vitals[ENGAGEMENT, start:stop], vitals[FATIGUE, start:stop]
    correct = vitals[CORRECT, start:stop]
    for i in range(len(correct)):
        change = formulas.engagement_change(correct[i], fatigue[i], boredom) - strain
        engagement[i] = clip(engagement[i] + change, 0.0, 1.0)
        fatigue[i] = formulas.next_fatigue(fatigue[i], tiring * effort[i])
