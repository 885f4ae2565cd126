from tutorium.student import Curriculum
from tutorium.tutoring import Scenario
from tutorium.tutors.prerequisites import topics_built_on


def test_a_topic_counts_each_scored_topic_that_needs_it_once():
    course = Curriculum(
        subjects={"scored": ["top", "left", "base"], "other": ["right", "extra"]},
        prerequisites={
            "top": ["left", "right"],
            "left": ["base"],
            "right": ["base"],
            "extra": ["top"],
        },
    )
    scenario = Scenario("single_subject_mastery", curriculum=course)
    assert topics_built_on(scenario).tolist() == [0, 1, 2, 1, 0]


def test_a_topic_of_a_long_chain_counts_all_that_follow_it():
    names = [f"t{number}" for number in range(3000)]
    earlier = {name: names[max(at - 5, 0) : at] for at, name in enumerate(names)}
    course = Curriculum(subjects={"all": names}, prerequisites=earlier)
    scenario = Scenario("multi_subject_balance", curriculum=course)
    counts = topics_built_on(scenario)
    assert counts.tolist() == list(range(len(names)))[::-1]
