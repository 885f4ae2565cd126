"""Any environment in the API of verifiers 0.4."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from types import new_class
from typing import Any, ClassVar

import verifiers.v1 as vf
from pydantic import Field, create_model
from pydantic.fields import FieldInfo
from verifiers.v1.configs.client import resolve_api_key

from tutorium.core import Chat, Setup
from tutorium.core.seeds import Purpose
from tutorium.core.spec import AnyEnvironment
from tutorium.explanation import GradeRequest
from tutorium.explanation.options import GraderOptions
from tutorium.integrations.grading import TrainerGrading
from tutorium.integrations.verifiers.local import (
    ChatHarness,
    LocalEnvConfig,
    upload_only_on_request,
)
from tutorium.support.answers import is_unmarked
from tutorium.support.chat import ChatModel

_TRIAL = GradeRequest("Ice melts when it is warmed.", "Heat turns ice into water.")


def _config(name: str, base: type, fields: Mapping[str, FieldInfo], **more: Any) -> Any:
    """The `fields` as flags. One that is not given is None."""
    flags: dict[str, Any] = {
        flag: (field.annotation | None, Field(None, description=field.description))  # type: ignore[operator]
        for flag, field in fields.items()
    }
    return create_model(name, __base__=base, __module__=__name__, **flags, **more)


GraderConfig = _config("GraderConfig", vf.TaskConfig, GraderOptions.model_fields)


def _purpose_of_this_program() -> Purpose:
    """A taskset is not told whether it trains, so only `vf-eval` gets the test material unasked."""
    return "test" if Path(sys.argv[0]).stem == "vf-eval" else "train"


class EpisodesConfig(vf.TasksetConfig):
    purpose: Purpose = Field(default_factory=_purpose_of_this_program)
    """Decides the default split and seeds: test under `vf-eval`, and train anywhere else."""
    seeds: Purpose | None = None
    """Which seeds: 1,000 for training, or the 250 that `tutorium eval` starts with."""
    task: GraderConfig = GraderConfig()  # type: ignore[valid-type]


class EpisodeData(vf.TaskData):
    purpose: Purpose  # a worker in another program must start the same episode
    seed: int


class EpisodeTask(vf.Task[EpisodeData, vf.State, GraderConfig]):
    pass


class Episodes:
    """The body of every environment's taskset."""

    spec: ClassVar[type[AnyEnvironment]]
    config: Any

    @cached_property
    def setup(self) -> Callable[[Purpose], Setup]:
        choices = self.config.model_dump(include=set(self.spec.choices()))
        return cache(partial(Setup, self.spec, **choices))

    @cached_property
    def grading(self) -> TrainerGrading:
        return TrainerGrading(**self.config.task.model_dump(include={*GraderOptions.model_fields}))

    def chat(self, purpose: Purpose, seed: int) -> Chat:
        setup = self.setup(purpose)
        return Chat(setup.environment, setup.start(seed), self.grading.grade)

    def load(self) -> Iterator[EpisodeTask]:
        purpose = self.config.purpose
        for seed in self.setup(purpose).seeds(self.config.seeds or purpose):
            chat = self.chat(purpose, seed)
            name = str(chat.episode.record().get(self.spec.unit or "", seed))
            prompts = {"system_prompt": chat.system, "prompt": chat.message}
            data = EpisodeData(id=name, name=name, purpose=purpose, seed=seed, **prompts)
            yield EpisodeTask(data, self.config.task)


class ChatEnv(vf.Env[LocalEnvConfig]):
    def __init__(self, config: LocalEnvConfig) -> None:
        upload_only_on_request()
        super().__init__(config)

    async def start(self) -> None:
        """Grade once, so that a grader that cannot load stops the run before any token is spent."""
        if self.taskset.spec.graded:
            await self.taskset.grading.grade(_TRIAL)

    async def run(self, task: EpisodeTask, agents: vf.Agents) -> None:
        """If the grader raises or a request fails, the trace is marked failed and has no reward."""
        spec, chat = self.taskset.spec, self.taskset.chat(task.data.purpose, task.data.seed)
        async with agents.agent.interaction(task) as interaction:
            trace, segment = interaction.trace, await interaction.turn()
            while not segment.terminated:  # a limit on turns or tokens may end it early
                cut_off = trace.calls[-1].finish_reason == "length"
                in_reasoning = cut_off and await _is_reasoning(trace, agents.agent.ctx)
                await chat.reply(segment.last_reply, in_reasoning=in_reasoning, cut_off=cut_off)
                if chat.episode.done:
                    break
                segment = await interaction.turn(chat.message)
        if trace.ok:
            trace.record_reward(spec.reward_name, chat.episode.abandon())
            trace.record_metrics(chat.metrics())
            versions = spec.versions(self.taskset.grading.grader)
            trace.info.update(chat.episode.record(), versions=versions)


async def _is_reasoning(trace: vf.Trace, context: vf.ModelContext) -> bool:
    """Whether the last reply is all reasoning that the chat template opened.

    The client for training renders the prompt itself, and has sorted that out already.
    """
    reply, client = trace.assistant_messages[-1], context.client
    if client.type == "train" or reply.reasoning_content or not is_unmarked(reply.content or ""):
        return False
    model = _model(context.model, client.base_url, resolve_api_key(client))
    return await asyncio.to_thread(model.starts_by_reasoning)


_model = cache(ChatModel)


@cache
def classes_for(spec: type[AnyEnvironment]) -> dict[str, type]:
    config = _config("Config", EpisodesConfig, spec.choices())
    bases = (Episodes, vf.Taskset[EpisodeTask, config])
    taskset = new_class("Taskset", bases, exec_body=lambda body: body.update(spec=spec))
    return {"Harness": ChatHarness, "Env": ChatEnv, "Taskset": taskset}
