"""A hosted model plays any environment."""

import asyncio
import threading
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING

from tutorium.core import Chat, Setup
from tutorium.core.chat import Message, UngradableError
from tutorium.core.seeds import MAX_SEED
from tutorium.core.wire import Json
from tutorium.errors import ModelError
from tutorium.evaluation.hosted_report import HostedReport, PlayedEpisode
from tutorium.explanation import Grade, GradeRequest
from tutorium.support.chat import (
    MAX_CONCURRENCY,
    MAX_FAILURES_IN_A_ROW,
    ChatModel,
    KeyRefusedError,
    Reply,
    is_declined,
)
from tutorium.support.checks import whole_number
from tutorium.support.journal import Journal, digest
from tutorium.support.progress import progress_bar
from tutorium.teaching.batching import GradeQueue

if TYPE_CHECKING:
    from tutorium.explanation import Grader

MAX_EPISODES = 100_000


class _Outage:
    """Tells when going on is pointless. Any thread may report, and none asks once it is `fatal`."""

    def __init__(self, has_succeeded: bool) -> None:
        self.fatal: BaseException | None = None
        self._has_succeeded, self._in_a_row = has_succeeded, 0
        self._lock = threading.Lock()

    def succeeded(self) -> None:
        self._in_a_row, self._has_succeeded = 0, True

    def failed(self, error: ModelError) -> None:
        with self._lock:
            # Once the endpoint has answered, an input that it will not answer is no outage.
            self._in_a_row += not (self._has_succeeded and is_declined(error))
            if isinstance(error, KeyRefusedError):
                self.fatal = error
            elif self._in_a_row >= MAX_FAILURES_IN_A_ROW:
                self.fatal = ModelError(
                    f"{MAX_FAILURES_IN_A_ROW} requests in a row failed; the last: {error}"
                )


class HostedRun:
    """Has `model` play the seeds `seed` to `seed + episodes - 1`, `concurrency` of them at once."""

    def __init__(
        self,
        model: ChatModel,
        setup: Setup,
        grader: "Grader | None" = None,
        *,
        episodes: int | None = None,
        seed: int = 0,
        concurrency: int = 8,
    ) -> None:
        self._model, self._setup, self._environment = model, setup, setup.environment
        if episodes is None:
            every_seed = self._environment.seeds("test", setup.reset)
            episodes = self._environment.evaluation_episodes or len(every_seed)
        self._episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
        self._seed = whole_number("seed", seed, 0, MAX_SEED - MAX_EPISODES)
        self._concurrency = whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)
        self._queue = None if grader is None else GradeQueue(grader)
        self.versions = self._environment.versions(grader)
        self.settings: Json = {
            "task": setup.start(0).task_id,
            "policy": "llm",
            "model": model.model,
            "temperature": model.temperature,
            "max_tokens": model.max_tokens,
            "seed": self._seed,
            **self._environment.settings(setup.reset),
        }

    @property
    def job(self) -> Json:
        """What names its journal. Each entry there also names the chat or text that it answers."""
        return {"settings": self.settings, "endpoint": self._model.base_url}

    def run(self, journal: Journal) -> HostedReport:
        """An episode whose request fails is listed, not scored. With none scored, this raises.

        Every reply and grade goes into the open `journal`, and is taken from there next time.
        """
        self._journal, self._outage = journal, _Outage(has_succeeded=journal.is_begun)
        attempts = []
        # Unlike an executor, this pool does not wait for open requests after Ctrl-C.
        with (
            ThreadPool(self._concurrency) as pool,
            progress_bar(self._model.model, self._episodes, "episode") as bar,
        ):
            try:
                for attempt in pool.imap_unordered(self._attempt, range(self._episodes)):
                    attempts.append(attempt)
                    bar.update()
            except BaseException as error:
                self._outage.fatal = error  # stops the episodes that are still going
                raise
        attempts.sort(key=lambda attempt: attempt.episode)
        if all(attempt.error for attempt in attempts):
            raise ModelError(f"no episode could be scored: {attempts[0].error}")
        sample = self._setup.start(0)
        bounds = sample.bounds() | {"unusable_replies": (0, 2 * sample.max_steps)}
        return HostedReport(self._environment, attempts, bounds, self.settings, self.versions)

    def _attempt(self, number: int) -> PlayedEpisode:
        return asyncio.run(self._play(number))

    async def _play(self, number: int) -> PlayedEpisode:
        episode = self._setup.start(self._seed + number)
        chat = Chat(self._environment, episode, self._grade)
        messages, error = chat.opening(), None
        ending: Json = {"finish_reason": None, "cut_off": 0}
        while not episode.done and error is None:
            shown = messages if self._environment.needs_history else chat.opening()
            reply = self._reply(reply_key(number, len(messages)), shown)
            if isinstance(reply, ModelError):
                error, reason = str(reply), getattr(reply, "reason", None)
            else:
                reason = "length" if reply.cut_off else "stop"
                ending |= {"unfinished": reply.unfinished} if reply.unfinished else {}
                messages.append({"role": "assistant", "content": reply.text})
                try:
                    messages.append({"role": "user", "content": await chat.reply(reply.text)})
                except UngradableError as refusal:
                    error = str(refusal)
                except ModelError as failure:  # of a judge or a hosted student
                    if not is_declined(failure):
                        raise
                    error = str(failure)
            ending |= {"finish_reason": reason, "cut_off": ending["cut_off"] + (reason == "length")}
        numbers = {}
        if error is None:
            untaught = self._setup.start(self._seed + number).abandon()
            earned = {"score": episode.score, "return": episode.total_reward}
            numbers = earned | {"untaught_score": untaught} | chat.metrics()
        return PlayedEpisode(
            number, episode.steps, episode.record(), messages, ending, numbers, error
        )

    def _reply(self, key: str, messages: list[Message]) -> Reply | ModelError:
        saved, asked = self._journal.get(key), digest(messages)
        if saved and saved.get("asked", asked) == asked:
            return Reply(*saved["reply"])
        outcome: Reply | ModelError | None = None
        if self._outage.fatal is None:
            try:
                outcome = self._model.complete(messages)
            except ModelError as error:
                outcome = error
                self._outage.failed(error)
            else:
                self._outage.succeeded()
                self._journal.add(key, asked=asked, reply=outcome)
        if outcome is None or self._outage.fatal is not None:
            raise ModelError(str(self._outage.fatal))
        return outcome

    async def _grade(self, request: GradeRequest) -> Grade:
        assert self._queue is not None
        key = digest([repr(request), self.versions])
        if not self._journal.get(key):
            self._journal.add(key, **(await self._queue.grade(request)).to_dict())
        return Grade.from_dict(self._journal.get(key))


def reply_key(episode: int, messages_so_far: int) -> str:
    return f"{episode} reply {messages_so_far}"
