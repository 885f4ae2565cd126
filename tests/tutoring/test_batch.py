import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorium.errors import EpisodeStateError, InputError
from tutorium.student import PRESETS, Curriculum
from tutorium.tutoring import TASKS, Action, Batch, Episode, Scenario
from tutorium.tutoring.vectors import LARGEST_CACHED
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


@settings(max_examples=20)
@given(scenarios, st.integers(16, 50), st.integers(0, 2**32))
def test_neighbours_that_restart_or_wait_change_nothing(scenario, size, seed):
    random = np.random.default_rng(seed)
    batch, alone = Batch(scenario, size), [Batch(scenario, 1) for _ in range(size)]
    batch.reset(range(size))
    for index, each in enumerate(alone):
        each.reset([index])
    for step in range(scenario.max_steps + 4):
        if step < 3:
            chosen = random.random(size) < 0.2
            batch.reset(only=chosen)
            for index in np.flatnonzero(chosen):
                alone[index].reset()
        codes, autoreset = random.integers(scenario.action_count, size=size), random.random() < 0.7
        results = [each.step(codes[[i]], autoreset=autoreset) for i, each in enumerate(alone)]
        for part, together in enumerate(batch.step(codes, autoreset=autoreset)):
            assert np.array_equal(together, [result[part][0] for result in results])
    assert batch.scores().tolist() == [each.scores().item() for each in alone]


@pytest.mark.parametrize("task", ["long_term_retention", "hidden_student"])
@pytest.mark.parametrize("size", [LARGEST_CACHED + 5, 2 * LARGEST_CACHED])
def test_a_batch_that_is_written_past_the_cache_ends_as_a_small_one_does(task, size):
    large, small = Batch(Scenario(task), size, threads=3), Batch(Scenario(task), 40)
    assert np.array_equal(large.reset(range(size))[-40:], small.reset(range(size - 40, size)))
    for codes in np.random.default_rng(0).integers(900, size=(3, size)):
        for many, few in zip(large.step(codes), small.step(codes[-40:]), strict=True):
            assert np.array_equal(many[-40:], few)


def test_a_copy_of_a_batch_goes_on_by_itself():
    batch = Batch(Scenario(), 50, threads=2)
    batch.reset(range(50))
    twin, codes = copy.deepcopy(batch), np.arange(50)
    assert np.array_equal(batch.step(codes).observations, twin.step(codes).observations)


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
