"""Sessions: one episode at a time each, shared by HTTP, WebSocket and MCP.

Only the event loop touches these, so the store needs no lock.
"""

import asyncio
import secrets
from collections import OrderedDict
from time import monotonic
from typing import Any

from tutorium.core import BaseEpisode, StepResult
from tutorium.core.spec import AnyEnvironment, GradeLater
from tutorium.core.wire import Json
from tutorium.errors import EpisodeStateError
from tutorium.server.failures import BusyError, UnknownSessionError

_ID_BYTES = 24


class Session:
    def __init__(self, environment: AnyEnvironment, grade: GradeLater) -> None:
        self.environment, self._grade = environment, grade
        self.last_used = monotonic()
        self.lock = asyncio.Lock()
        self._episode: BaseEpisode | None = None
        self._episode_id: str | None = None

    @property
    def episode(self) -> BaseEpisode:
        if self._episode is None:
            raise EpisodeStateError("no episode has started; call reset first")
        return self._episode

    @property
    def started(self) -> bool:
        return self._episode is not None

    @property
    def running(self) -> bool:
        return self._episode is not None and not self._episode.done

    async def reset(self, data: object) -> StepResult:
        arguments = self.environment.checked_reset({} if data is None else data)
        async with self.lock:
            self._episode = self.environment.start(arguments)
            self._episode_id = arguments.episode_id
            return StepResult(self.episode.observation(), 0.0, False, {})

    async def step(self, action: Any) -> StepResult:
        if isinstance(action, dict):
            action.pop("metadata", None)  # OpenEnv's typed actions all carry it
        async with self.lock:
            try:
                return await self.environment.step(self.episode, action, self._grade)
            finally:
                self.last_used = monotonic()  # waiting for the grader is not idleness

    def state(self) -> Json:
        episode = self.episode
        return episode.state() | {"episode_id": self._episode_id, "step_count": episode.steps}


class SessionStore:
    """Every environment's private sessions, under one cap, and each one's shared session."""

    def __init__(self, capacity: int, timeout: float, grade: GradeLater) -> None:
        self.capacity, self.timeout, self._grade = capacity, timeout, grade
        self._private: OrderedDict[str, Session] = OrderedDict()  # least recently used first
        self._shared: dict[AnyEnvironment, Session] = {}

    def open(self, environment: AnyEnvironment) -> str:
        self._drop_expired()
        if len(self._private) >= self.capacity:
            raise BusyError(
                f"all {self.capacity} sessions are in use; close one, or raise --max-sessions"
            )
        session_id = secrets.token_hex(_ID_BYTES)
        self._private[session_id] = Session(environment, self._grade)
        return session_id

    def find(self, environment: AnyEnvironment, session_id: str | None) -> Session:
        """The session, which now counts as used. Without an id, the shared one."""
        if session_id is None:
            if environment not in self._shared:
                self._shared[environment] = Session(environment, self._grade)
            return self._shared[environment]
        session = self._private.get(session_id)
        if session is None or self._expired(session):
            raise UnknownSessionError(
                f"the session is unknown or closed, or expired after {self.timeout:g} idle "
                "seconds; start a new one"
            )
        if not session.started:  # the first reset decides, wherever the session was opened
            session.environment = environment
        elif session.environment is not environment:
            raise UnknownSessionError(
                f"the session belongs to {session.environment.id}, not to {environment.id}"
            )
        session.last_used = monotonic()
        self._private.move_to_end(session_id)
        return session

    def close(self, session_id: str) -> None:
        self._private.pop(session_id, None)

    def _expired(self, session: Session) -> bool:
        return monotonic() - session.last_used > self.timeout and not session.lock.locked()

    def _drop_expired(self) -> None:
        while self._private and self._expired(next(iter(self._private.values()))):
            self._private.popitem(last=False)
        if len(self._private) >= self.capacity:  # a slow step at the front may hide expired ones
            for session_id in [key for key, one in self._private.items() if self._expired(one)]:
                del self._private[session_id]
