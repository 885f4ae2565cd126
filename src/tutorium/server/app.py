"""Putting the server together: one FastAPI app an environment, mounted on the first."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import cast

from fastapi import Depends, FastAPI, Request, Response
from fastapi.security import HTTPBearer

from tutorium.core import environments
from tutorium.core.spec import AnyEnvironment
from tutorium.errors import TutoriumError
from tutorium.explanation import Grader
from tutorium.explanation.options import GraderOptions
from tutorium.server.access import OPEN_ROUTES, add_guards
from tutorium.server.failures import Refusal, failure_of
from tutorium.server.grade_batch import add_grade_batch
from tutorium.server.grading import Grading
from tutorium.server.mcp import Mcp, add_mcp_routes
from tutorium.server.metrics import add_metrics
from tutorium.server.next_item import add_next_item
from tutorium.server.playground import PAGE_PATHS, add_playground
from tutorium.server.routes import add_description_routes, add_episode_routes
from tutorium.server.sessions import SessionStore
from tutorium.server.settings import Settings
from tutorium.server.sockets import add_sockets
from tutorium.server.task_api import add_task_api
from tutorium.server.wire import answer
from tutorium.student import Curriculum
from tutorium.teaching.environment import TeachingEnvironment
from tutorium.tutoring.environment import TutoringEnvironment
from tutorium.tutoring.tasks import DEFAULT_TASK

# OpenEnv's validator reads the OpenAPI document's version as that of its protocol.
PROTOCOL_VERSION = "1.0.0"
RETRY_AFTER_SECONDS = 5


def create_app(settings: Settings | None = None, *, grader: Grader | None = None) -> FastAPI:
    """The whole server as an ASGI app. Without `settings`, the environment variables decide.

    Sessions live in this process, so run it with one worker.
    """
    settings = settings or Settings.from_environment()
    grading = Grading(grader or settings.part(GraderOptions).grader(), settings.max_waiting)
    served = {spec.path: spec(settings.part(spec.options)) for spec in environments()}
    sessions = SessionStore(settings.max_sessions, settings.session_timeout, grading.grade)
    apps = {path: _app_for(one, sessions, settings) for path, one in served.items()}
    root, tutoring = apps[""], cast(TutoringEnvironment, served[""])
    _add_curriculum(root, tutoring)
    add_next_item(root, tutoring.students)
    add_grade_batch(apps[TeachingEnvironment.path], grading)
    for path, app in apps.items():
        app.state.environments = {one.id: where or "/" for where, one in served.items()}
        if app is not root:
            root.mount(path, app)
    add_playground(root, served, sessions, grading)
    add_metrics(root, grading.metrics)
    open_paths = {*PAGE_PATHS, *(path + route for path in apps for route in OPEN_ROUTES)}
    add_guards(root, settings, open_paths)

    chores = [environment.warm_up for environment in served.values()]
    if settings.preload:
        chores.append(grading.load_models)
    root.state.warm_up = cache(partial(_do_all, chores))
    return root


def _add_curriculum(app: FastAPI, tutoring: TutoringEnvironment) -> None:
    @app.get("/curriculum", tags=["about"])
    async def curriculum(task_id: str = DEFAULT_TASK) -> Curriculum:
        """The subjects and topics, with the prerequisites that hold in the task."""
        return tutoring.scenario(task_id).curriculum


def _app_for(environment: AnyEnvironment, sessions: SessionStore, settings: Settings) -> FastAPI:
    app = FastAPI(
        title=environment.id,
        description=environment.description(),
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
