"""An environment's HTTP routes: what it is, its sessions, and playing an episode."""

from typing import Any

from fastapi import FastAPI, Request, Response

from tutorium import __version__
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import (
    SESSION_HEADER,
    Arguments,
    EpisodeState,
    Json,
    Result,
    Score,
    TaskDescriptor,
)
from tutorium.server.sessions import Session, SessionStore
from tutorium.server.wire import answer, documented_body, read, read_json

_IN_SESSION = {
    "parameters": [
        {
            "name": SESSION_HEADER,
            "in": "header",
            "schema": {"type": "string"},
            "description": "from POST /sessions; without it, all callers share one episode",
        }
    ]
}


class StepRequest(Arguments):
    action: Any
    # OpenEnv's clients may send these two. They have no effect here.
    timeout_s: float | None = None
    request_id: str | None = None


def add_description_routes(app: FastAPI, environment: AnyEnvironment) -> None:
    description = {
        "name": environment.id,
        "description": environment.description(),
        "version": environment.version,
    }

    @app.get("/", tags=["about"])
    async def about() -> Json:
        """What this environment is, and where the server's others are."""
        return description | {
            "package_version": __version__,
            "tasks": [task.id for task in environment.tasks],
            "environments": app.state.environments,
        }

    @app.get("/metadata", tags=["about"])
    async def metadata() -> Json:
        return description

    @app.get("/health", tags=["about"])
    async def health() -> Json:
        return {"status": "healthy"}

    @app.get("/tasks", tags=["about"])
    async def tasks() -> list[TaskDescriptor]:
        return list(environment.tasks)

    @app.get("/schema", tags=["about"])
    async def schema() -> Json:
        """JSON schemas of an action, an observation and the state."""
        return {
            "action": environment.action_schema(),
            "observation": environment.observation.model_json_schema(),
            "state": EpisodeState.model_json_schema(),
        }


def add_episode_routes(app: FastAPI, environment: AnyEnvironment, sessions: SessionStore) -> None:
    result = Result.__class_getitem__(environment.observation)
    reset_body = documented_body(environment.reset_schema(), required=False)
    step_body = documented_body(
        {
            "type": "object",
            "properties": {"action": environment.action_schema()},
            "required": ["action"],
        }
    )

    def session_of(request: Request) -> Session:
        return sessions.find(environment, request.headers.get(SESSION_HEADER))

    @app.post(
        "/reset", tags=["episode"], response_model=result, openapi_extra=_IN_SESSION | reset_body
    )
    async def reset(request: Request) -> Response:
        """Start an episode. The body is optional."""
        arguments = await read_json(request)
        return answer((await session_of(request).reset(arguments))._asdict())

    @app.post(
        "/step", tags=["episode"], response_model=result, openapi_extra=_IN_SESSION | step_body
    )
    async def step(request: Request) -> Response:
        """Take one action. A refused one leaves the episode as it was."""
        body = await read(request, StepRequest)
        return answer((await session_of(request).step(body.action))._asdict())

    @app.get("/state", tags=["episode"], response_model=EpisodeState, openapi_extra=_IN_SESSION)
    async def state(request: Request) -> Response:
        return answer(session_of(request).state())

    @app.post("/grade", tags=["episode"], response_model=Score, openapi_extra=_IN_SESSION)
    async def grade(request: Request) -> Response:
        """The task's score as the episode stands."""
        return answer(session_of(request).episode.grade())

    @app.post("/sessions", tags=["sessions"])
    async def open_session() -> dict[str, str]:
        """Open a private session. Send its id in the X-Session-Id header."""
        return {"session_id": sessions.open(environment)}

    @app.delete("/sessions/{session_id}", tags=["sessions"], status_code=204)
    async def close_session(session_id: str) -> None:
        sessions.find(environment, session_id)
        sessions.close(session_id)
