"""The five-part teaching action, and the single number that stands for it in a batch."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tutorium.student import Curriculum
from tutorium.support.checks import validated

ACTIVITIES = ("video_lesson", "practice_exercise", "quiz", "revision")
DIFFICULTIES = ("easy", "medium", "hard")
STRATEGIES = ("introduce", "reinforce", "spaced_repetition")
METHODS = len(ACTIVITIES) * len(DIFFICULTIES) * len(STRATEGIES)

Codes = NDArray[np.int64]
Code = TypeVar("Code", int, Codes)


def _one_of(names: tuple[str, ...]) -> BeforeValidator:
    choices = ", ".join(f"{number} ({name})" for number, name in enumerate(names))

    def check(value: object) -> object:
        if isinstance(value, bool | np.ndarray) or value not in range(len(names)):
            raise ValueError(f"choose from {choices}")
        return value

    return BeforeValidator(check)


class Action(BaseModel):
    """What to teach next, and how."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: str = Field(description="a subject", examples=["mathematics"])
    topic: str = Field(description="a topic of that subject", examples=["algebra"])
    activity_type: Annotated[int, Field(ge=0, le=3), _one_of(ACTIVITIES)] = Field(
        description="0 video lesson, 1 practice exercise, 2 quiz, 3 revision"
    )
    difficulty: Annotated[int, Field(ge=0, le=2), _one_of(DIFFICULTIES)] = Field(
        description="0 easy, 1 medium, 2 hard"
    )
    strategy: Annotated[int, Field(ge=0, le=2), _one_of(STRATEGIES)] = Field(
        description="0 introduce, 1 reinforce, 2 spaced repetition"
    )

    def __str__(self) -> str:
        return f"{self.subject}.{self.topic}:{self.activity_type}:{self.difficulty}:{self.strategy}"

    def code(self, curriculum: Curriculum) -> int:
        topic = curriculum.number(self.subject, self.topic)
        return encode(topic, self.activity_type, self.difficulty, self.strategy)

    @classmethod
    def from_code(cls, code: int, curriculum: Curriculum) -> "Action":
        number, activity, difficulty, strategy = decode(int(code))
        subject, topic = curriculum.topics[number]
        return cls(
            subject=subject,
            topic=topic,
            activity_type=activity,
            difficulty=difficulty,
            strategy=strategy,
        )


ActionLike = Action | Mapping[str, Any]


def as_action(action: object) -> Action:
    return action if isinstance(action, Action) else validated(Action, action, "action")


def encode(topic: Code, activity: Code | int, difficulty: Code | int, strategy: Code | int) -> Code:
    """Count through the parts with the strategy fastest, as `numpy.ravel_multi_index` does."""
    code: Any = ((topic * 4 + activity) * 3 + difficulty) * 3 + strategy
    return cast(Code, code)


def decode(code: Code) -> tuple[Code, Code, Code, Code]:
    return code // METHODS, code // 9 % 4, code // 3 % 3, code % 3
