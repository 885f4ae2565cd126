"""`TutoringEnv` as TRL calls it. tests/isolated/torch has the real trainer."""

import pytest

from tutorium.errors import InputError
from tutorium.integrations.trl import TutoringEnv, rows, tutoring_dataset
from tutorium.tutoring import TASKS, Episode
from tutorium.tutors import make_tutor

LESSON = ("mathematics", "algebra", 1, 0, 0)


@pytest.fixture(autouse=True)
def plain_rows(monkeypatch):
    monkeypatch.setattr(rows, "as_dataset", list)


def started(task="single_subject_mastery", **options):
    env = TutoringEnv()
    env.reset(**tutoring_dataset(task, 1, seed=0, **options)[0])
    return env


@pytest.mark.parametrize("task", TASKS)
def test_a_sensible_tutor_never_gains_by_stopping_early(task):
    episode, tutor, actions = Episode(task, 0), make_tutor("heuristic"), []
    tutor.reset(episode.scenario.task, episode.scenario.curriculum, 0)
    while not episode.done:
        actions.append(tutor.act(episode.observation()))
        episode.step(actions[-1])

    rewards = []
    for steps in (0, len(actions) // 2, len(actions)):
        env = started(task)
        for action in actions[:steps]:
            env.teach(**dict(action))
        rewards.append(env.get_reward())
        assert env.get_reward() == rewards[-1]
    assert rewards[0] < rewards[2] > rewards[1]
    assert rewards[2] == episode.grade()["score"]


def test_quitting_at_once_does_not_earn_the_retention_of_a_fresh_student():
    fresh = Episode("long_term_retention", 0).grade()["score"]
    assert started("long_term_retention").get_reward() < fresh - 0.1


@pytest.mark.parametrize(
    "call", [("art", *LESSON[1:]), (*LESSON[:2], 9, 0, 0), (*LESSON[:4], None), ([], *LESSON[1:])]
)
def test_an_invalid_call_earns_nothing(call):
    env = started()
    with pytest.raises(InputError):
        env.teach(*call)
    assert env.get_reward() == started().get_reward()


def test_a_call_after_the_end_earns_nothing():
    env = started(max_steps=1)
    assert env.teach(*LESSON) == "The episode is over."
    reward = env.get_reward()
    with pytest.raises(InputError, match="over"):
        env.teach(*LESSON)
    assert env.get_reward() == reward


def test_a_reused_instance_starts_afresh_from_the_rows_seed():
    first, second = tutoring_dataset(episodes=2, seed=5)
    env = TutoringEnv()
    played = [(env.reset(**row), env.teach(*LESSON)) for row in (first, second, first)]
    assert played[0] == played[2] != played[1]


def test_a_step_shows_only_its_subject_and_hides_a_hidden_student():
    shown = started("hidden_student").teach(*LESSON)
    assert "geometry 0/0" in shown
    assert not any(word in shown.lower() for word in ("physics", "mastery", "engagement"))


def test_a_row_without_a_seed_is_refused_since_its_group_would_not_compare():
    with pytest.raises(InputError, match="needs a seed"):
        TutoringEnv().reset(prompt=[])


@pytest.mark.parametrize(
    "options", [{"task": "explain"}, {"episodes": 0}, {"seed": -1}, {"curriculum": "missing.yaml"}]
)
def test_bad_options_are_refused_before_training(options):
    with pytest.raises(InputError):
        tutoring_dataset(**options)
