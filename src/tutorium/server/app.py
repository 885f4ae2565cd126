"""Putting the server together: one FastAPI app an environment, mounted on the first."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache, partial

from fastapi import Depends, FastAPI, Request, Response
from fastapi.security import HTTPBearer

from tutorium.errors import TutoriumError
from tutorium.explanation import Grader
from tutorium.server.access import OPEN_ROUTES, RequireToken
from tutorium.server.environment import AnyEnvironment
from tutorium.server.failures import Refusal, failure_of
from tutorium.server.grading import Grading
from tutorium.server.lesson import LessonEnvironment
from tutorium.server.mcp import Mcp, add_mcp_routes
from tutorium.server.playground import PAGE_PATHS, add_playground
from tutorium.server.routes import add_description_routes, add_episode_routes
from tutorium.server.sessions import SessionStore
from tutorium.server.settings import Settings
from tutorium.server.sockets import add_sockets
from tutorium.server.task_api import add_task_api
from tutorium.server.teaching import TeachingEnvironment
from tutorium.server.tutoring import Classroom, TutoringEnvironment
from tutorium.server.wire import answer

# OpenEnv's validator reads the OpenAPI document's version as that of its protocol.
PROTOCOL_VERSION = "1.0.0"
RETRY_AFTER_SECONDS = 5


def create_app(settings: Settings | None = None, *, grader: Grader | None = None) -> FastAPI:
    """The whole server as an ASGI app. Without `settings`, the environment variables decide.

    Sessions live in this process, so run it with one worker.
    """
    settings = settings or Settings.from_environment()
    grading = Grading(grader or _grader(settings), settings.max_waiting)
    classroom = Classroom(settings)
    environments: dict[str, AnyEnvironment] = {
        "": TutoringEnvironment(classroom),
        "/explain": TeachingEnvironment(settings.course, grading),
        "/lesson": LessonEnvironment(settings.course, classroom, grading),
    }

    sessions = SessionStore(settings.max_sessions, settings.session_timeout)
    apps = {path: _app_for(one, sessions, settings) for path, one in environments.items()}
    root = apps[""]
    for path, app in apps.items():
        app.state.environments = {one.name: where or "/" for where, one in environments.items()}
        if app is not root:
            root.mount(path, app)
    add_playground(root, environments[""], sessions, grading)
    if settings.token is not None:
        open_paths = {*PAGE_PATHS, *(path + route for path in apps for route in OPEN_ROUTES)}
        root.add_middleware(RequireToken, token=settings.token, open_paths=open_paths)

    chores = [environment.warm_up for environment in environments.values()]
    if settings.preload:
        chores.append(grading.load_models)
    root.state.warm_up = cache(partial(_do_all, chores))
    return root


def _grader(settings: Settings) -> Grader:
    return Grader(
        folder=settings.models, device=settings.device, threads=settings.threads, nli=settings.nli
    )


def _app_for(environment: AnyEnvironment, sessions: SessionStore, settings: Settings) -> FastAPI:
    app = FastAPI(
        title=environment.name,
        description=environment.description,
        version=PROTOCOL_VERSION,
        redoc_url=None,
        lifespan=_warming_up,
        exception_handlers={TutoriumError: _refuse},
        responses={"4XX": {"model": Refusal, "description": "Refused; nothing has changed"}},
    )
    mcp = Mcp(environment, sessions)
    add_sockets(app, environment, sessions, mcp)
    if settings.token is not None:  # only for the Authorize button in /docs
        app.router.dependencies.append(Depends(HTTPBearer(auto_error=False)))
    add_episode_routes(app, environment, sessions)
    add_description_routes(app, environment)
    environment.add_routes(app)
    add_mcp_routes(app, environment, sessions, mcp)
    add_task_api(app, environment)
    return app


def _do_all(chores: Sequence[Callable[[], None]]) -> None:
    for chore in chores:
        chore()


@asynccontextmanager
async def _warming_up(root: FastAPI) -> AsyncIterator[None]:
    await asyncio.to_thread(root.state.warm_up)
    yield


async def _refuse(request: Request, error: Exception) -> Response:
    status, _, message = failure_of(error)
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)} if status == 429 else {}
    return answer({"detail": message}, status, headers)
