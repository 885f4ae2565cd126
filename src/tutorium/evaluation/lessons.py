"""Scoring a hosted model on lesson-env."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from tutorium.errors import InputError, ModelError
from tutorium.evaluation.hosted import HostedRun
from tutorium.evaluation.intervals import interval
from tutorium.evaluation.journal import Journal
from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.lesson import LessonEpisode, Lessons, versions
from tutorium.lesson.lessons import TASK
from tutorium.support.files import StrPath
from tutorium.support.progress import progress_bar
from tutorium.teaching.batching import GradeQueue
from tutorium.tutors.chat import ChatModel
from tutorium.tutors.lesson_chat import CHAT_PROMPT, MOST_REPLIES_A_TURN, LessonChat

DEFAULT_EPISODES = 5


class Lesson(NamedTuple):
    """One episode. It has a `score` and `metrics`, or else an `error`."""

    episode: int
    messages: list[dict[str, str]]
    score: float | None = None
    metrics: dict[str, float] | None = None
    error: str | None = None


@dataclass(frozen=True)
class LessonEvaluation:
    lessons: Sequence[Lesson]
    settings: dict[str, Any]
    versions: dict[str, Any]

    @property
    def failures(self) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.metrics is None]

    def to_dict(self) -> dict[str, Any]:
        scored = [{"score": one.score} | one.metrics for one in self.lessons if one.metrics]
        columns: dict[str, list[Any]] = {name: [row[name] for row in scored] for name in scored[0]}
        scores, untaught = columns.pop("score"), columns.pop("untaught_score")
        turns = self.settings["turns"]
        bounds = {
            "quality": (-1.0, 1.0),
            "turns_taught": (0.0, turns),
            "unusable_replies": (0.0, MOST_REPLIES_A_TURN * turns),
        }
        returns = [score - floor for score, floor in zip(scores, untaught, strict=True)]
        return {
            "format": 1,
            "task": TASK.id,
            "policy": "llm",
            "episodes": len(scored),
            "score": interval(scores).to_dict(),
            "return": interval(returns, (-1.0, 1.0)).to_dict(),
            "untaught_score": interval(untaught).mean,
            "metrics": {
                name: interval(values, bounds.get(name, (0.0, 1.0))).to_dict()
                for name, values in columns.items()
            },
            "failures": [{"episode": one.episode, "error": one.error} for one in self.failures],
            **self.settings,
            "versions": self.versions,
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One row an episode, with its whole conversation."""
        for episode, messages, score, metrics, error in self.lessons:
            yield {
                "format": 1,
                "id": episode,
                "seed": self.settings["seed"] + episode,
                **({"score": score, **metrics} if metrics else {"error": error}),
                "messages": messages,
                "model": self.settings["model"],
                "versions": self.versions,
            }


class LessonRun(HostedRun):
    """Has `model` teach the lessons of seeds `seed` to `seed + episodes - 1`, each as one chat.

    With a `journal_folder`, every reply and grade is kept there as it comes. The same run replays
    them and goes on in mid-lesson, until `journal.discard()` is called.
    """

    def __init__(
        self,
        model: ChatModel,
        lessons: Lessons,
        grader: Grader,
        *,
        episodes: int | None = None,
        seed: int = 0,
        concurrency: int = 8,
        journal_folder: StrPath | None = None,
    ) -> None:
        super().__init__(
            model, DEFAULT_EPISODES if episodes is None else episodes, seed, concurrency
        )
        self._lessons, self._queue = lessons, GradeQueue(grader)
        self._settings |= {
            "turns": lessons.turns,
            "students": lessons.students.name,
            "curriculum": lessons.curriculum.name,
        }
        world = [
            [excerpt.to_row() for excerpt in lessons.excerpts],
            lessons.curriculum.model_dump_json(),
            lessons.students.model_dump_json(),
        ]
        self.journal = Journal(
            journal_folder, [self._settings, model.base_url, CHAT_PROMPT, world, versions(grader)]
        )

    def run(self) -> LessonEvaluation:
        """A lesson whose request fails is listed, not scored. With none scored, this raises."""
        played = []
        # Unlike an executor, this pool does not wait for open requests after Ctrl-C.
        with (
            ThreadPool(self._concurrency) as pool,
            progress_bar(self._model.model, self._episodes, "lesson") as bar,
        ):
            try:
                for lesson in pool.imap_unordered(self._play, range(self._episodes)):
                    played.append(lesson)
                    bar.update()
            except BaseException as error:
                self._failures.fatal = error  # stops the lessons that are still going
                raise
        self._failures.require_a_score(self._episodes)
        return LessonEvaluation(sorted(played), self._settings, versions(self._queue.grader))

    def _play(self, episode: int) -> Lesson:
        chat = LessonChat(LessonEpisode(self._lessons, self._seed + episode))
        messages = chat.opening()
        while not chat.episode.done and (reply := self._reply(episode, messages)) is not None:
            grade = partial(self._grade, episode, f"grade {len(messages)}")
            messages.append({"role": "assistant", "content": reply})
            try:
                messages.append({"role": "user", "content": asyncio.run(chat.answer(reply, grade))})
            except InputError as error:
                self._failures.passage_refused(episode, error)
                break
        if chat.episode.done:
            return Lesson(episode, messages, chat.episode.score, chat.metrics())
        return Lesson(episode, messages, error=self._failures.by_episode[episode])

    def _reply(self, episode: int, messages: list[dict[str, str]]) -> str | None:
        key = f"reply {len(messages)}"
        if key not in self.journal.get(episode) and self._failures.fatal is None:
            try:
                self.journal.add(episode, **{key: self._model.reply(messages)})
                self._failures.request_succeeded()
            except ModelError as error:
                self._failures.request_failed(episode, error)
        if self._failures.fatal is not None:
            raise ModelError(str(self._failures.fatal))
        return self.journal.get(episode).get(key)

    async def _grade(self, episode: int, key: str, request: GradeRequest) -> Grade:
        if key not in self.journal.get(episode):
            self.journal.add(episode, **{key: (await self._queue.grade(request)).to_dict()})
        return Grade.from_dict(self.journal.get(episode)[key])
