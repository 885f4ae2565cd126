"""One episode at a time."""

from typing import Any

import gymnasium

from tutorium.errors import EpisodeStateError
from tutorium.integrations.gymnasium.drawing import RENDER_MODES, Frame, checked_mode, draw
from tutorium.integrations.gymnasium.spaces import ActionCoder, observation_space
from tutorium.tutoring import Scenario
from tutorium.tutoring.batch import LoneBatch
from tutorium.tutoring.vectors import Vectors


class AdaptiveTutorEnv(gymnasium.Env[Vectors, Any]):
    """A tutor teaches a simulated student. Sizes are those of the bundled curriculum.

    Actions: `MultiDiscrete([5, 5, 4, 3, 3])`: subject, topic, activity, difficulty, strategy.
    With `flat_actions`, the same 900 as one `Discrete`. Any other raises `InputError`.
    Observations: 58 float32: 25 masteries, 5 subject means, 25 times since a visit, engagement,
    fatigue, and the share of the budget used. `scenario.layout` gives the places, also for
    `hidden_student`, which shows only what was taught and answered.
    Reward: "aligned", the change in the task's score, unless `reward="composite"`.
    Start: a student drawn by the seed, the same one that `Episode` and the server draw.
    End: `terminated` at the end of the budget, which is observed, or at mastery. The last `info`
    has `score`. A further step raises `EpisodeStateError`.
    Arguments: `task`, `students`, `curriculum`, `max_steps` and `reward`, as for `Scenario`;
    `flat_actions`; `render_mode`.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        *,
        flat_actions: bool = False,
        render_mode: str | None = None,
        reward: str = "aligned",
        **scenario: Any,
    ) -> None:
        self.scenario = Scenario(reward=reward, **scenario)
        self.render_mode = checked_mode(render_mode)
        self._coder = ActionCoder(self.scenario, flat_actions)
        self._batch = LoneBatch(self.scenario)
        self.action_space = self._coder.space
        self.observation_space = observation_space(self.scenario)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vectors, dict[str, Any]]:
        self._batch.reset_alone(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._batch.vector(), {}

    def step(self, action: Any) -> tuple[Vectors, float, bool, bool, dict[str, Any]]:
        reward, done = self._batch.step_alone(self._coder.one(action))
        info = {"score": self._batch.final_scores().item()} if done else {}
        return self._batch.vector(), reward, done, False, info

    def render(self) -> Frame | None:
        if self.render_mode is None:
            return None
        if not self._batch.started:
            raise EpisodeStateError("no episode has started; call reset first")
        return draw(self.render_mode, self.scenario, self._batch.vector())
