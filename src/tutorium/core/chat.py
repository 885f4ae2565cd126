"""An episode as a conversation with a language model."""

from typing import Any

from tutorium.core.episode import BaseEpisode
from tutorium.core.replies import text_field
from tutorium.core.spec import AnyEnvironment, GradeLater
from tutorium.errors import InputError, TutoriumError
from tutorium.support.answers import answer_of

OVER = "The episode is over."

Message = dict[str, str]


class UngradableError(TutoriumError):
    """The grader refused the episode's own material, which is no mistake of the model's."""


class Chat:
    """`message` is what the model should read next. If a step raises, nothing has changed.

    An unusable reply lets its turn pass untaught, so every chat ends. Where the environment
    `forgives_one_mistake`, a turn's first one is only told what was expected.
    """

    def __init__(
        self, environment: AnyEnvironment, episode: BaseEpisode, grade: GradeLater
    ) -> None:
        self.environment, self.episode = environment, episode
        self.unusable_replies = 0
        self._grade = grade
        self._warned_in_turn: int | None = None
        parts = (environment.rules(episode), environment.reply_format())
        self.system = "\n".join(filter(None, parts))
        self.message = self._describe()

    def opening(self) -> list[Message]:
        return [
            {"role": "system", "content": self.system},
            {"role": "user", "content": self.message},
        ]

    async def reply(
        self, content: object, *, in_reasoning: bool = False, cut_off: bool = False
    ) -> str:
        """Take the answer in a message's `content` as a step. The arguments are `answer_of`'s."""
        answer = answer_of(content, in_reasoning=in_reasoning, cut_off=cut_off)
        self.episode.require_open()
        try:
            await self.take(self.environment.read(self.episode, answer))
        except InputError as error:
            self.unusable_replies += 1
            if self.environment.forgives_one_mistake and self._warned_in_turn != self.episode.turn:
                self._warned_in_turn = self.episode.turn
                self.message = f"Another unusable reply will cost this turn: {error}"
                return self.message
            self.episode.skip()
        self.message = self._describe()
        return self.message

    async def take(self, action: Any) -> None:
        """Take an action that has its fields, as a tool call does. A bad one is an `InputError`."""
        await self.environment.step(self.episode, action, self._graded)

    def metrics(self) -> dict[str, float]:
        if all(map(text_field, self.environment.actions.values())):  # any reply will do
            return self.episode.metrics()
        return self.episode.metrics() | {"unusable_replies": float(self.unusable_replies)}

    def _describe(self) -> str:
        return OVER if self.episode.done else self.environment.describe(self.episode)

    async def _graded(self, request: Any) -> Any:
        try:
            return await self._grade(request)
        except InputError as error:
            raise UngradableError(f"the grader refused the passage: {error}") from error
