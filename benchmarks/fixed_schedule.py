"""The best schedule for hidden_student that ignores the answers, by local search.

python -m benchmarks.fixed_schedule [ROUNDS]
"""

import sys

import numpy as np

from tutorium.evaluation import evaluate
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import METHODS
from tutorium.tutors import BatchTutor, make_tutor

SCENARIO = Scenario("hidden_student")
VARIANTS, STUDENTS = 16, 128
FIRST_SEED = 10**9  # far from the seeds that the result is scored on


class FixedSchedule(BatchTutor):
    def __init__(self, codes):
        super().__init__()
        self.codes = codes

    def choose(self, observations, step):
        return np.full(len(observations), self.codes[step])


def scores(schedules, first_seed):
    """Each schedule's mean score on the same students."""
    batch = Batch(SCENARIO, len(schedules) * STUDENTS, threads=1)
    batch.reset(np.tile(np.arange(STUDENTS, dtype=np.uint64) + first_seed, len(schedules)))
    for codes in np.transpose(schedules):
        batch.apply(codes.repeat(STUDENTS), observe=False)
    return batch.scores().reshape(-1, STUDENTS).mean(axis=1)


def best_of_the_planners_episodes():
    """A good start: the lessons that the planner gave one student, given to all."""
    batch, tutor = Batch(SCENARIO, VARIANTS), make_tutor("planner")
    observations = batch.reset(range(FIRST_SEED, FIRST_SEED + VARIANTS))
    tutor.begin(SCENARIO, np.arange(VARIANTS, dtype=np.uint64))
    lessons = []
    for step in range(SCENARIO.max_steps):
        lessons.append(tutor.choose(observations, step))
        observations = batch.step(lessons[-1]).observations
    schedules = np.transpose(lessons)
    return schedules[scores(schedules, FIRST_SEED).argmax()]


def varied(schedule, random):
    """Another method or topic for one lesson, or another place for it."""
    codes, (here, there) = list(schedule), random.integers(len(schedule), size=2)
    topic, method = divmod(codes[here], METHODS)
    kind = random.integers(6)
    if kind < 2:
        parts = list(np.unravel_index(method, (4, 3, 3)))
        part = random.integers(3)
        parts[part] = random.integers((4, 3, 3)[part])
        method = np.ravel_multi_index(parts, (4, 3, 3))
    elif kind < 4:
        method = codes[random.integers(len(codes))] % METHODS
        topic = codes[there] // METHODS if kind == 3 else topic
    codes[here] = topic * METHODS + method
    if kind == 4:
        codes.insert(there, codes.pop(here))
    elif kind == 5:
        codes[here], codes[there] = codes[there], codes[here]
    return codes


def search(schedule, rounds):
    """Every round has new students, so the schedule cannot learn their luck."""
    random = np.random.default_rng(0)
    for turn in range(rounds):
        schedules = [schedule, *(varied(schedule, random) for _ in range(VARIANTS - 1))]
        schedule = schedules[scores(schedules, FIRST_SEED + turn * STUDENTS).argmax()]
    return [int(code) for code in schedule]


def main(rounds=3000):
    schedule = best_of_the_planners_episodes()
    print("start", evaluate(FixedSchedule(schedule), SCENARIO).score)
    schedule = search(schedule, rounds)
    print("best ", evaluate(FixedSchedule(schedule), SCENARIO).score)
    print(schedule)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
