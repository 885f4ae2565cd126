import numpy as np
import pytest

from tutorium.evaluation import evaluate
from tutorium.student import Curriculum, Population
from tutorium.tutoring import TASKS, Batch, Scenario
from tutorium.tutoring.state import SCORE
from tutorium.tutors import make_tutor
from tutorium.tutors.belief import Belief
from tutorium.tutors.planning.imagined_students import imagine, new_imagined_students
from tutorium.tutors.planning.methods import new_notes
from tutorium.tutors.planning.rollouts import play_out
from tutorium.tutors.planning.search import Plans, Search


def lessons(scenario, observations, seeds):
    """What the planner does when it is shown these observations, and no episode."""
    tutor = make_tutor("planner")
    tutor.begin(scenario, np.array(seeds, np.uint64))
    return [tutor.choose(shown, step) for step, shown in enumerate(observations)]


@pytest.mark.parametrize("task", ["multi_subject_balance", "hidden_student"])
def test_its_lessons_follow_from_its_own_rows_observations_alone(task):
    scenario, size = Scenario(task, max_steps=6), 40  # more rows than are searched at once
    batch, tutor = Batch(scenario, size), make_tutor("planner")
    seen, taught = [batch.reset(range(size))], []
    tutor.begin(scenario, np.arange(size, dtype=np.uint64))
    for step in range(scenario.max_steps):
        taught.append(tutor.choose(seen[-1], step))
        seen.append(batch.step(taught[-1]).observations)
    rows = [37, 2]
    replayed = lessons(scenario, [shown[rows] for shown in seen[:-1]], rows)
    assert np.array_equal(replayed, np.array(taught)[:, rows])


@pytest.mark.parametrize("task", list(TASKS)[:3])
def test_without_luck_an_imagined_episode_scores_as_the_real_one(task):
    students = Population(miss_learning=1.0, boredom=0.0, initial_engagement=1.0)
    scenario = Scenario(task, students=students)
    plan = np.random.default_rng(0).integers(25, size=(scenario.max_steps, 1), dtype=np.int32)
    batch, belief = Batch(scenario, 1), Belief(scenario, 1)
    imagined, notes = new_imagined_students(scenario), new_notes(1)
    picture = belief.update(batch.reset([3]), 0, None)
    plans, search = Plans.blank(np.zeros(1, np.uint64), 1), Search(scenario)
    imagine(imagined, picture, 0, np.arange(1), 1)
    play_out(imagined, notes, plan, plans.care)
    foreseen = imagined.state.summary[SCORE, 0]

    for step, topic in enumerate(plan):
        plans.topics[0, 0] = topic.item()
        codes = search.first_lessons(plans, picture, step)
        picture = belief.update(batch.step(codes).observations, step + 1, codes)
    assert foreseen == pytest.approx(batch.scores().item(), abs=1e-5)


def test_it_teaches_an_unscored_prerequisite_where_that_pays():
    curriculum = Curriculum(
        subjects={"physics": ["a", "b", "c"], "mathematics": ["algebra"]},
        prerequisites={topic: ["algebra"] for topic in "abc"},
    )
    scenario = Scenario(curriculum=curriculum)
    planner, heuristic = (
        evaluate(name, scenario, episodes=16).score for name in ("planner", "heuristic")
    )
    assert planner.low > heuristic.high + 0.1


def test_it_keeps_up_with_the_heuristic_on_a_large_course():
    curriculum = Curriculum(subjects={"course": [f"skill {number}" for number in range(260)]})
    students = Population(curriculum=curriculum, memory=None, ability_spread=0.7)
    scenario = Scenario("hidden_student", students=students)
    planner, heuristic = (
        evaluate(name, scenario, episodes=4).score.mean for name in ("planner", "heuristic")
    )
    assert planner > heuristic - 0.01
