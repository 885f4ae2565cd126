"""What goes over the wire: the server's schemas, with which the clients also parse."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, computed_field, model_validator

from tutorium.support.checks import unknown

SESSION_HEADER = "X-Session-Id"

Json = dict[str, Any]
Share = Annotated[float, Field(ge=0, le=1)]


class Arguments(BaseModel):
    """A request's fields. A misspelt one is refused, since ignoring a seed would spoil a run."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, data: object) -> Json:
        if not isinstance(data, dict):
            raise ValueError(
                f"expected a JSON object; its fields are {', '.join(cls.model_fields)}"
            )
        fields = cls._respelled(data)
        for name in fields:
            if name not in cls.model_fields:
                raise unknown("field", name, cls.model_fields)
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        """`data` with other spellings of a field turned into its name."""
        return data


class Answer(BaseModel):
    # A newer server may add fields, and OpenEnv folds `reward` and `done` into an observation.
    model_config = ConfigDict(frozen=True, extra="allow")


class BaseObservation(Answer):
    task_id: str
    step: int = Field(ge=0, description="steps taken so far")
    max_steps: int = Field(ge=1)
    score: Share | None = Field(None, description="only in the last observation")


Seen = TypeVar("Seen", bound=BaseObservation)


class Result(Answer, Generic[Seen]):
    """The answer to a reset or a step."""

    observation: Seen
    reward: float
    done: bool
    info: dict[str, Any]


class EpisodeState(BaseObservation):
    """Every field of the observation, and the episode's bookkeeping."""

    episode_id: str | None
    step_count: int = Field(ge=0)
    done: bool
    total_reward: float


class Score(Answer):
    task_id: str
    score: Share
    components: dict[str, float]
    complete: bool = Field(description="whether the episode has ended, so that the score is final")


class TaskDescriptor(BaseModel):
    """A task's id is what `tutorium eval --task` and a reset's `task_id` take."""

    model_config = ConfigDict(frozen=True)

    id: str
    description: str
    max_steps: int
    success_threshold: Share
    difficulty: str = "medium"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def task_id(self) -> str:
        return self.id
