"""A language model as the tutor."""

from typing import Any

from tutorium.errors import InputError, TutoriumError
from tutorium.student import Curriculum
from tutorium.tutoring import Observation, Task
from tutorium.tutoring.tasks import get_task
from tutorium.tutors import prompts
from tutorium.tutors.chat import ChatModel


class UnusableReplyError(TutoriumError):
    """The model answered, but not with a valid action. The caller decides what the step does."""


class LlmTutor:
    """Asks once a step, with no memory of earlier steps: the observation holds what matters."""

    def __init__(self, model: ChatModel | None = None) -> None:
        self.model = model or ChatModel.from_environment()

    def reset(self, task: str | Task, curriculum: Curriculum, seed: int) -> None:
        self._curriculum = curriculum
        parts = (
            prompts.instructions(get_task(task)),
            prompts.describe_prerequisites(curriculum),
            prompts.REPLY_FORMAT,
        )
        self._system = "\n".join(part for part in parts if part)

    def act(self, observation: Observation) -> dict[str, Any]:
        reply = self.model.reply(
            [
                {"role": "system", "content": self._system},
                {"role": "user", "content": prompts.describe_observation(observation)},
            ]
        )
        try:
            return prompts.parse_action(reply, self._curriculum).model_dump()
        except InputError as error:
            raise UnusableReplyError(f"unusable reply: {error}") from error
