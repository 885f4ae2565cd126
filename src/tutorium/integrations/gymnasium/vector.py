"""The native batch, which `gymnasium.make_vec` gives."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tutorium.core.seeds import MAX_SEED
from tutorium.errors import EpisodeStateError
from tutorium.integrations.gymnasium.drawing import Frame, checked_mode, draw
from tutorium.integrations.gymnasium.single import AdaptiveTutorEnv
from tutorium.integrations.gymnasium.spaces import ActionCoder, observation_space
from tutorium.support.checks import whole_number
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.vectors import Vectors

Flags = NDArray[np.bool_]


class AdaptiveTutorVectorEnv(VectorEnv[Vectors, Any, NDArray[Any]]):
    """`AdaptiveTutorEnv` many times over, with the results that `SyncVectorEnv` would give.

    It also takes `autoreset_mode`, and `threads`, which by default follows the batch's size.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        flat_actions: bool = False,
        render_mode: str | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        reward: str = "aligned",
        **scenario: Any,
    ) -> None:
        self.scenario = Scenario(reward=reward, **scenario)
        self.render_mode = checked_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = AdaptiveTutorEnv.metadata | {"autoreset_mode": self.autoreset_mode}
        self._coder = ActionCoder(self.scenario, flat_actions)
        self._batch = Batch(self.scenario, num_envs, threads=threads)
        self.num_envs = self._batch.size
        self.single_action_space = self._coder.space
        self.single_observation_space = observation_space(self.scenario)

    # Made on first use: their bounds take half as much memory as the students themselves.
    @cached_property
    def action_space(self) -> Space[Any]:  # type: ignore[override]
        return batch_space(self.single_action_space, self.num_envs)

    @cached_property
    def observation_space(self) -> Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Vectors, dict[str, Any]]:
        seeds: Any = seed
        if isinstance(seed, Integral):
            first = whole_number("seed", seed, 0, MAX_SEED - self.num_envs)
            seeds = np.arange(first, first + self.num_envs, dtype=np.uint64)
            super().reset(seed=first)
        return self._batch.reset(seeds, only=(options or {}).get("reset_mask")), {}

    def step(
        self, actions: Any
    ) -> tuple[Vectors, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        mode, batch = self.autoreset_mode, self._batch
        if mode is AutoresetMode.DISABLED and batch.done.any():
            raise EpisodeStateError("an episode is over; reset it with options={'reset_mask': ...}")
        codes = self._coder.many(actions, self.num_envs)
        observations, rewards, done = batch.apply(codes, autoreset=True)
        info: dict[str, Any] = {}
        if done.any():
            info = {"score": np.where(done, batch.final_scores(), 0.0), "_score": done.copy()}
            if mode is AutoresetMode.SAME_STEP:
                info = _final_info(observations, done, info)
                observations = batch.reset(only=done)
        return observations, rewards, done, np.zeros(self.num_envs, np.bool_), info

    def render(self) -> tuple[Frame, ...] | None:
        if self.render_mode is None:
            return None
        observations = self._batch.reset(only=np.zeros(self.num_envs, np.bool_))
        return tuple(draw(self.render_mode, self.scenario, row) for row in observations)


def _final_info(observations: Vectors, done: Flags, info: dict[str, Any]) -> dict[str, Any]:
    last = np.full(len(done), None, object)
    for index in np.flatnonzero(done):
        last[index] = observations[index].copy()
    return {
        "final_obs": last,
        "_final_obs": done.copy(),
        "final_info": info,
        "_final_info": done.copy(),
    }
