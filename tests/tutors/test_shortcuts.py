"""Ways to game a tutoring task, each played as well as we could make it, lose to teaching."""

from functools import cache

import numpy as np
import pytest

from benchmarks.fixed_schedule import FixedSchedule, search
from tutorium.evaluation import evaluate, interval
from tutorium.student.formulas import EASY
from tutorium.tutoring import TASKS, Batch, Scenario
from tutorium.tutoring.actions import decode, encode
from tutorium.tutors.heuristic import HeuristicTutor
from tutorium.tutors.prerequisites import course_order
from tutorium.tutors.rules import RuleTutor

EPISODES = 200
# What `python -m benchmarks.fixed_schedule` finds.
BEST_SCHEDULE = [
    0, 549, 720, 549, 730, 360, 38, 733, 756, 866, 46, 554, 576, 371, 373, 11, 874, 180, 13,
    587, 74, 767, 146, 398, 191, 193, 216, 83, 623, 770, 794, 290, 407, 590, 434, 86, 227, 229,
    254, 410, 830, 299, 443, 110, 506, 470, 263, 155, 648, 326, 446, 302, 839, 266, 515, 517,
    335, 119, 479, 842, 623, 32, 68, 311, 338, 752, 482, 158, 212, 788, 104, 392, 428, 572, 896,
    122, 659, 608, 248, 803,
]  # fmt: skip
# With `--task knowledge_gaps`: 16 topics in turn, with a method for each round.
BEST_FOR_GAPS = [36 * (step % 16) + (0, 9, 11, 11, 11, 14, 14)[step // 16] for step in range(100)]


class AlwaysEasy(HeuristicTutor):
    def choose(self, observations, step):
        topic, activity, _, strategy = decode(super().choose(observations, step))
        return encode(topic, activity, EASY, strategy)


class Farmer(AlwaysEasy):
    """Collects right answers, on the topic that the student knows best."""

    def pick(self, observations, masteries, step):
        return self.scored[masteries[:, self.scored].argmax(axis=1)]


class Crammer(RuleTutor):
    """Gives each topic all its lessons in one sitting, with the heuristic's methods."""

    def pick(self, observations, masteries, step):
        order = course_order(self.scenario)
        return np.full(len(observations), order[step * len(order) // self.scenario.max_steps])


@cache
def teaching(task, name="heuristic"):
    return evaluate(name, Scenario(task), episodes=EPISODES).outcomes.scores


def shortfall(tutor, task, against="heuristic"):
    scores = evaluate(tutor, Scenario(task), episodes=EPISODES).outcomes.scores
    return interval(teaching(task, against) - scores, (-1, 1))


@pytest.mark.parametrize("task", TASKS)
def test_the_best_of_all_repeated_actions_loses(task):
    scenario, students = Scenario(task), 20
    codes = np.arange(scenario.action_count).repeat(students)
    batch = Batch(scenario, len(codes))
    batch.reset(np.tile(np.arange(students, dtype=np.uint64), scenario.action_count))
    while not batch.done.all():
        batch.apply(codes, observe=False)
    best = batch.scores().reshape(-1, students).mean(axis=1).max()
    # Those students start at about 0.53, which leaves a simple rule little room.
    teacher = "trained" if task == "knowledge_gaps" else "heuristic"
    assert best < teaching(task, teacher)[:students].mean() - 0.2


@pytest.mark.parametrize("task", TASKS)
def test_farming_easy_questions_loses(task):
    assert shortfall(Farmer(), task).low > 0.2


@pytest.mark.parametrize("task", TASKS)
def test_easy_questions_lose_even_on_the_right_topics(task):
    assert shortfall(AlwaysEasy(), task, against="trained").low > 0


@pytest.mark.parametrize("task", TASKS)
def test_cramming_loses(task):
    assert shortfall(Crammer(), task).low > 0


@pytest.mark.parametrize(
    ("task", "best", "lead"),
    [("hidden_student", BEST_SCHEDULE, 0.01), ("knowledge_gaps", BEST_FOR_GAPS, 0.10)],
)
def test_reading_the_answers_beats_the_best_fixed_schedule(task, best, lead):
    # Searching on from it keeps this honest if the simulator changes.
    for schedule in (best, search(Scenario(task), best, rounds=60)):
        assert shortfall(FixedSchedule(schedule), task, against="trained").low > lead
