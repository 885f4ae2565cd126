"""The batch of episodes that PPO practises on."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from tutorium.student.state import FORGETTING_RATE, LEARNED, LEARNING_RATE
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import METHODS, Codes
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.belief import Belief
from tutorium.tutors.features import FEATURES, Features

# After each topic's features come four true values, for the critic alone.
TRUTHS = 4


class TrainingEpisodes(VecEnv):
    """Episodes that start together. One that ends early waits for the rest, and earns nothing.

    An observation is [topic, feature], and an action is a topic and a method.
    A hidden student pays each step's change in the test score, which sums to the usual reward.
    """

    def __init__(self, scenario: Scenario, size: int, seed: int) -> None:
        self._scenario, self._batch = scenario, Batch(scenario, size, threads=1)
        self._features = Features(scenario)
        students = scenario.students
        self._usual_rates = (students.learning_rate or 1.0, students.forgetting_rate or 1.0)
        self._random = np.random.default_rng(seed)
        topics = len(scenario.curriculum.topics)
        observations = spaces.Box(-np.inf, np.inf, (topics, FEATURES + TRUTHS), np.float32)
        super().__init__(size, observations, spaces.MultiDiscrete([topics, METHODS]))
        self.latest_score: float | None = None

    def reset(self) -> Vectors:
        # Seeds from 2**63 up, which no evaluation reaches unless it asks for them.
        seeds = self._random.integers(2**63, 2**64, self.num_envs, np.uint64)
        vectors = self._batch.reset(seeds)
        self._belief, self._step = Belief(self._scenario, self.num_envs), 0
        self._scores = self._batch.scores()
        return self._observe(vectors, None)

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._codes = actions[:, 0] * METHODS + actions[:, 1]

    def step_wait(self) -> tuple[Vectors, Vectors, NDArray[np.bool_], list[dict[str, Any]]]:
        vectors, rewards, done = self._batch.step(self._codes)
        self._step += 1
        if self._scenario.task.hidden:
            before, self._scores = self._scores, self._batch.scores()
            rewards = self._scores - before
        over = bool(done.all())
        if over:
            self.latest_score = float(self._batch.scores().mean())
        observations = self.reset() if over else self._observe(vectors, self._codes)
        infos: list[dict[str, Any]] = [{} for _ in done]
        return observations, rewards.astype(np.float32), np.full(len(done), over), infos

    def _observe(self, vectors: Vectors, taught: Codes | None) -> Vectors:
        picture = self._belief.update(vectors, self._step, taught)
        size, students = self.num_envs, self._batch.state.students
        out = np.empty((size, *self.observation_space.shape), np.float32)
        out[..., :FEATURES] = self._features(picture, self._step)
        out[..., FEATURES] = 4 * self._batch.masteries - 2
        out[..., FEATURES + 1] = 4 * students.memory[LEARNED, :, :size].T - 2
        rates = students.vitals[[LEARNING_RATE, FORGETTING_RATE], :size].T
        out[..., FEATURES + 2 :] = 2 * (rates / self._usual_rates - 1)[:, None]
        return out

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name, None) for _ in self._get_indices(indices)]

    def _unused(self, *arguments: Any, **options: Any) -> Any:
        """`VecEnv` demands these, and PPO never calls them."""
        raise NotImplementedError

    close = set_attr = env_method = env_is_wrapped = _unused
