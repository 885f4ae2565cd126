import subprocess
import sys
from itertools import pairwise

import pytest

from tests.learners.classes import SKILLS, STUDENTS
from tutorium.errors import InputError
from tutorium.learners import Recommender
from tutorium.student import Curriculum
from tutorium.tutors.registry import POLICIES


def weak_in(recommender, weak):
    """Three answers a skill, right but for the weak one."""
    learner = recommender.learner("Ada")
    for turn in range(3):
        for skill in SKILLS:
            learner.record(f"drill {turn}", skill != weak, skill=skill)
    return learner


@pytest.mark.parametrize("weak", SKILLS)
@pytest.mark.parametrize("policy", [None, "heuristic", "planner", "leitner"])
def test_the_weak_skill_comes_next_with_an_item_within_reach(policy, weak):
    recommender = Recommender(STUDENTS, policy=policy)
    learner = weak_in(recommender, weak)
    choice = recommender.next(learner)
    assert choice.skill == weak
    assert choice.item in (f"{weak} 0", f"{weak} 1")
    assert choice.probability_correct == learner.probability_correct(choice.item)
    assert f"skill {weak}" in choice.reason
    assert "0 right of 3" in choice.reason
    assert recommender.next(learner) == choice


@pytest.mark.parametrize("policy", [name for name in POLICIES if name != "llm"])
def test_every_tutor_can_follow_a_new_learner_within_a_pool(policy):
    pool = {"warm-up": "algebra", "proof": "geometry", "drill": "algebra"}
    recommender = Recommender("mixed", policy=policy, pool=pool, repeat_after=1)
    learner, given = recommender.learner(), []
    for turn in range(4):
        choice = recommender.next(learner)
        given.append(choice.item)
        assert choice.skill == pool[choice.item]
        learner.record(choice.item, turn % 2, skill=choice.skill)
    assert all(one != other for one, other in pairwise(given))


def test_a_users_tutor_sees_what_really_happened():
    seen = []

    class Mine:
        def reset(self, task, curriculum, seed):
            seen.clear()

        def act(self, observation):
            seen.append(observation)
            method = {"activity_type": 1, "difficulty": 2, "strategy": 1}
            return {"subject": "course", "topic": "angles"} | method

    recommender = Recommender(STUDENTS, policy=Mine)
    learner = recommender.learner()
    learner.record("ratios 0", False, time="2025-03-03")
    learner.record("fractions 1", True, time="2025-03-04")
    choice = recommender.next(learner, now="2025-03-14")
    assert (choice.item, [each["last_correct"] for each in seen]) == (
        "angles 2",
        [None, False, True],
    )
    assert seen[1]["last_action"]["topic"] == "ratios"
    assert seen[2]["last_answer"]["course"] == {"fractions": 1, "ratios": -1, "angles": 0}
    assert seen[2]["time_since_last_visit"]["course"]["fractions"] == 9
    assert seen[2]["masteries"]["course"]["angles"] == choice.masteries["angles"].estimate
    outside = recommender.next(learner, pool=["ratios 1"])
    assert outside.item == "ratios 1"
    assert "Mine chose a skill with no item allowed" in outside.reason


def given_to(recommender, turns):
    learner = recommender.learner()
    for _ in range(turns):
        yield (choice := recommender.next(learner))
        if choice.item:
            learner.record(choice.item, False)


def test_an_item_waits_for_five_others_unless_there_is_no_other():
    items = [choice.item for choice in given_to(Recommender(STUDENTS), 20)]
    assert all(len(set(items[turn : turn + 6])) == 6 for turn in range(15))
    choices = list(given_to(Recommender(STUDENTS, pool=["ratios 0", "angles 2"]), 4))
    assert [choice.item for choice in choices] == ["ratios 0", "angles 2"] * 2
    assert "no other is allowed" in choices[2].reason


def test_without_repeats_the_items_run_out():
    *choices, last = given_to(Recommender(STUDENTS, repeat_after=None), 10)
    assert len({choice.item for choice in choices}) == 9
    assert (last.item, last.skill, last.probability_correct) == (None, None, None)


def test_a_faded_skill_comes_back_and_the_reason_says_so():
    recommender = Recommender(STUDENTS, pool=["ratios 1", "angles 1"])
    learner = recommender.learner()
    for day, skill in (("01-01", "ratios"), ("04-01", "angles")):
        for turn in range(5):
            learner.record(f"drill {turn}", True, skill=skill, time=f"2025-{day}")
    choice = recommender.next(learner, now="2025-04-02")
    assert choice.skill == "ratios"
    assert "in 90.0 days without practice" in choice.reason


def test_a_skill_waits_for_its_prerequisite():
    course = Curriculum(subjects={"course": SKILLS}, prerequisites={"fractions": ["angles"]})
    students = STUDENTS.model_copy(update={"initial_ability": -1.0})
    assert Recommender(students).next(Recommender(students).learner()).skill == "fractions"
    recommender = Recommender(students.model_copy(update={"curriculum": course}))
    assert recommender.next(recommender.learner()).skill != "fractions"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pool": ["ratios 0", "ratois 1"]}, "give their skills: ratois 1"),
        ({"pool": []}, "no items"),
        ({"pool": "ratios 0"}, "must be a list"),
        ({"repeat_after": -1}, "repeat_after must be"),
        ({"policy": "oracle"}, "unknown policy"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Recommender(STUDENTS, **options)


def test_following_a_learner_needs_no_extra():
    code = "import sys, tutorium.learners; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
