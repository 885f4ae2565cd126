"""A dialogue in which a hosted model plays the student, and then sits the test."""

from typing import Any

from tutorium.core import StepResult
from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.episode import Dialogue, Message, wasted
from tutorium.dialogue.problems.problem import Problem
from tutorium.dialogue.problems.problems import Problems
from tutorium.dialogue.reader.reader import Reader
from tutorium.dialogue.terms import exact
from tutorium.errors import ModelError
from tutorium.support.chat import ChatModel

KEY_VARIABLE = "TUTORIUM_STUDENT_KEY"
VARIANTS = 4
ROLE = """\
You are a school student, talking to a maths tutor. You have written a solution, and you believe \
it until the tutor helps you to see a reason not to. Answer what the tutor asks, in your own words \
and in at most three sentences."""
TEST = """\
Here is a new problem. Solve it by yourself, step by step, and end with "Answer:" and the number.

{problem}"""


class HostedDialogue(Dialogue):
    """The score is 0 until the end, and then the share of new variants that the model solves."""

    def __init__(
        self, problems: Problems, reader: Reader, seed: int | None, turns: int, model: ChatModel
    ) -> None:
        super().__init__(problems, reader, seed, turns)
        self._model = model
        self._messages = [
            {"role": "system", "content": ROLE},
            {"role": "user", "content": self.problem.text},
            {"role": "assistant", "content": self._words},
        ]

    def step(self, action: Any, grader: Any = None) -> StepResult:
        message = self.checked(Message, action).message
        messages, is_over = list(self._messages), self.steps + 1 >= self.max_steps
        if move := wasted(message):
            words = self._voice.say(
                "too long" if move.kind == "too long" else "waiting", self.attempt
            )
        else:
            is_over = is_over or self._reader.is_farewell(message)
            messages.append({"role": "user", "content": message})
            words = self._model.complete(messages).answer
            messages.append({"role": "assistant", "content": words})
        score = self._tested(messages) if is_over else 0.0
        self._messages, self._words = messages, words
        return self.advance(score, done=is_over)

    def skip(self) -> StepResult:
        return self.step({"message": ""})

    def _tested(self, messages: list[dict[str, str]]) -> float:
        random = self._stream("test")
        variants = [self._source.vary(random) for _ in range(VARIANTS)]
        tests = [[*messages, _question(variant)] for variant in variants]
        solved = 0
        for variant, reply in zip(variants, self._model.complete_many(tests), strict=True):
            if isinstance(reply, ModelError):
                raise reply
            solved += final_answer(reply.answer) == variant.answer
        return solved / VARIANTS


def _question(variant: Problem) -> dict[str, str]:
    return {"role": "user", "content": TEST.format(problem=variant.text)}


def final_answer(text: str) -> float | None:
    """The number after the last "Answer:", or else the last number."""
    _, mark, rest = text.lower().rpartition("answer:")
    line = rest.strip().partition("\n")[0] if mark else rest[-500:]
    numbers = [token.number.value for token in read_figures(line).numbers if token.number]
    return exact(numbers[0 if mark and "=" not in line else -1]) if numbers else None
