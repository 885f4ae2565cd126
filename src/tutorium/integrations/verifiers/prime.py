"""Any environment in the older API of verifiers, which prime 0.7.7 runs."""

import asyncio
import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import verifiers as vf
from datasets import Dataset

from tutorium.core import Chat, Setup
from tutorium.core.seeds import Purpose
from tutorium.core.spec import AnyEnvironment
from tutorium.errors import InputError
from tutorium.explanation.options import GraderOptions
from tutorium.integrations.grading import TrainerGrading
from tutorium.support.answers import began_in_reasoning, is_unmarked, text_of
from tutorium.support.chat import TRIAL, TRIAL_TOKENS


class PrimeEnvironment(vf.MultiTurnEnv):
    """Its dataset is for training, and its evaluation dataset is held out.

    It grades during the rollout, where an exception stops the run. In a reward function,
    verifiers would turn it into reward 0.
    """

    def __init__(self, spec: type[AnyEnvironment], **given: Any) -> None:
        grader = {name: given[name] for name in GraderOptions.model_fields if name in given}
        choices = {
            name: given[name] for name in given if name not in grader.keys() - spec.choices()
        }
        self._spec, self._grading = spec, TrainerGrading(**grader)
        # Built on first use: a course with only test rows can still be evaluated.
        self._setup = cache(partial(Setup, spec, **choices))
        self._starts_by_reasoning: dict[str, asyncio.Task[bool]] = {}
        try:
            sample = self._chat("test", 0)
        except InputError:
            sample = self._chat("train", 0)
        sample.episode.abandon()  # only the end is sure to have metrics
        rubric = vf.Rubric()
        rubric.add_reward_func(_reader(spec.reward_name, lambda chat: chat.episode.abandon()))
        for name in sample.metrics():
            rubric.add_metric(_reader(name, partial(_metric, name)))
        [task] = (task for task in spec.tasks if task.id == sample.episode.task_id)
        super().__init__(
            dataset=partial(self._dataset, "train"),
            eval_dataset=partial(self._dataset, "test"),
            rubric=rubric,
            env_id=spec.id,
            pass_threshold=task.success_threshold,
        )

    async def setup_state(self, state: vf.State) -> None:
        state["chat"] = self._chat(state["info"]["purpose"], state["info"]["seed"])
        state["info"] = state["info"] | {"versions": self._spec.versions(self._grading.grader)}

    async def add_trajectory_step(self, state: vf.State, trajectory_step: Any) -> None:
        """Each reply is taken as it comes, so the last one counts even if a limit ends the chat."""
        await super().add_trajectory_step(state, trajectory_step)
        message, chat = trajectory_step["response"].message, state["chat"]
        text = text_of(message.model_dump()["content"])
        cut_off = message.finish_reason == "length"
        may_be_reasoning = cut_off and not message.reasoning_content and is_unmarked(text)
        in_reasoning = may_be_reasoning and await self._reasons_first(state)
        await chat.reply(text, in_reasoning=in_reasoning, cut_off=cut_off)
        state["info"] |= chat.episode.record()

    async def env_response(self, messages: vf.Messages, state: vf.State, **_: Any) -> vf.Messages:
        return [vf.UserMessage(content=state["chat"].message)]

    @vf.stop
    async def episode_over(self, state: vf.State) -> bool:
        return bool(state["chat"].episode.done)

    async def _reasons_first(self, state: vf.State) -> bool:
        """Where the chat template opens the reasoning, only a reply that gets past it shows so."""

        async def ask() -> bool:
            with suppress(vf.Error):
                question = [vf.UserMessage(**message) for message in TRIAL]
                sampling = {"max_tokens": TRIAL_TOKENS}
                response = await self.get_model_response(state, question, sampling_args=sampling)
                reply = response.message.model_dump()
                return bool(reply["reasoning_content"]) or began_in_reasoning(
                    text_of(reply["content"])
                )
            return False

        if state["model"] not in self._starts_by_reasoning:
            self._starts_by_reasoning[state["model"]] = asyncio.create_task(ask())
        return await asyncio.shield(self._starts_by_reasoning[state["model"]])

    def _chat(self, purpose: Purpose, seed: int) -> Chat:
        setup = self._setup(purpose)
        return Chat(setup.environment, setup.start(seed), self._grading.grade)

    def _dataset(self, purpose: Purpose) -> Dataset:
        return Dataset.from_list(
            [
                {
                    "prompt": self._chat(purpose, seed).opening(),
                    "info": json.dumps({"purpose": purpose, "seed": seed}),
                }
                for seed in self._setup(purpose).seeds(purpose)
            ]
        )


def _metric(name: str, chat: Chat) -> float:
    chat.episode.abandon()
    return chat.metrics()[name]


def _reader(name: str, number: Callable[[Chat], float]) -> Callable[[vf.State], float]:
    def read(state: vf.State) -> float:
        if state.get("error") is None:
            return number(state["chat"])
        # verifiers must have a number. A trainer masks such a rollout, but a mean would count it.
        return 0.0 if state["info"]["purpose"] == "train" else math.nan

    read.__name__ = name
    return read
