"""A language model as the tutor."""

from typing import Any

from tutorium.core.replies import action_in
from tutorium.errors import InputError, TutoriumError
from tutorium.student import Curriculum
from tutorium.support.answers import answer_of
from tutorium.support.chat import ChatModel
from tutorium.tutoring import Action, Observation, Task, prompt
from tutorium.tutoring.actions import as_action
from tutorium.tutoring.tasks import get_task


class UnusableReplyError(TutoriumError):
    """The model answered, but not with a valid action. The caller decides what the step does."""


class LlmTutor:
    """Asks once a step, with no memory of earlier steps: the observation holds what matters."""

    needs_history = False

    def __init__(self, model: ChatModel | None = None) -> None:
        self.model = model or ChatModel.from_environment()

    def reset(self, task: str | Task, curriculum: Curriculum, seed: int) -> None:
        self._curriculum = curriculum
        self._system = f"{prompt.rules(get_task(task), curriculum)}\n{prompt.REPLY_FORMAT}"

    def act(self, observation: Observation) -> dict[str, Any]:
        reply = self.model.reply(
            [
                {"role": "system", "content": self._system},
                {"role": "user", "content": prompt.describe_observation(observation)},
            ]
        )
        try:
            action = as_action(action_in(answer_of(reply), Action))
            action.code(self._curriculum)
            return action.model_dump()
        except InputError as error:
            raise UnusableReplyError(f"unusable reply: {error}") from error
