"""teaching-env in the API of verifiers 0.4."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import verifiers.v1 as vf

from tutorium.course import Excerpt
from tutorium.explanation import GradeRequest
from tutorium.integrations.grading import shared_queue
from tutorium.integrations.verifiers.local import (
    ChatHarness,
    LocalEnvConfig,
    upload_only_on_request,
)
from tutorium.teaching import SYSTEM_PROMPT, Passages, grade_request, versions
from tutorium.teaching.figures import figures
from tutorium.teaching.passages import gradable

__all__ = ["ChatHarness", "TeachingEnv", "TeachingTaskset"]

_TRIAL = ("Ice melts when it is warmed.", "Heat turns ice into water.")


class GraderConfig(vf.TaskConfig):
    device: str | None = None
    """Where the grader runs, such as `cuda`. Unset, it runs on the CPU without torch."""
    nli: str | None = None
    """The NLI model: `large` (the default), `base`, or another one's name."""


class TeachingConfig(vf.TasksetConfig):
    course: Path | None = None
    """A file from `tutorium ingest`. Unset, the bundled course."""
    split: Literal["train", "test", "all"] = "test"
    """Which of the course's passages to use."""
    task: GraderConfig = GraderConfig()


class TeachingData(vf.TaskData):
    excerpt: Excerpt


class TeachingTask(vf.Task[TeachingData, vf.State, GraderConfig]):
    @vf.reward
    async def explanation_reward(self, trace: vf.Trace) -> float:
        """If this raises, verifiers marks the trace as failed and leaves its reward null."""
        queue = shared_queue(self.config.device, self.config.nli)
        request = grade_request(self.data.excerpt, trace.last_reply)
        grade = (await queue.grade(request)).to_dict()
        trace.record_metrics(figures(grade))
        trace.info.update(grade=grade, versions=versions(queue.grader))
        return float(grade["reward"])


class TeachingTaskset(vf.Taskset[TeachingTask, TeachingConfig]):
    def load(self) -> Iterator[TeachingTask]:
        split = None if self.config.split == "all" else self.config.split
        for excerpt in gradable(Passages(self.config.course, split)):
            data = TeachingData(
                id=excerpt.id,
                name=excerpt.title or excerpt.id,
                system_prompt=SYSTEM_PROMPT,
                prompt=excerpt.text,
                excerpt=excerpt,
            )
            yield TeachingTask(data, self.config.task)


class GradedEnv(vf.Env[LocalEnvConfig]):
    def __init__(self, config: LocalEnvConfig) -> None:
        upload_only_on_request()
        super().__init__(config)

    async def start(self) -> None:
        """Grade once, so that a grader that cannot load stops the run before any token is spent."""
        task = self.config.taskset.task
        await shared_queue(task.device, task.nli).grade(GradeRequest(*_TRIAL))


class TeachingEnv(GradedEnv):
    async def run(self, task: TeachingTask, agents: vf.Agents) -> None:
        await agents.agent.run(task)
