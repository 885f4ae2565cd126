from statistics import fmean

import pytest

from tests.tutoring import reference
from tests.tutoring.reference import ACTION
from tutorium.errors import EpisodeStateError
from tutorium.student import Population
from tutorium.tutoring import Episode, Scenario


def everything_shown(students, seed):
    episode = Episode(Scenario("hidden_student", students=students, max_steps=6), seed)
    shown = [episode.state()]
    for _ in range(5):
        shown += [episode.step(ACTION), episode.state()]
    return shown


def test_students_who_answer_alike_cannot_be_told_apart():
    quick = Population(initial_ability=6, memory=None, initial_engagement=1)
    tired = Population(initial_ability=4, memory=900, initial_engagement=0.1, tiring=5)
    assert everything_shown(quick, 1) == everything_shown(tired, 2)


def test_there_is_no_grade_before_the_end():
    with pytest.raises(EpisodeStateError, match="after its last step"):
        Episode("hidden_student", 1).grade()


@pytest.mark.parametrize("reward", ["composite", "aligned"])
def test_the_last_step_pays_the_gain_on_the_delayed_test(reward):
    students = Population(initial_ability=0, topic_spread=0)
    scenario = Scenario("hidden_student", students=students, max_steps=8, reward=reward)
    episode = Episode(scenario, 1)
    results = [episode.skip() for _ in range(8)]
    first, last = (reference.two_pl(reference.decayed(0.5, steps), 1) for steps in (2, 10))
    assert [result.reward for result in results] == pytest.approx([0] * 7 + [last - first])
    assert results[-1].observation["score"] == episode.grade()["score"] == pytest.approx(last)


def test_the_observation_counts_what_was_taught_and_answered():
    episode = Episode("hidden_student", 4)
    answers = [episode.step(ACTION | {"difficulty": 1}).info["correct"] for _ in range(12)]
    seen = episode.observation()
    algebra = [
        seen[name]["mathematics"]["algebra"]
        for name in ("attempts", "correct_answers", "last_answer", "last_difficulty")
    ]
    assert 0 < fmean(answers) < 1
    assert algebra == [12, sum(answers), 1 if answers[-1] else -1, 1]
