"""The native batch as a Stable-Baselines3 `VecEnv`."""

# ruff: noqa: E402 (the extra is checked before it is imported)

from tutorium.support.checks import require_extra

require_extra("train", "stable_baselines3")

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from tutorium.errors import InputError
from tutorium.integrations.gymnasium import AdaptiveTutorVectorEnv
from tutorium.tutoring.vectors import Vectors

__all__ = ["AdaptiveTutorVecEnv"]

Indices = int | Iterable[int] | None


class AdaptiveTutorVecEnv(VecEnv):
    """Takes the arguments of `gymnasium.make_vec`, and gives what `DummyVecEnv` would."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        self.env = AdaptiveTutorVectorEnv(
            num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Vectors:
        observations, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(
        self,
    ) -> tuple[Vectors, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, done, _, info = self.env.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        for index in np.flatnonzero(done):
            infos[index]["terminal_observation"] = info["final_obs"][index]
            infos[index]["score"] = float(info["final_info"]["score"][index])
        return observations, rewards.astype(np.float32), done, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> list[Any]:
        return list(self.env.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._require_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        self._require_all(indices)
        return [getattr(self.env, method_name)(*args, **kwargs)] * int(self.num_envs)

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: Indices) -> None:
        if len(list(self._get_indices(indices))) != self.num_envs:
            raise InputError("the episodes share one batch, so this must apply to all of them")
