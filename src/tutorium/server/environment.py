"""What an environment must supply to be served. Every route and protocol is built from this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from fastapi import FastAPI
from pydantic import BaseModel, Field

from tutorium.integrations.openenv.models import BaseObservation, TaskDescriptor
from tutorium.server.wire import Arguments, Json
from tutorium.tutoring import Observation, StepResult
from tutorium.tutoring.batch import MAX_SEED


class Playable(Protocol):
    @property
    def steps(self) -> int: ...
    @property
    def done(self) -> bool: ...
    def observation(self) -> Observation: ...
    def state(self) -> Json: ...
    def grade(self) -> Json: ...


class ResetArguments(Arguments):
    seed: int | None = Field(
        None, ge=0, le=MAX_SEED, strict=True, description="random if left out", examples=[42]
    )
    episode_id: str | None = Field(None, max_length=255, description="a label that state echoes")

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        if "task_id" in data:
            return data
        return {"task_id" if name == "task" else name: value for name, value in data.items()}


Reset = TypeVar("Reset", bound=ResetArguments)
Played = TypeVar("Played", bound=Playable)


class Environment(ABC, Generic[Reset, Played]):
    """One instance serves every session; an episode's state lives in what `start` returns."""

    name: str
    version: str
    description: str
    reset_arguments: type[Reset]
    observation: type[BaseObservation]
    actions: Mapping[str, type[BaseModel]]  # each kind of action, by the name of its MCP tool

    @abstractmethod
    def start(self, arguments: Reset) -> Played:
        """A new episode. This runs on the event loop, so it must be quick."""

    @abstractmethod
    async def step(self, episode: Played, action: Any) -> StepResult:
        """Check the client's `action` and take it. An error must leave the episode as it was.

        The session is locked meanwhile, so slow work can be awaited.
        """

    @abstractmethod
    def tasks(self) -> list[TaskDescriptor]: ...

    @abstractmethod
    def splits(self) -> Mapping[str, Sequence[Json]]:
        """For OpenEnv's task API: the reset arguments of each episode in "train" and "test"."""

    def warm_up(self) -> None:
        """Slow work that the first request should not wait for. It runs before any is served."""

    def add_routes(self, app: FastAPI) -> None:
        """Routes that only this environment has."""

    def action_schema(self) -> Json:
        schemas = [action.model_json_schema() for action in self.actions.values()]
        return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


AnyEnvironment = Environment[Any, Any]
