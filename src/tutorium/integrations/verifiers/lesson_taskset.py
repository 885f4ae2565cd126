"""lesson-env in the API of verifiers 0.4."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

import verifiers.v1 as vf

from tutorium.integrations.grading import LESSON_REWARD_NAME, shared_queue
from tutorium.integrations.verifiers.taskset import GradedEnv, GraderConfig
from tutorium.lesson import LessonEpisode, Lessons, versions
from tutorium.lesson.lessons import TURNS
from tutorium.teaching.passages import gradable
from tutorium.tutoring.tasks import SPLIT_SEEDS
from tutorium.tutors.lesson_chat import CHAT_PROMPT, LessonChat

__all__ = ["LessonEnv", "LessonTaskset"]


class LessonConfig(vf.TasksetConfig):
    course: Path | None = None
    """A file from `tutorium ingest`. Unset, the bundled course."""
    split: Literal["train", "test", "all"] = "all"
    """Which of the course's passages to use."""
    curriculum: Path | None = None
    """A curriculum in YAML."""
    students: str | None = None
    """A preset's name or a population file."""
    turns: int = TURNS
    seeds: Literal["train", "test"] = "test"
    """Which lessons: 1,000 for training, or the 250 that `tutorium eval` starts with."""
    task: GraderConfig = GraderConfig()


class LessonData(vf.TaskData):
    seed: int


class LessonTask(vf.Task[LessonData, vf.State, GraderConfig]):
    pass


class LessonTaskset(vf.Taskset[LessonTask, LessonConfig]):
    @cached_property
    def lessons(self) -> Lessons:
        config = self.config
        return Lessons(
            config.course,
            None if config.split == "all" else config.split,
            curriculum=config.curriculum,
            students=config.students,
            turns=config.turns,
        )

    def load(self) -> Iterator[LessonTask]:
        gradable(self.lessons.excerpts)
        for seed in SPLIT_SEEDS[self.config.seeds]:
            data = LessonData(
                id=str(seed),
                name=f"lesson {seed}",
                system_prompt=CHAT_PROMPT,
                prompt=LessonChat(LessonEpisode(self.lessons, seed)).message,
                seed=seed,
            )
            yield LessonTask(data, self.config.task)


class LessonEnv(GradedEnv):
    async def run(self, task: LessonTask, agents: vf.Agents) -> None:
        """If the grader raises or a request fails, the trace is marked failed and has no reward."""
        queue = shared_queue(task.config.device, task.config.nli)
        chat = LessonChat(LessonEpisode(self.taskset.lessons, task.data.seed))
        async with agents.agent.interaction(task) as interaction:
            segment = await interaction.turn()
            while not segment.terminated:  # a limit on turns or tokens may end it early
                message = await chat.answer(segment.last_reply, queue.grade)
                if chat.episode.done:
                    break
                segment = await interaction.turn(message)
        trace = interaction.trace
        if trace.ok:
            trace.record_reward(LESSON_REWARD_NAME, chat.episode.abandon())
            trace.record_metrics(chat.metrics())
            trace.info.update(versions=versions(queue.grader))
