import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorium.errors import EpisodeStateError, InputError
from tutorium.student import PRESETS, Curriculum
from tutorium.tutoring import TASKS, Action, Batch, Episode, Scenario
from tutorium.tutors.base import as_vector

curricula = st.lists(st.integers(1, 7), min_size=1, max_size=4).map(
    lambda sizes: Curriculum(
        subjects={f"s{i}": [f"t{j}" for j in range(n)] for i, n in enumerate(sizes)}
    )
)
scenarios = st.builds(
    Scenario,
    st.sampled_from(list(TASKS)),
    students=st.sampled_from(list(PRESETS)),
    curriculum=st.none() | curricula,
    max_steps=st.integers(1, 40),
    reward=st.sampled_from(["composite", "aligned"]),
)


@settings(max_examples=30)
@given(scenarios, st.integers(1, 600), st.integers(1, 3), st.integers(0, 2**32))
def test_an_episode_is_the_same_alone_and_in_any_batch(scenario, size, threads, seed):
    random = np.random.default_rng(seed)
    index = int(random.integers(size))
    batch, episode = Batch(scenario, size, threads=threads), Episode(scenario, seed + index)
    observations = batch.reset(range(seed, seed + size))
    while not episode.done:
        assert np.array_equal(observations[index], as_vector(episode.observation(), scenario))
        codes = random.integers(scenario.action_count, size=size)
        observations, rewards, done = batch.step(codes)
        result = episode.step(Action.from_code(codes[index], scenario.curriculum))
        assert (rewards[index], done[index]) == (result.reward, result.done)
        assert np.abs(rewards).max() <= 1
        assert 0 < batch.masteries.min() <= batch.masteries.max() < 1
    assert batch.scores()[index] == episode.grade()["score"]


def test_a_finished_episode_waits_while_the_others_go_on():
    batch = Batch(Scenario(max_steps=2), 3)
    batch.reset([1, 2, 3])
    batch.step([0, 0, 0])
    batch.reset(only=[False, True, False])
    ended = batch.step([0, 0, 0])
    later = batch.step([40, 40, 40])
    assert (ended.done.tolist(), later.done.tolist()) == ([True, False, True], [True] * 3)
    assert np.array_equal(later.observations[[0, 2]], ended.observations[[0, 2]])
    assert later.rewards[0] == 0 != later.rewards[1]


@pytest.mark.parametrize("codes", [[0, 900], [-1, 0], [0], [0.0, 1.0], [[0, 1]]])
def test_bad_codes_are_refused_before_any_episode_moves(codes):
    batch = Batch(Scenario(), 2)
    batch.reset()
    with pytest.raises(InputError):
        batch.step(codes)
    assert batch.steps.tolist() == [0, 0]


def test_a_step_before_reset_is_refused():
    with pytest.raises(EpisodeStateError, match="reset"):
        Batch(Scenario(), 1).step([0])


def test_codes_count_through_the_parts_in_the_specified_order():
    curriculum = Scenario().curriculum
    for code in range(900):
        action = Action.from_code(code, curriculum)
        subject = list(curriculum.subjects).index(action.subject)
        topic = curriculum.subjects[action.subject].index(action.topic)
        parts = (subject, topic, action.activity_type, action.difficulty, action.strategy)
        assert np.ravel_multi_index(parts, (5, 5, 4, 3, 3)) == code == action.code(curriculum)
