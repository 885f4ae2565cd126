from itertools import groupby

import pytest

from tutorium.student import Curriculum
from tutorium.tutoring import Episode, Scenario
from tutorium.tutors import make_tutor

COURSE = Curriculum(
    subjects={"spanish": ["subjunctive", "past", "present", "food"]},
    prerequisites={"subjunctive": ["past"], "past": ["present"]},
)


def lessons(name, task="multi_subject_balance", seed=0, steps=30):
    """Each lesson's topic, with the observations before and after it."""
    episode = Episode(Scenario(task, curriculum=COURSE, max_steps=steps), seed)
    tutor = make_tutor(name)
    tutor.reset(task, COURSE, 0)
    while not episode.done:
        before = episode.observation()
        action = tutor.act(before)
        yield action["topic"], before, episode.step(action).observation


@pytest.mark.parametrize("seed", range(5))
def test_the_heuristic_waits_for_prerequisites(seed):
    taught = [
        (topic, before["masteries"]["spanish"])
        for topic, before, _ in lessons("heuristic", seed=seed)
    ]
    assert {topic for topic, _ in taught} == set(COURSE.subjects["spanish"])
    for topic, masteries in taught:
        assert all(masteries[earlier] >= 0.5 for earlier in COURSE.prerequisites.get(topic, ()))


def test_mastery_learning_moves_on_only_from_a_mastered_topic():
    spells = [list(spell) for _, spell in groupby(lessons("mastery"), lambda lesson: lesson[0])][:4]
    assert [spell[0][0] for spell in spells] == ["present", "food", "past", "subjunctive"]
    for spell in spells[:3]:
        *earlier, last = (after["masteries"]["spanish"][topic] for topic, _, after in spell)
        assert max(earlier) < 0.8 <= last


@pytest.mark.parametrize("task", ["multi_subject_balance", "hidden_student"])
@pytest.mark.parametrize("seed", range(3))
def test_leitner_follows_its_boxes(task, seed):
    due = {"present": 0.0, "food": 1.0, "past": 2.0, "subjunctive": 3.0}
    boxes = dict.fromkeys(due, 0)
    for topic, _, after in lessons("leitner", task, seed):
        assert topic == min(due, key=due.get)
        boxes[topic] = min(boxes[topic] + 1, 4) if after["last_correct"] else 0
        due[topic] = after["step"] + (2, 4, 8, 16, 32)[boxes[topic]]
