"""teaching-env, served."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import Field

from tutorium.course.excerpt import SPLITS
from tutorium.errors import InputError
from tutorium.explanation import PASS_MARK
from tutorium.integrations.openenv.models import TaskDescriptor, TeachingObservation
from tutorium.server.environment import Environment, ResetArguments
from tutorium.server.grade_batch import add_grade_batch
from tutorium.server.grading import Grading
from tutorium.server.wire import Json
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath
from tutorium.teaching import (
    ENVIRONMENT,
    ENVIRONMENT_VERSION,
    Explanation,
    Passages,
    TeachingEpisode,
)
from tutorium.teaching.episode import TASK_ID
from tutorium.tutoring import StepResult


class TeachingArguments(ResetArguments):
    task_id: Literal["explain"] = "explain"
    split: str | None = Field(
        None, description="both if left out", json_schema_extra={"enum": [*SPLITS, None]}
    )
    subject: str | None = Field(None, description="choose within it", examples=["physics"])
    passage_id: str | None = Field(None, description="in place of a choice", examples=[None])


class TeachingEnvironment(Environment[TeachingArguments, TeachingEpisode]):
    name = ENVIRONMENT
    version = ENVIRONMENT_VERSION
    description = "Explain a passage to a reader who is new to its topic."
    reset_arguments = TeachingArguments
    observation = TeachingObservation
    actions = MappingProxyType({"explain": Explanation})

    def __init__(self, course: StrPath | None, grading: Grading) -> None:
        self._grading = grading
        self._everything = Passages(course)
        self._splits: dict[str, Passages] = {}
        for split in SPLITS:
            with suppress(InputError):  # a course may put all its rows in the other split
                self._splits[split] = Passages(course, split)

    def start(self, arguments: TeachingArguments) -> TeachingEpisode:
        split = arguments.split
        if split is not None and split not in self._splits:
            raise unknown("split", split, self._splits)
        return TeachingEpisode(
            self._everything if split is None else self._splits[split],
            arguments.seed,
            subject=arguments.subject,
            passage_id=arguments.passage_id,
        )

    async def step(self, episode: TeachingEpisode, action: Any) -> StepResult:
        return episode.finish(await self._grading.grade(episode.request(action)))

    def tasks(self) -> list[TaskDescriptor]:
        return [
            TaskDescriptor(
                id=TASK_ID,
                task_id=TASK_ID,
                description=self.description,
                difficulty="medium",
                max_steps=1,
                success_threshold=PASS_MARK,
            )
        ]

    def splits(self) -> Mapping[str, Sequence[Json]]:
        return {
            split: [{"passage_id": excerpt.id} for excerpt in passages]
            for split, passages in self._splits.items()
        }

    def add_routes(self, app: FastAPI) -> None:
        add_grade_batch(app, self._grading)
