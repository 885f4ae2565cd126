"""Any environment for SkyRL's `skyrl-gym`. It plays the rows of `tutorium export`."""

from collections.abc import Mapping
from typing import Any

from anyio.from_thread import start_blocking_portal

from tutorium.core.chat import Message
from tutorium.core.registry import environment_ids
from tutorium.errors import InputError
from tutorium.integrations.decoded import Policy
from tutorium.integrations.episodes import chat_of, grade_with
from tutorium.support.checks import require_extra

require_extra("skyrl", "skyrl_gym")

import skyrl_gym  # noqa: E402
from skyrl_gym.envs.base_text_env import BaseTextEnv, BaseTextEnvStepOutput  # noqa: E402

__all__ = ["register"]

_TEMPLATE_TOKENS = 24  # at most this many surround a reply and the message after it


def register(
    *,
    model: str | None = None,
    max_tokens: int | None = None,
    max_input_tokens: int | None = None,
    template_options: Mapping[str, Any] | None = None,
    **grader: Any,
) -> None:
    """Add every environment to `skyrl_gym` under its id, in the process that generates.

    `model`, the limits on a reply and on a conversation, and `template_options` describe the
    policy. The rest are the arguments of TRL's `ExplanationReward`, such as `url`.
    """
    grade_with(grader)  # refuses a bad option now
    policy = Policy(model, max_tokens, template_options or {})
    settings = {"policy": policy, "max_input_tokens": max_input_tokens, "grader": grader}
    for name in environment_ids():
        skyrl_gym.registry.pop(name, None)
        skyrl_gym.register(name, EpisodeEnv, settings)


class EpisodeEnv(BaseTextEnv):
    """The last step pays the episode's score, and the others nothing. If grading fails, it raises.

    At a limit on turns or tokens, the remaining turns pass untaught.
    """

    def __init__(
        self,
        extras: Mapping[str, Any],
        policy: Policy,
        max_input_tokens: int | None,
        grader: Mapping[str, Any],
        env_config: Any = None,
    ) -> None:
        super().__init__()
        self._chat = chat_of(extras.get("reward_model", {}).get("ground_truth"), grade_with(grader))
        self._policy, self._max_input_tokens = policy, max_input_tokens
        self._messages = self._chat.opening()
        self._tokens = 0
        self.max_turns = extras.get("max_turns")
        if self.max_turns == 1 and (steps := self._chat.episode.max_steps) > 1:  # SkyRL's default
            raise InputError(
                f"{self._chat.environment.id} takes up to {steps} steps; raise generator.max_turns"
            )

    def init(self, prompt: list[Message]) -> tuple[list[Message], dict[str, Any]]:
        self._messages = list(prompt)
        if self._max_input_tokens is not None:
            self._tokens = self._policy.tokens(self._policy.rendered(prompt))
        return prompt, {}

    def step(self, action: str) -> BaseTextEnvStepOutput:
        chat = self._chat
        # With max_env_workers=0, SkyRL calls this on a thread whose loop is running.
        with start_blocking_portal() as portal:
            portal.call(self._policy.reply, chat, self._messages, action)
        self.turns += 1
        if self._max_input_tokens is not None:
            self._tokens += self._policy.tokens(f"{action}\n{chat.message}") + _TEMPLATE_TOKENS
        # SkyRL drops a conversation that grows too long without a last step, which would pay 0.
        is_full = self._tokens > (self._max_input_tokens or 0)
        done = chat.episode.done or is_full or self.turns == self.max_turns
        return BaseTextEnvStepOutput(
            observations=[] if done else [{"role": "user", "content": chat.message}],
            reward=chat.episode.abandon() if done else 0.0,
            done=done,
            metadata={},
        )

    def get_metrics(self) -> dict[str, float]:
        return self._chat.metrics()
