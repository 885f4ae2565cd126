import pytest

from tutorium.evaluation import evaluate
from tutorium.fitting.budget import budget_scale
from tutorium.student import Curriculum, Population, TopicParameters
from tutorium.tutoring import Scenario

TOPICS = [f"t{number}" for number in range(40)]


def students(**traits):
    curriculum = Curriculum(subjects={"course": TOPICS})
    own = dict.fromkeys(TOPICS, TopicParameters())
    return Population(curriculum=curriculum, topics=own, **{"memory": None} | traits)


def test_slower_students_get_more_steps_up_to_a_limit():
    scales = [budget_scale(students(learning_rate=rate)) for rate in (1, 0.25, 0)]
    assert scales == pytest.approx([1, 4, 10], rel=0.15)


def test_teaching_pays_for_slow_students_who_forget():
    slow = students(initial_ability=0.5, learning_rate=0.1, memory=150, untaught_forgetting=0.02)
    slow = slow.model_copy(update={"budget_scale": budget_scale(slow)})
    scenario = Scenario("hidden_student", students=slow)
    assert scenario.max_steps == 240
    report = evaluate("round-robin", scenario, episodes=10).to_dict()
    assert report["score"]["mean"] > report["untaught_score"] + 0.01
