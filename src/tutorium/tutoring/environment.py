"""adaptive-tutor-env's specification."""

from functools import lru_cache
from typing import Annotated, ClassVar

from pydantic import Field

from tutorium.core import BaseObservation, Environment, Options, Reset, TaskDescriptor
from tutorium.core.options import File, Flag
from tutorium.core.wire import Json, Share
from tutorium.student import PRESETS, Population, load_curriculum, load_population
from tutorium.support.checks import unknown
from tutorium.tutoring import prompt
from tutorium.tutoring.actions import Action
from tutorium.tutoring.episode import Episode
from tutorium.tutoring.rewards import REWARDS
from tutorium.tutoring.scenario import ENVIRONMENT, ENVIRONMENT_VERSION, MAX_STEPS, Scenario
from tutorium.tutoring.tasks import DEFAULT_TASK, TASKS

_SCENARIOS_KEPT = 128

CountsByTopic = dict[str, dict[str, int]]


class StudentOptions(Options):
    students: Annotated[File, Flag("NAME_OR_FILE")] = Field(
        None, description="a preset or a population file"
    )
    curriculum: File = Field(None, description="a curriculum in YAML")


class StudentReset(Reset):
    students: str | None = Field(
        None,
        description="a preset; the server's own population if left out",
        json_schema_extra={"enum": [*PRESETS, None]},
    )


class TutoringReset(StudentReset):
    reward: str = Field(
        REWARDS[0],
        description="what each step pays: composite (default) or aligned",
        json_schema_extra={"enum": [*REWARDS]},
    )
    max_steps: int | None = Field(
        None, ge=1, le=MAX_STEPS, strict=True, description="an episode's budget", examples=[20]
    )


class TutoringObservation(BaseObservation):
    """A hidden student has `attempts` to `last_difficulty` in place of the student's state."""

    masteries: dict[str, dict[str, Share]] | None = None
    subject_masteries: dict[str, Share] | None = None
    overall_mastery: Share | None = None
    engagement: Share | None = None
    fatigue: Share | None = None
    attempts: CountsByTopic | None = None
    correct_answers: CountsByTopic | None = None
    last_answer: CountsByTopic | None = None
    last_difficulty: CountsByTopic | None = None
    time_since_last_visit: CountsByTopic
    last_action: Action | None
    last_correct: bool | None


def preset(name: str | None) -> Population | None:
    """Only a preset is looked up, so that no request can make the server read a file."""
    if name is not None and name not in PRESETS:
        raise unknown("students", name, PRESETS)
    return None if name is None else PRESETS[name]


def _described(scenario: Scenario) -> TaskDescriptor:
    return TaskDescriptor.model_validate(vars(scenario.task) | {"max_steps": scenario.max_steps})


class TutoringEnvironment(Environment[TutoringReset, Episode]):
    """Choose what a simulated student studies next, and how."""

    id = ENVIRONMENT
    version = ENVIRONMENT_VERSION
    path = ""
    tasks = tuple(_described(Scenario(task)) for task in TASKS)
    actions: ClassVar = {"teach": Action}
    options = StudentOptions
    reset = TutoringReset
    observation = TutoringObservation
    needs_history = False
    forgives_one_mistake = False

    def __init__(self, options: StudentOptions) -> None:
        self.students = None if options.students is None else load_population(options.students)
        self._curriculum = self.students.curriculum if self.students else None
        if options.curriculum is not None:
            self._curriculum = load_curriculum(options.curriculum)
        self.scenario = lru_cache(_SCENARIOS_KEPT)(self._new_scenario)
        self.tasks = tuple(_described(self.scenario(task)) for task in TASKS)

    def start(self, reset: TutoringReset) -> Episode:
        return Episode(self._scenario_of(reset), reset.seed)

    def warm_up(self) -> None:
        """Compile the simulator, or load it from Numba's cache."""
        Episode(self.scenario(DEFAULT_TASK), 0).abandon()

    def settings(self, reset: TutoringReset) -> Json:
        return self._scenario_of(reset).settings()

    def rules(self, episode: Episode) -> str:
        return prompt.rules(episode.scenario.task, episode.scenario.curriculum)

    def describe(self, episode: Episode) -> str:
        return prompt.describe_observation(episode.observation())

    def describe_change(self, episode: Episode) -> str:
        """Only the subject just taught."""
        seen = episode.observation()
        subject = seen["last_action"]["subject"]
        visits = {subject: seen["time_since_last_visit"][subject]}
        return prompt.describe_observation(seen | {"time_since_last_visit": visits})

    def _scenario_of(self, reset: TutoringReset) -> Scenario:
        task = reset.task_id or DEFAULT_TASK
        return self.scenario(task, reset.students, reset.reward, reset.max_steps)

    def _new_scenario(
        self,
        task: str,
        students: str | None = None,
        reward: str = REWARDS[0],
        max_steps: int | None = None,
    ) -> Scenario:
        return Scenario(
            task,
            students=preset(students) or self.students,
            curriculum=self._curriculum,
            max_steps=max_steps,
            reward=reward,
        )
