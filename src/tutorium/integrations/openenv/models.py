"""What the server answers. It publishes these as its schemas, and the client parses with them."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from tutorium.tutoring import Action

SESSION_HEADER = "X-Session-Id"

Share = Annotated[float, Field(ge=0, le=1)]
CountsByTopic = dict[str, dict[str, int]]


class Answer(BaseModel):
    # A newer server may add fields, and OpenEnv folds `reward` and `done` into an observation.
    model_config = ConfigDict(frozen=True, extra="allow")


class BaseObservation(Answer):
    task_id: str
    step: int = Field(ge=0, description="steps taken so far")
    max_steps: int = Field(ge=1)
    score: Share | None = Field(None, description="only in the last observation")


class TutoringObservation(BaseObservation):
    """`hidden_student` has `attempts` to `last_difficulty` in place of the student's state."""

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


class TeachingObservation(BaseObservation):
    """A passage to explain."""

    instructions: str
    passage_id: str
    title: str
    subject: str | None
    passage: str
    grade: dict[str, Any] | None = Field(None, description="only in the last observation")


class LessonTopic(Answer):
    subject: str
    topic: str


class LessonObservation(BaseObservation):
    """`student`, `passage_id`, `title` and `passage` are null unless an explanation is expected."""

    turn: int = Field(ge=0, description="turns finished so far; a turn has two steps")
    max_turns: int = Field(ge=1)
    expects: Literal["action", "explanation"] | None = Field(description="null after the end")
    instructions: str | None
    topics: list[LessonTopic]
    prerequisites: list[tuple[int, int]] = Field(description="[earlier, later] places in `topics`")
    masteries: dict[str, dict[str, Share]]
    time_since_last_visit: CountsByTopic = Field(description="in turns")
    engagement: Share
    fatigue: Share
    last_action: Action | None
    last_correct: bool | None
    feedback: list[str] = Field(description="on the last finished turn")
    student: str | None
    passage_id: str | None
    title: str | None
    passage: str | None


Seen = TypeVar("Seen", bound=BaseObservation)


class Result(Answer, Generic[Seen]):
    """The answer to a reset or a step."""

    observation: Seen
    reward: float
    done: bool
    info: dict[str, Any]


class State(BaseObservation):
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


class TaskDescriptor(Answer):
    id: str
    task_id: str = Field(description="the same as `id`, under the name that reset takes")
    description: str
    difficulty: str
    max_steps: int
    success_threshold: Share
