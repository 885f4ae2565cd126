"""A whole environment, outside Tutorium. Install this folder, and every trainer has it."""

from random import Random
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

from tutorium.core import BaseEpisode, Environment, Reset, TaskDescriptor
from tutorium.integrations.verifiers import exports


class Question(BaseModel):
    """Ask the student one question."""

    model_config = ConfigDict(extra="forbid")

    level: int = Field(ge=1, le=8, description="from 1, the easiest, to 8")


class QuizReset(Reset):
    questions: int = Field(4, ge=1, le=20, description="how many the tutor may ask")


class Quiz(BaseEpisode):
    def __init__(self, reset):
        super().__init__("quiz", max_steps=reset.questions, seed=reset.seed)
        self._level, self._answers = Random(self._seed).randint(1, 8), []

    def observation(self):
        return super().observation() | {"answers": [dict(each) for each in self._answers]}

    def step(self, action, grader=None):
        level = self.checked(Question, action).level
        self._answers.append({"level": level, "correct": level <= self._level})
        return self.advance(score=1 - abs(level - self._level) / 7)


class QuizEnvironment(Environment):
    """Find the hardest question that a student can answer, and ask it last."""

    id = "quiz-env"
    tasks = (TaskDescriptor(id="quiz", description=__doc__, max_steps=4, success_threshold=1),)
    actions: ClassVar = {"ask": Question}
    reset = QuizReset

    def start(self, reset):
        return Quiz(reset)


__getattr__ = exports("quiz-env")  # for verifiers and prime, which import the module of that name
