"""The best schedule for a hidden student that ignores the answers, by local search.

python -m benchmarks.fixed_schedule [--task ID] [--rounds N]
"""

import argparse

import numpy as np

from tutorium.evaluation import evaluate, interval
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import METHODS
from tutorium.tutors import BatchTutor, make_tutor

VARIANTS, STUDENTS = 16, 128
FIRST_SEED = 10**9  # far from the seeds that the result is scored on


class FixedSchedule(BatchTutor):
    def __init__(self, codes):
        super().__init__()
        self.codes = codes

    def choose(self, observations, step):
        return np.full(len(observations), self.codes[step])


def scores(scenario, schedules, first_seed):
    """Each schedule's mean score on the same students."""
    batch = Batch(scenario, len(schedules) * STUDENTS, threads=1)
    batch.reset(np.tile(np.arange(STUDENTS, dtype=np.uint64) + first_seed, len(schedules)))
    for codes in np.transpose(schedules):
        batch.apply(codes.repeat(STUDENTS), observe=False)
    return batch.scores().reshape(-1, STUDENTS).mean(axis=1)


def best_of_the_planners_episodes(scenario):
    """A good start: the lessons that the planner gave one student, given to all."""
    batch, tutor = Batch(scenario, VARIANTS), make_tutor("planner")
    observations = batch.reset(range(FIRST_SEED, FIRST_SEED + VARIANTS))
    tutor.begin(scenario, np.arange(VARIANTS, dtype=np.uint64))
    lessons = []
    for step in range(scenario.max_steps):
        lessons.append(tutor.choose(observations, step))
        observations = batch.step(lessons[-1]).observations
    schedules = np.transpose(lessons)
    return schedules[scores(scenario, schedules, FIRST_SEED).argmax()]


def best_in_rounds(scenario):
    """Another start: some topics in turn, again and again, with the best method for each round."""
    steps, topics, found = np.arange(scenario.max_steps), len(scenario.curriculum.topics), []
    for count in range(topics // 3, topics + 1):
        schedule = steps % count * METHODS
        for turn in 2 * list(range(steps[-1] // count + 1)):
            options = [
                np.where(steps // count == turn, steps % count * METHODS + method, schedule)
                for method in range(METHODS)
            ]
            schedule = options[scores(scenario, options, FIRST_SEED).argmax()]
        found.append(schedule)
    return found[scores(scenario, found, FIRST_SEED).argmax()]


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


def search(scenario, schedule, rounds):
    """Every round has new students, so the schedule cannot learn their luck."""
    random = np.random.default_rng(0)
    for turn in range(rounds):
        schedules = [schedule, *(varied(schedule, random) for _ in range(VARIANTS - 1))]
        schedule = schedules[scores(scenario, schedules, FIRST_SEED + turn * STUDENTS).argmax()]
    return [int(code) for code in schedule]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="hidden_student")
    parser.add_argument("--rounds", type=int, default=3000)
    options = parser.parse_args()
    scenario, results = Scenario(options.task), []
    for start in (best_of_the_planners_episodes, best_in_rounds):
        first = start(scenario)
        for schedule in (first, search(scenario, first, options.rounds)):
            results.append((evaluate(FixedSchedule(schedule), scenario), list(map(int, schedule))))
        print(
            f"from {start.__name__}: {results[-2][0].score} to {results[-1][0].score}", flush=True
        )
    best, schedule = max(results, key=lambda result: result[0].score.mean)
    print(schedule)
    for name in ("heuristic", "planner", "trained"):
        ours = evaluate(name, scenario)
        lead = interval(ours.outcomes.scores - best.outcomes.scores, (-1, 1))
        print(f"{name}: {ours.score}, ahead by {lead}", flush=True)


if __name__ == "__main__":
    main()
