"""Playing a served environment over HTTP, in a session of one's own."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Generic, Self, cast

import httpx
from pydantic import BaseModel

from tutorium.core import find_environment
from tutorium.core.wire import SESSION_HEADER, EpisodeState, Result, Score, Seen, TaskDescriptor
from tutorium.errors import EpisodeStateError, InputError, ModelError, TutoriumError
from tutorium.lesson.environment import LessonObservation
from tutorium.student import Curriculum
from tutorium.support.addresses import authorization, check_url, may_use_proxy
from tutorium.teaching.environment import TeachingObservation
from tutorium.tutoring.environment import TutoringObservation
from tutorium.tutoring.tasks import DEFAULT_TASK

# Shorter than uvicorn's five seconds, so that no step is sent on a connection as it closes.
_KEEP_ALIVE_SECONDS = 2.0
_ERRORS = {409: EpisodeStateError, 413: InputError, 422: InputError, 503: ModelError}


class ServerError(TutoriumError):
    """The server is unreachable or full, refuses the token, or no longer has the session."""


def connect(url: str, token: str | None = None, timeout: float = 600.0) -> httpx.Client:
    """An HTTP client for a server. The token defaults to `TUTORIUM_TOKEN`."""
    check_url("the server's URL", url)
    return httpx.Client(
        base_url=url,
        headers=authorization(token),
        timeout=httpx.Timeout(timeout, connect=10.0),
        limits=httpx.Limits(keepalive_expiry=_KEEP_ALIVE_SECONDS),
        trust_env=may_use_proxy(url),
    )


class Client(Generic[Seen]):
    """One session, which the first reset opens and `close` or the end of a `with` block frees.

    `url` is the server's root, and `environment` an id. A refused call raises what the local
    environment would: `InputError`, `EpisodeStateError` or `ModelError`. Any other failure is a
    `ServerError`. No call is retried, so no step is taken twice.
    """

    environment: str

    def __init__(
        self,
        url: str,
        environment: str | None = None,
        *,
        token: str | None = None,
        timeout: float = 600.0,
    ) -> None:
        spec = find_environment(environment or self.environment)
        self._result = cast(type[Result[Seen]], Result.__class_getitem__(spec.observation))
        self._http = connect(url.rstrip("/").removesuffix(spec.path) + spec.path, token, timeout)
        self.session_id: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def reset(self, **arguments: Any) -> Result[Seen]:
        """Start an episode, in a new session if the last one has expired."""
        if self.session_id is not None:
            response = self._send("POST", "reset", json=arguments)
            if response.status_code != httpx.codes.NOT_FOUND:
                return self._result.model_validate(_document(response))
        self.session_id = _document(self._send("POST", "sessions"))["session_id"]
        return self._result.model_validate(self._in_session("POST", "reset", json=arguments))

    def step(self, action: BaseModel | Mapping[str, Any]) -> Result[Seen]:
        fields = action.model_dump() if isinstance(action, BaseModel) else dict(action)
        return self._result.model_validate(
            self._in_session("POST", "step", json={"action": fields})
        )

    def state(self) -> EpisodeState:
        return EpisodeState.model_validate(self._in_session("GET", "state"))

    def grade(self) -> Score:
        return Score.model_validate(self._in_session("POST", "grade"))

    def tasks(self) -> list[TaskDescriptor]:
        return [TaskDescriptor(**task) for task in _document(self._send("GET", "tasks"))]

    def close(self) -> None:
        if self.session_id is not None:
            with suppress(ServerError):  # it expires by itself
                self._send("DELETE", f"sessions/{self.session_id}")
            self.session_id = None
        self._http.close()

    def _in_session(self, method: str, path: str, **options: Any) -> Any:
        if self.session_id is None:
            raise EpisodeStateError("no episode has started; call reset first")
        return _document(self._send(method, path, **options))

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = {SESSION_HEADER: self.session_id} if self.session_id else {}
        if "json" in options:  # httpx's own encoding fails on half a surrogate pair
            options["content"] = json.dumps(options.pop("json"), allow_nan=False)
            headers["Content-Type"] = "application/json"
        try:
            return self._http.request(method, path, headers=headers, **options)
        except httpx.HTTPError as error:
            raise ServerError(f"no answer from {self._http.base_url}: {error}") from error


class TutoringClient(Client[TutoringObservation]):
    environment = "adaptive-tutor-env"

    def curriculum(self, task_id: str = DEFAULT_TASK) -> Curriculum:
        response = self._send("GET", "curriculum", params={"task_id": task_id})
        return Curriculum.model_validate(_document(response))


class TeachingClient(Client[TeachingObservation]):
    environment = "teaching-env"


class LessonClient(Client[LessonObservation]):
    environment = "lesson-env"


def _document(response: httpx.Response) -> Any:
    try:
        document = response.json()
        if response.is_success:
            return document
        message = document["detail"]
    except (ValueError, KeyError, TypeError):
        raise ServerError(
            f"{response.url} did not answer as a Tutorium server (HTTP {response.status_code})"
        ) from None
    if response.status_code in _ERRORS:
        raise _ERRORS[response.status_code](message)
    raise ServerError(f"{response.url}: {message} (HTTP {response.status_code})")
