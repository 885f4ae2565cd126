"""Any environment for verl: a reward function for one turn, and an agent loop for any number.

Both play the rows of `tutorium export`.
"""

from collections.abc import Mapping
from typing import Any

from tutorium.errors import InputError
from tutorium.integrations.decoded import Policy
from tutorium.integrations.episodes import chat_of, grade_with

__all__ = ["compute_score"]


async def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    model: str | None = None,
    max_tokens: int | None = None,
    template_options: Mapping[str, Any] | None = None,
    **grader: Any,
) -> dict[str, float]:
    """The `score` of a reply, and its metrics. If grading fails, it raises.

    `model`, `max_tokens` and `template_options` describe the policy. The rest are the arguments
    of TRL's `ExplanationReward`, such as the `url` of one or more `tutorium serve`.
    """
    is_rollout = "num_turns" in (extra_info or {})  # verl's reward manager adds it
    if is_rollout and model is None:
        raise InputError(
            "set reward_kwargs.model to the policy's name or folder: "
            "only its chat template shows where the reasoning starts"
        )
    chat = chat_of(ground_truth, grade_with(grader))
    if chat.episode.max_steps > 1:
        raise InputError(
            f"{data_source} takes several turns, so it needs the agent loop: "
            "set actor_rollout_ref.rollout.agent.default_agent_loop=tutorium"
        )
    policy = Policy(model, max_tokens, template_options or {})
    await policy.reply(chat, chat.opening(), solution_str)
    return {"score": chat.episode.abandon(), **chat.metrics()}
