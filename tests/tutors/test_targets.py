from functools import cache

import pytest

from tutorium.evaluation import evaluate, interval
from tutorium.tutoring import TASKS, Scenario


@cache
def played(name, task):
    return evaluate(name, Scenario(task), episodes=96 if TASKS[task].hidden else 32)


@pytest.mark.parametrize("name", ["planner", "trained"])
class TestAgainstTheHeuristic:
    @pytest.mark.parametrize("task", TASKS)
    def test_it_is_nowhere_far_behind(self, name, task):
        assert played(name, task).score.mean > played("heuristic", task).score.mean - 0.01

    def test_it_leads_on_balance_with_intervals_apart(self, name):
        task = "multi_subject_balance"
        assert played(name, task).score.low > played("heuristic", task).score.high

    def test_it_leads_on_hidden_students_one_by_one(self, name):
        """They differ so much that unpaired intervals need the benchmark's thousand episodes."""
        ours, theirs = (played(n, "hidden_student").outcomes.scores for n in (name, "heuristic"))
        assert interval(ours - theirs, (-1, 1)).low > 0.005
