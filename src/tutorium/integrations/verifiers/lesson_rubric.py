"""lesson-env in the older API of verifiers, which prime 0.7.7 runs."""

from collections.abc import Callable
from typing import Any

import verifiers as vf
from datasets import Dataset

from tutorium.integrations.grading import LESSON_REWARD_NAME
from tutorium.lesson import ENVIRONMENT, LessonEpisode, Lessons, versions
from tutorium.lesson.lessons import TASK
from tutorium.teaching.batching import GradeQueue
from tutorium.teaching.passages import gradable
from tutorium.tutoring.tasks import SPLIT_SEEDS
from tutorium.tutors.lesson_chat import LessonChat


class LessonEnvironment(vf.MultiTurnEnv):
    """Grades during the rollout, where an exception stops the run instead of becoming reward 0."""

    def __init__(self, lessons: Lessons, queue: GradeQueue) -> None:
        gradable(lessons.excerpts)
        self._lessons, self._queue = lessons, queue
        rubric = vf.Rubric()
        rubric.add_reward_func(_reader(LESSON_REWARD_NAME))
        for name in self._chat(0).metrics():
            rubric.add_metric(_reader(name))
        super().__init__(
            dataset=lambda: self._dataset("train"),
            eval_dataset=lambda: self._dataset("test"),
            rubric=rubric,
            env_id=ENVIRONMENT,
            pass_threshold=TASK.success_threshold,
        )

    async def setup_state(self, state: vf.State) -> None:
        state["chat"] = self._chat(state["info"]["seed"])
        state["info"] = state["info"] | {"versions": versions(self._queue.grader)}

    async def add_trajectory_step(self, state: vf.State, trajectory_step: Any) -> None:
        """Each reply is taken as it comes, so the last one counts even if a limit ends the chat."""
        await super().add_trajectory_step(state, trajectory_step)
        reply = self.parser.parse_answer(trajectory_step["completion"]) or ""
        await state["chat"].answer(reply, self._queue.grade)

    async def env_response(self, messages: vf.Messages, state: vf.State, **_: Any) -> vf.Messages:
        return [vf.UserMessage(content=state["chat"].message)]

    @vf.stop
    async def lesson_over(self, state: vf.State) -> bool:
        return bool(state["chat"].episode.done)

    def _chat(self, seed: int) -> LessonChat:
        return LessonChat(LessonEpisode(self._lessons, seed))

    def _dataset(self, seeds: str) -> Dataset:
        return Dataset.from_list(
            [
                {"prompt": self._chat(seed).opening(), "info": {"seed": seed}}
                for seed in SPLIT_SEEDS[seeds]
            ]
        )


def _reader(name: str) -> Callable[[vf.State], float]:
    def read(state: vf.State) -> float:
        chat: LessonChat = state["chat"]
        return ({LESSON_REWARD_NAME: chat.episode.abandon()} | chat.metrics())[name]

    read.__name__ = name
    return read
