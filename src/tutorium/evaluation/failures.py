"""Which episodes of a run against a hosted model failed, and when going on is pointless."""

import threading

from tutorium.errors import ModelError
from tutorium.tutors.chat import KeyRefusedError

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
