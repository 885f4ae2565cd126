"""An environment's specification: all that a server, a trainer or an evaluation needs of it."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from importlib import metadata
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from tutorium.core import replies
from tutorium.core.episode import BaseEpisode, StepResult
from tutorium.core.options import Options, Reset, Split, SplitReset
from tutorium.core.seeds import SEEDS, Purpose, checked_seed
from tutorium.core.wire import BaseObservation, Json, TaskDescriptor
from tutorium.support.checks import unknown, validated

Arguments = TypeVar("Arguments", bound=Reset)
Played = TypeVar("Played", bound=BaseEpisode)
# From a `GradeRequest` to its `Grade`. Requests that wait together are graded as one batch.
GradeLater = Callable[[Any], Awaitable[Any]]


class Environment(ABC, Generic[Arguments, Played]):
    """The class is the specification. An instance holds what its options loaded, for all episodes.

    A subclass needs `id`, `tasks`, `actions` and `start`. Its docstring's first line describes it.
    """

    id: ClassVar[str]
    version: ClassVar[str] = "v0"  # rises when results change
    path: ClassVar[str]  # on the server; by default "/" and the first task's id
    tasks: Sequence[TaskDescriptor]
    actions: ClassVar[Mapping[str, type[BaseModel]]]  # by the name of the tool that takes each
    options: ClassVar[type[Options]] = Options
    reset: ClassVar[type[Reset]] = Reset
    observation: ClassVar[type[BaseObservation]] = BaseObservation

    graded: ClassVar[bool] = False  # it uses the explanation grader, and so takes its options
    slow: ClassVar[bool] = False  # a step waits for a model, and must stay off the event loop

    needs_history: ClassVar[bool] = True  # if not, the latest message says all that matters
    forgives_one_mistake: ClassVar[bool] = True  # a turn's first unusable reply is free

    reward_name: ClassVar[str] = "score"
    evaluation_episodes: ClassVar[int | None] = 5  # None for all the seeds
    # Keys of an episode's `record`. Episodes with one `unit` count once in an interval, and a
    # report has a part for each `group`.
    unit: ClassVar[str | None] = None
    group: ClassVar[str | None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "tasks") and "path" not in vars(cls):
            cls.path = f"/{cls.tasks[0].id}"

    def __init__(self, options: Any) -> None:
        """Read the files that `options` name. Models load on first use."""

    @abstractmethod
    def start(self, reset: Arguments) -> Played:
        """A new episode. This may run on an event loop, so it must be quick."""

    async def step(self, episode: Played, action: Any, grade: GradeLater) -> StepResult:
        """`episode.step`, for a caller with an event loop. A `graded` environment overrides it."""
        if self.slow:
            return await asyncio.to_thread(episode.step, action)
        return episode.step(action)  # handing it to a thread would cost more than the step

    def seeds(self, purpose: Purpose, reset: Arguments) -> range:
        """The episodes of a training set or of a test set."""
        return SEEDS[purpose]

    def evaluation_split(self) -> Split:
        return "test"

    def check(self, reset: Arguments) -> None:
        """Refuse now what would stop a training run hours later."""

    def warm_up(self) -> None:
        """Slow work that a server's first request should not wait for."""

    def settings(self, reset: Arguments) -> Json:
        """What a report says was run."""
        return reset.model_dump(exclude=set(Reset.model_fields))

    def rules(self, episode: Played) -> str:
        """The system prompt, but for the form of a reply. It is the same for every seed."""
        return next(task.description for task in self.tasks if task.id == episode.task_id)

    def reply_format(self) -> str:
        """How a model without tools should answer."""
        return "\n".join(map(replies.format_of, self.actions.values()))

    def describe(self, episode: Played) -> str:
        """The observation, as the model's next message."""
        return json.dumps(episode.observation(), ensure_ascii=False)

    def describe_change(self, episode: Played) -> str:
        """Likewise, as a tool's result, which counts against the completion's length."""
        return self.describe(episode)

    def read(self, episode: Played, answer: str) -> Any:
        """The action in a model's answer, or else `InputError`."""
        return replies.action_in(answer, next(iter(self.actions.values())))

    @classmethod
    def description(cls) -> str:
        return (cls.__doc__ or cls.id).strip().splitlines()[0]

    @classmethod
    def versions(cls, grader: Any = None) -> Json:
        """Everything that a result depends on."""
        models = grader.versions() if cls.graded else {}
        return {
            "tutorium": metadata.version("tutorium"),
            **models,
            "environment": f"{cls.id}-{cls.version}",
        }

    @classmethod
    def choices(cls) -> dict[str, FieldInfo]:
        """What a trainer or an evaluation takes: the options, and all that its resets share."""
        fields = cls.reset.model_fields | cls.options.model_fields
        return {name: field for name, field in fields.items() if name not in ("seed", "episode_id")}

    def reset_schema(self) -> Json:
        schema = self.reset.model_json_schema()
        schema["properties"]["task_id"]["enum"] = [*(task.id for task in self.tasks), None]
        return schema

    def action_schema(self) -> Json:
        schemas = [action.model_json_schema() for action in self.actions.values()]
        return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}

    def checked_reset(self, arguments: object) -> Any:
        reset = validated(self.reset, arguments, "reset")
        if reset.task_id not in (None, *(task.id for task in self.tasks)):
            raise unknown("task", reset.task_id, (task.id for task in self.tasks))
        return reset

    def split_for(self, purpose: Purpose) -> Json:
        """The reset's argument that keeps training and evaluation to their own material."""
        is_held_out = purpose == "test" and issubclass(self.reset, SplitReset)
        return {"split": self.evaluation_split()} if is_held_out else {}

    def resets(self, purpose: Purpose) -> list[Json]:
        """For OpenEnv's task API: the arguments of each episode's reset."""
        split = self.split_for(purpose)
        tasks = [{"task_id": task.id} for task in self.tasks] if len(self.tasks) > 1 else [{}]
        seeds = self.seeds(purpose, self.checked_reset(split))
        return [task | split | {"seed": seed} for seed in seeds for task in tasks]


AnyEnvironment = Environment[Any, Any]


class Setup:
    """An environment with all its `choices` made, so that a seed is enough to start an episode.

    A choice of None is left to its default, which for the split depends on the `purpose`.
    """

    def __init__(self, spec: type[AnyEnvironment], purpose: Purpose, **choices: Any) -> None:
        given = {name: value for name, value in choices.items() if value is not None}
        for name in given:
            if name not in spec.choices():
                raise unknown(f"option of {spec.id}", name, spec.choices())
        options = {name: given.pop(name) for name in spec.options.model_fields if name in given}
        self.environment = spec(validated(spec.options, options, spec.id))
        self.reset = self.environment.checked_reset(self.environment.split_for(purpose) | given)
        self.start(0)  # choices that do not fit each other are refused here

    def start(self, seed: int) -> Any:
        return self.environment.start(self.reset.model_copy(update={"seed": checked_seed(seed)}))

    def seeds(self, purpose: Purpose) -> range:
        """For a trainer's dataset, whose material is checked first."""
        self.environment.check(self.reset)
        return self.environment.seeds(purpose, self.reset)
