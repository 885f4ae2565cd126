import multiprocessing
import pickle
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from tests.tutoring.reference import ACTION
from tutorium.errors import EpisodeStateError, InputError
from tutorium.student import Curriculum, Population
from tutorium.tutoring import TASKS, Episode

ID = "tutorium:AdaptiveTutor-v0"
UNEVEN = Curriculum(subjects={"a": ["x", "y", "z"], "b": ["w"]})
# These reach mastery at different steps, so their episodes do not end together.
NEARLY_THERE = Population(initial_ability=2.0, ability_spread=0.5, memory=None)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("options", [{}, {"flat_actions": True, "curriculum": UNEVEN}])
def test_check_env_passes(task, options):
    check_env(gymnasium.make(ID, task=task, render_mode="rgb_array", **options).unwrapped)


def test_by_default_the_return_is_the_gain_in_score():
    env, envs = gymnasium.make(ID), gymnasium.make_vec(ID, 1)
    env.reset(seed=42)
    envs.reset(seed=42)
    steps = [env.step([0, 0, 1, 0, 0]) for _ in range(20)]
    rewards = [step[1] for step in steps]
    assert rewards == [envs.step(np.array([[0, 0, 1, 0, 0]]))[1][0] for _ in range(20)]
    assert sum(rewards) == pytest.approx(steps[-1][4]["score"] - Episode(seed=42).score)


def test_the_spaces_and_the_vector_are_the_specified_ones():
    env, episode = gymnasium.make(ID, reward="composite"), Episode(seed=42)
    assert env.action_space == gymnasium.spaces.MultiDiscrete([5, 5, 4, 3, 3])
    assert gymnasium.make(ID, flat_actions=True).action_space == gymnasium.spaces.Discrete(900)
    env.reset(seed=42)
    vector, reward, *_ = env.step([0, 0, 1, 0, 0])
    seen, expected_reward, *_ = episode.step(ACTION)
    expected = [
        *(value for topics in seen["masteries"].values() for value in topics.values()),
        *seen["subject_masteries"].values(),
        *[0] + [1] * 24,
        *(seen["engagement"], seen["fatigue"], 1 / 20),
    ]
    assert np.array_equal(vector, np.float32(expected))
    assert reward == expected_reward


@pytest.mark.parametrize("task", TASKS)
def test_the_last_step_terminates_inside_the_space_with_a_score(task):
    env = gymnasium.make(ID, task=task, max_steps=9)
    env.reset(seed=0)
    steps = [env.step([0, 0, 1, 0, 0]) for _ in range(9)]
    observation, _, terminated, truncated, info = steps[-1]
    assert observation in env.observation_space
    assert (terminated, truncated) == (True, False)
    assert 0 < info["score"] < 1
    assert not np.shares_memory(observation, steps[-2][0])
    assert steps[0][4] is not steps[1][4]
    with pytest.raises(EpisodeStateError):
        env.step([0, 0, 1, 0, 0])


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {"students": NEARLY_THERE, "max_steps": 12},
        {"students": NEARLY_THERE, "curriculum": UNEVEN, "reward": "aligned"},
        {"task": "hidden_student", "max_steps": 7, "flat_actions": True},
    ],
)
def test_the_native_batch_equals_sync_vector_env(mode, options):
    native = gymnasium.make_vec(ID, 9, autoreset_mode=mode, threads=2, **options)
    sync = gymnasium.make_vec(ID, 9, "sync", {"autoreset_mode": mode}, **options)
    assert type(native).__name__ == "AdaptiveTutorVectorEnv"
    assert (native.action_space, native.observation_space) == (
        sync.action_space,
        sync.observation_space,
    )
    assert data_equivalence(native.reset(seed=5), sync.reset(seed=5), exact=True)
    native.action_space.seed(0)
    for _ in range(40):
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), sync.step(actions)
        assert data_equivalence(ours, theirs, exact=True)
        if mode is AutoresetMode.DISABLED and ours[2].any():
            resets = [env.reset(options={"reset_mask": ours[2]}) for env in (native, sync)]
            assert data_equivalence(*resets, exact=True)
    assert data_equivalence(native.reset(), sync.reset(), exact=True)


def test_unseeded_resets_after_a_seeded_one_repeat():
    def run():
        env = gymnasium.make(ID)
        return [env.reset(seed=seed)[0].tolist() for seed in (3, None, None)]

    first = run()
    assert first == run()
    assert first[0] != first[1] != first[2]
    assert gymnasium.make(ID).reset()[0].tolist() != gymnasium.make(ID).reset()[0].tolist()


@pytest.mark.parametrize("make", [gymnasium.make, lambda name: gymnasium.make_vec(name, 3)])
def test_a_pickle_from_mid_episode_continues(make):
    env = make(ID)
    env.reset(seed=1)
    action = env.action_space.sample()
    env.step(action)
    copy = pickle.loads(pickle.dumps(env))
    for _ in range(19):
        assert data_equivalence(env.step(action), copy.step(action), exact=True)
    assert data_equivalence(env.reset(), copy.reset(), exact=True)


def test_the_id_is_known_in_a_spawned_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        env = pool.apply(gymnasium.make, (ID,))
    assert np.array_equal(env.reset(seed=1)[0], gymnasium.make(ID).reset(seed=1)[0])


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64])
def test_an_action_means_the_same_in_any_integer_type(dtype):
    env, action = gymnasium.make(ID).unwrapped, np.array([4, 4, 3, 2, 2], dtype)
    results = []
    for form in (action.tolist(), action, tuple(action)):
        env.reset(seed=1)
        results.append(env.step(form))
    assert all(data_equivalence(results[0], other, exact=True) for other in results[1:])


@pytest.mark.parametrize(
    "action",
    [[5, 0, 0, 0, 0], [0, -1, 0, 0, 0], [0, 0, 4, 0, 0], [0, 0, 0, 0.5, 0], [0, 0, 0, 0, -1], [0]],
)
def test_an_action_outside_the_space_changes_nothing(action):
    for env, wrap in (
        (gymnasium.make(ID).unwrapped, list),
        (gymnasium.make_vec(ID, 1), lambda a: [a]),
    ):
        env.reset(seed=1)
        with pytest.raises(InputError):
            env.step(wrap(action))
        after = env.step(wrap([0, 0, 1, 0, 0]))
        env.reset(seed=1)
        assert data_equivalence(after, env.step(wrap([0, 0, 1, 0, 0])), exact=True)


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_the_picture_follows_the_student_but_shows_nothing_hidden(mode):
    def first_frame(task, seed):
        env, batch = (
            make(ID, task=task, render_mode=mode) for make in (gymnasium.make, gymnasium.make_vec)
        )
        env.reset(seed=seed)
        batch.reset(seed=seed)
        assert np.array_equal(env.render(), batch.render()[0])
        return env.render()

    assert not np.array_equal(*(first_frame("multi_subject_balance", seed) for seed in (1, 2)))
    assert np.array_equal(*(first_frame("hidden_student", seed) for seed in (1, 2)))


def test_the_examples_rule_beats_random_teaching(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "gymnasium_batch.py"))
    assert float(capsys.readouterr().out.split()[-1]) > 0.6
