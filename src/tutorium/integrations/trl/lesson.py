"""lesson-env for TRL: an `environment_factory` class, and its dataset of lessons."""

import asyncio
import json
import os
from dataclasses import asdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tutorium.errors import InputError
from tutorium.explanation import Grade, GradeRequest
from tutorium.integrations.grading import shared_queue
from tutorium.integrations.remote import remote_grader
from tutorium.integrations.trl.rows import seeded_episodes
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.support.files import StrPath
from tutorium.teaching.passages import gradable
from tutorium.tutoring.tasks import SPLIT_SEEDS
from tutorium.tutors.lesson_chat import RULES, LessonChat

if TYPE_CHECKING:
    from datasets import Dataset

_HOW_TO_PLAY = (
    "Call choose and then explain, in each turn until the lesson is over. "
    "Turns that you leave unused pass untaught."
)


def lesson_dataset(
    episodes: int = 1000,
    *,
    seed: int = SPLIT_SEEDS["train"].start,
    course: StrPath | None = None,
    split: str | None = None,
    curriculum: StrPath | None = None,
    students: StrPath | None = None,
    turns: int | None = None,
) -> "Dataset":
    """One row a lesson, for `LessonEnv`; row `i` has the seed `seed + i`.

    The default seeds are not those that evaluations use. The other arguments are those of
    `Lessons`, and each row carries them.
    """
    world = {"course": course, "split": split, "curriculum": curriculum, "students": students}
    settings = json.dumps(world | {"turns": turns}, default=os.fspath)
    gradable(_lessons(settings).excerpts)
    return seeded_episodes(f"{RULES}\n{_HOW_TO_PLAY}", seed, episodes, lessons=settings)


@lru_cache(maxsize=64)
def _lessons(settings: str) -> Lessons:
    return Lessons(**json.loads(settings))


class LessonEnv:
    """Pass the class as `environment_factory`, with a `lesson_dataset`.

    The arguments are those of `ExplanationReward`; set them with `functools.partial`. The tools
    are coroutines, so TRL runs a step's explanations together and they are graded as one batch.
    """

    _chat: LessonChat

    def __init__(
        self,
        *,
        device: str | None = None,
        nli: str | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self._device, self._nli = device, nli
        self._remote = remote_grader(url, token, device, nli)

    def reset(self, seed: int | None = None, lessons: str = "{}", **_: Any) -> str:
        """Start the row's lesson, and describe its topics."""
        if seed is None:
            raise InputError(
                "each row needs a seed, so that a group's completions teach the same lesson; "
                "train on lesson_dataset()"
            )
        self._chat = LessonChat(LessonEpisode(_lessons(lessons), seed))
        self._failure: Exception | None = None
        self._in_order = asyncio.Lock()  # TRL starts all the calls of one message at once
        return self._chat.message

    async def choose(
        self, subject: str, topic: str, activity_type: int, difficulty: int, strategy: int
    ) -> str:
        """Choose what to teach in this turn, and get its passage.

        Args:
            subject: The subject.
            topic: One of the lesson's topics.
            activity_type: 0 video, 1 practice, 2 quiz, 3 revision.
            difficulty: 0 easy, 1 medium, 2 hard.
            strategy: 0 introduce, 1 reinforce, 2 spaced repetition.
        """
        method = {"activity_type": activity_type, "difficulty": difficulty, "strategy": strategy}
        return await self._take({"subject": subject, "topic": topic, **method})

    async def explain(self, explanation: str) -> str:
        """Explain the passage to the student.

        Args:
            explanation: Your explanation.
        """
        return await self._take({"explanation": explanation})

    def get_reward(self) -> float:
        """The score, after any turns that the model left have passed untaught."""
        if self._failure is not None:
            raise self._failure
        return self._chat.episode.abandon()

    async def _take(self, step: dict[str, Any]) -> str:
        async with self._in_order:
            if self._failure is not None:
                raise self._failure
            try:
                return await self._chat.take(step, self._grade)
            except Exception as error:
                # TRL shows a tool's error to the model and goes on, which would make it a score.
                self._failure = error
                raise

    async def _grade(self, request: GradeRequest) -> Grade:
        if self._remote is None:
            return await shared_queue(self._device, self._nli).grade(request)
        [grade] = await asyncio.to_thread(self._remote.grade_items, [asdict(request)])
        return Grade.from_dict(grade)
