"""adaptive-tutor-env, served."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from fastapi import FastAPI
from pydantic import Field

from tutorium.integrations.openenv.models import TaskDescriptor, TutoringObservation
from tutorium.server.environment import Environment, ResetArguments
from tutorium.server.settings import Settings
from tutorium.server.wire import Json
from tutorium.student import PRESETS, Curriculum, Population, load_curriculum, load_population
from tutorium.support.checks import unknown
from tutorium.tutoring import (
    ENVIRONMENT,
    ENVIRONMENT_VERSION,
    TASKS,
    Action,
    Episode,
    Scenario,
    StepResult,
)
from tutorium.tutoring.rewards import REWARDS
from tutorium.tutoring.scenario import MAX_STEPS
from tutorium.tutoring.tasks import DEFAULT_TASK, SPLIT_SEEDS

_SCENARIOS_KEPT = 128


class StudentArguments(ResetArguments):
    students: str | None = Field(
        None,
        description="a preset; the server's own population if left out",
        json_schema_extra={"enum": [*PRESETS, None]},
    )


class TutoringArguments(StudentArguments):
    task_id: str = Field(DEFAULT_TASK, json_schema_extra={"enum": [*TASKS]})
    reward: str = Field(REWARDS[0], json_schema_extra={"enum": [*REWARDS]})
    max_steps: int | None = Field(None, ge=1, le=MAX_STEPS, strict=True, examples=[20])


class Classroom:
    """The operator's students and curriculum, read once. None leaves the choice to the task."""

    def __init__(self, settings: Settings) -> None:
        self._students = None if settings.students is None else load_population(settings.students)
        self.curriculum = self._students.curriculum if self._students else None
        if settings.curriculum is not None:
            self.curriculum = load_curriculum(settings.curriculum)

    def students(self, preset: str | None) -> Population | None:
        """Only a preset is looked up, so that no request can make the server read a file."""
        if preset is None:
            return self._students
        if preset not in PRESETS:
            raise unknown("students", preset, PRESETS)
        return PRESETS[preset]


class TutoringEnvironment(Environment[TutoringArguments, Episode]):
    name = ENVIRONMENT
    version = ENVIRONMENT_VERSION
    description = "Choose what a simulated student studies next, and how."
    reset_arguments = TutoringArguments
    observation = TutoringObservation
    actions = MappingProxyType({"teach": Action})

    def __init__(self, classroom: Classroom) -> None:
        self._classroom = classroom
        self._scenario = lru_cache(_SCENARIOS_KEPT)(self._new_scenario)
        # Built now, so that students who do not fit the curriculum stop the server from starting.
        self._tasks = [self._describe(self._scenario(task_id)) for task_id in TASKS]

    def start(self, arguments: TutoringArguments) -> Episode:
        scenario = self._scenario(
            arguments.task_id, arguments.students, arguments.reward, arguments.max_steps
        )
        return Episode(scenario, arguments.seed)

    async def step(self, episode: Episode, action: Any) -> StepResult:
        return episode.step(action)  # on the loop: handing it to a thread costs more than it does

    def tasks(self) -> list[TaskDescriptor]:
        return self._tasks

    def splits(self) -> Mapping[str, Sequence[Json]]:
        return {
            split: [{"task_id": task_id, "seed": seed} for seed in seeds for task_id in TASKS]
            for split, seeds in SPLIT_SEEDS.items()
        }

    def warm_up(self) -> None:
        """Compile the simulator, or load it from Numba's cache."""
        episode = Episode(self._scenario(DEFAULT_TASK), 0)
        episode.step(Action.from_code(0, episode.scenario.curriculum))
        episode.grade()

    def add_routes(self, app: FastAPI) -> None:
        @app.get("/curriculum", tags=["about"])
        async def curriculum(task_id: str = DEFAULT_TASK) -> Curriculum:
            """The subjects and topics, with the prerequisites that hold in the task."""
            return self._scenario(task_id).curriculum

    def _new_scenario(
        self,
        task_id: str,
        preset: str | None = None,
        reward: str = REWARDS[0],
        max_steps: int | None = None,
    ) -> Scenario:
        return Scenario(
            task_id,
            students=self._classroom.students(preset),
            curriculum=self._classroom.curriculum,
            max_steps=max_steps,
            reward=reward,
        )

    @staticmethod
    def _describe(scenario: Scenario) -> TaskDescriptor:
        task = scenario.task
        return TaskDescriptor(
            id=task.id,
            task_id=task.id,
            description=task.description,
            difficulty=task.difficulty,
            max_steps=scenario.max_steps,
            success_threshold=task.success_threshold,
        )
