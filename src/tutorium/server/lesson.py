"""lesson-env, served."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

from pydantic import Field

from tutorium.course.excerpt import SPLITS
from tutorium.errors import InputError
from tutorium.integrations.openenv.models import LessonObservation, TaskDescriptor
from tutorium.lesson import ENVIRONMENT, ENVIRONMENT_VERSION, LessonEpisode, Lessons
from tutorium.lesson.episode import STEPS_A_TURN
from tutorium.lesson.lessons import MAX_TURNS, TASK, TURNS
from tutorium.server.environment import Environment
from tutorium.server.grading import Grading
from tutorium.server.tutoring import Classroom, StudentArguments
from tutorium.server.wire import Json
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath
from tutorium.teaching import Explanation
from tutorium.tutoring import Action, StepResult
from tutorium.tutoring.tasks import SPLIT_SEEDS


class LessonArguments(StudentArguments):
    task_id: Literal["lesson"] = "lesson"
    split: str | None = Field(
        None, description="all passages if left out", json_schema_extra={"enum": [*SPLITS, None]}
    )
    turns: int = Field(TURNS, ge=1, le=MAX_TURNS, strict=True)


class LessonEnvironment(Environment[LessonArguments, LessonEpisode]):
    name = ENVIRONMENT
    version = ENVIRONMENT_VERSION
    description = "Choose what a simulated student studies next, then explain it."
    reset_arguments = LessonArguments
    observation = LessonObservation
    actions = MappingProxyType({"choose": Action, "explain": Explanation})

    def __init__(self, course: StrPath | None, classroom: Classroom, grading: Grading) -> None:
        self._classroom, self._grading = classroom, grading
        # A course that does not fit the curriculum still serves the other two environments, so
        # the reason is kept for whoever asks for a lesson.
        self._lessons: dict[str | None, Lessons | str] = {}
        for split in (None, *SPLITS):
            try:
                self._lessons[split] = Lessons(
                    course,
                    split,
                    curriculum=classroom.curriculum,
                    students=classroom.students(None),
                )
            except InputError as error:
                self._lessons[split] = str(error)

    def start(self, arguments: LessonArguments) -> LessonEpisode:
        if arguments.split not in self._lessons:
            raise unknown("split", arguments.split, SPLITS)
        lessons = self._lessons[arguments.split]
        if isinstance(lessons, str):
            raise InputError(lessons)
        students = self._classroom.students(arguments.students)
        return LessonEpisode(lessons.varied(students, arguments.turns), arguments.seed)

    async def step(self, episode: LessonEpisode, action: Any) -> StepResult:
        if episode.expects != "explanation":
            return episode.choose(action)
        request = episode.request(action)
        return episode.finish(request, await self._grading.grade(request))

    def tasks(self) -> list[TaskDescriptor]:
        return [
            TaskDescriptor(
                id=TASK.id,
                task_id=TASK.id,
                description=TASK.description,
                difficulty=TASK.difficulty,
                max_steps=STEPS_A_TURN * TURNS,
                success_threshold=TASK.success_threshold,
            )
        ]

    def splits(self) -> Mapping[str, Sequence[Json]]:
        return {split: [{"seed": seed} for seed in seeds] for split, seeds in SPLIT_SEEDS.items()}
