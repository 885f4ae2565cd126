"""The formulas applied to a batch of students.

`memory[field, topic, student]` holds what each student knows. Students are the last axis so that
forgetting, which touches every topic, runs over many students in each instruction.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.compiled import compiled
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY, clip
from tutorium.student.randomness import draw_bell, draw_uniform, scramble

Floats = NDArray[np.float64]
Records = NDArray[Any]

# LEARNED is the mastery at the last visit, and KEPT the share of it that survives one step.
MEMORY_FIELDS = 5
MASTERY, LEARNED, KEPT, SINCE_VISIT, PEAK = range(MEMORY_FIELDS)
BEING_TAUGHT = -1.0
SETBACK_SHARE = 0.3

STUDENT = np.dtype(
    [
        ("stream", np.uint64),
        ("learning_rate", np.float64),
        ("forgetting_rate", np.float64),
        ("engagement", np.float64),
        ("fatigue", np.float64),
    ]
)
TOPIC = np.dtype(
    [
        ("initial_ability", np.float64),
        ("learning_rate", np.float64),
        ("difficulties", np.float64, (3,)),
        ("prerequisites_start", np.int32),
        ("prerequisites_stop", np.int32),
    ]
)
TRAITS = np.dtype(
    [
        (name, np.float64)
        for name in (
            "discrimination",
            "ability_spread",
            "topic_spread",
            "learning_rate",
            "learning_spread",
            "miss_learning",
            "zone_width",
            "confusion",
            "forgetting_rate",
            "memory_spread",
            "initial_engagement",
            "boredom",
            "tiring",
        )
    ]
)


class Parameters(NamedTuple):
    """A population and a curriculum, as the compiled functions read them."""

    traits: Records  # one TRAITS
    topics: Records  # a TOPIC each
    prerequisites: NDArray[np.int32]  # topic numbers; each TOPIC names its stretch


@compiled
def visit(memory: Floats, index: int, topic: int, mastery: float, forgetting_rate: float) -> None:
    """Start a new forgetting curve at `mastery`."""
    memory[MASTERY, topic, index] = mastery
    memory[LEARNED, topic, index] = mastery
    memory[KEPT, topic, index] = formulas.retention(1.0, mastery, forgetting_rate)


@compiled
def draw_student(
    parameters: Parameters, memory: Floats, students: Records, index: int, seed: np.uint64
) -> None:
    traits, student = parameters.traits[0], students[index]
    student.stream = scramble(seed)
    aptitude = traits.ability_spread * draw_bell(student)
    speed = math.exp(traits.learning_spread * draw_bell(student))
    student.learning_rate = traits.learning_rate * speed
    student.forgetting_rate = traits.forgetting_rate * math.exp(
        traits.memory_spread * draw_bell(student)
    )
    student.engagement = traits.initial_engagement
    student.fatigue = 0.0
    for topic in range(len(parameters.topics)):
        theta = parameters.topics[topic].initial_ability + aptitude
        theta += traits.topic_spread * draw_bell(student)
        mastery = clip(formulas.sigmoid(theta), LOWEST_MASTERY, HIGHEST_MASTERY)
        visit(memory, index, topic, mastery, student.forgetting_rate)
        memory[SINCE_VISIT, topic, index] = 0.0
        memory[PEAK, topic, index] = mastery


@compiled
def weakest_prerequisite(parameters: Parameters, memory: Floats, index: int, topic: int) -> float:
    entry = parameters.topics[topic]
    weakest = 1.0
    for position in range(entry.prerequisites_start, entry.prerequisites_stop):
        weakest = min(weakest, memory[MASTERY, parameters.prerequisites[position], index])
    return weakest


@compiled
def teach(
    parameters: Parameters,
    memory: Floats,
    students: Records,
    index: int,
    topic: int,
    activity: int,
    level: int,
    strategy: int,
    quality: float,
    strain: float,
) -> tuple[float, bool]:
    """Teach one student one topic. Gives the change in mastery, and whether the answer was right.

    `quality` scales the gain, and below 0 sets the student back; `strain` costs engagement.
    `forget` must follow: it lets the step's time pass.
    """
    traits, entry, student = parameters.traits[0], parameters.topics[topic], students[index]
    mastery = memory[MASTERY, topic, index]
    theta, difficulty = formulas.ability(mastery), entry.difficulties[level]
    chance = formulas.probability_correct(theta, difficulty, traits.discrimination)
    correct = draw_uniform(student) < chance

    match = formulas.difficulty_match(
        theta, difficulty, entry.difficulties[formulas.EASY], traits.zone_width, traits.confusion
    )
    uptake = (
        student.learning_rate
        * entry.learning_rate
        * formulas.attention(student.engagement, student.fatigue)
        * formulas.readiness(weakest_prerequisite(parameters, memory, index, topic))
        * (traits.miss_learning + (1.0 - traits.miss_learning) * correct)
        * max(quality, 0.0)
    )
    learned, since_visit = memory[LEARNED, topic, index], memory[SINCE_VISIT, topic, index]
    gain = formulas.learning_gain(mastery, learned, since_visit, activity, strategy, match, uptake)
    gain += min(quality, 0.0) * SETBACK_SHARE * mastery
    reached = clip(mastery + gain, LOWEST_MASTERY, HIGHEST_MASTERY)
    visit(memory, index, topic, reached, student.forgetting_rate)
    memory[SINCE_VISIT, topic, index] = BEING_TAUGHT
    memory[PEAK, topic, index] = max(memory[PEAK, topic, index], reached)

    change = formulas.engagement_change(correct, student.fatigue, traits.boredom) - strain
    student.engagement = clip(student.engagement + change, 0.0, 1.0)
    added = traits.tiring * formulas.effort(activity, strategy)
    student.fatigue = formulas.next_fatigue(student.fatigue, added)
    return reached - mastery, correct


@compiled
def leave_untaught(parameters: Parameters, students: Records, index: int) -> None:
    student = students[index]
    change = formulas.engagement_change(False, student.fatigue, parameters.traits[0].boredom)
    student.engagement = max(student.engagement + change, 0.0)
    student.fatigue = formulas.next_fatigue(student.fatigue, 0.0)


@compiled
def forget(memory: Floats, start: int, stop: int, elapsed: Floats, lost: Floats) -> None:
    """Let a step pass for the students whose `elapsed` is 1; sum their relative losses in `lost`.

    R(t + 1) = R(t) R(1), so one product a topic follows the curve without an exponential.
    """
    lost[:] = 0.0
    for topic in range(memory.shape[1]):
        mastery = memory[MASTERY, topic, start:stop]
        learned = memory[LEARNED, topic, start:stop]
        kept = memory[KEPT, topic, start:stop]
        since_visit = memory[SINCE_VISIT, topic, start:stop]
        for offset in range(len(mastery)):
            before = mastery[offset]
            decayed = max(before * kept[offset], formulas.MEMORY_FLOOR * learned[offset])
            fades = (elapsed[offset] > 0.0) & (since_visit[offset] != BEING_TAUGHT)
            after = decayed if fades else before
            mastery[offset] = after
            since_visit[offset] += elapsed[offset]
            lost[offset] += (before - after) / before
