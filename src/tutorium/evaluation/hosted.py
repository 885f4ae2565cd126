"""What runs against a hosted model share: their settings, and when going on is pointless."""

import threading
from typing import Any

from tutorium.errors import ModelError
from tutorium.support.checks import whole_number
from tutorium.tutoring.batch import MAX_SEED
from tutorium.tutors.chat import ChatModel, KeyRefusedError

MAX_EPISODES = 100_000
MAX_CONCURRENCY = 256
# Each has used up its retries, so this many in a row mean that the endpoint is down.
MAX_FAILURES_IN_A_ROW = 10


class Failures:
    """Any thread may report. Once `fatal` is set, no more requests should be sent."""

    def __init__(self) -> None:
        self.by_episode: dict[int, str] = {}
        self.fatal: BaseException | None = None
        self._in_a_row = 0
        self._lock = threading.Lock()

    def request_succeeded(self) -> None:
        self._in_a_row = 0

    def request_failed(self, episode: int, error: ModelError) -> None:
        with self._lock:
            self.by_episode[episode] = str(error)
            self._in_a_row += 1
            if isinstance(error, KeyRefusedError):
                self.fatal = error
            elif self._in_a_row >= MAX_FAILURES_IN_A_ROW:
                self.fatal = ModelError(
                    f"{MAX_FAILURES_IN_A_ROW} requests in a row failed; the last: {error}"
                )

    def passage_refused(self, episode: int, error: Exception) -> None:
        self.by_episode[episode] = f"the grader refused the passage: {error}"

    def require_a_score(self, episodes: int) -> None:
        if len(self.by_episode) == episodes:
            raise ModelError(f"no episode could be scored: {self.by_episode[0]}")


class HostedRun:
    """Seeds `seed` to `seed + episodes - 1`, with up to `concurrency` requests open at once."""

    def __init__(self, model: ChatModel, episodes: int, seed: int, concurrency: int) -> None:
        self._model = model
        self._episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
        self._seed = whole_number("seed", seed, 0, MAX_SEED - MAX_EPISODES)
        self._concurrency = whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)
        self._settings: dict[str, Any] = {
            "model": model.model,
            "temperature": model.temperature,
            "max_tokens": model.max_tokens,
            "seed": self._seed,
        }
        self._failures = Failures()
