"""The playground at /web: a static page, and the few routes that only it calls.

Those routes, under /web/api, are private: they change with the page.
"""

from fastapi import APIRouter, FastAPI

from tutorium.explanation import SUBJECTS
from tutorium.server.environment import AnyEnvironment
from tutorium.server.grading import Grading
from tutorium.server.playground.page import PAGE, PAGE_PATHS, add_page
from tutorium.server.playground.reviewing import add_review
from tutorium.server.playground.watching import TUTORS, add_watching
from tutorium.server.sessions import SessionStore
from tutorium.server.wire import Json
from tutorium.student import PRESETS

__all__ = ["PAGE_PATHS", "add_playground"]


def add_playground(
    app: FastAPI, tutoring: AnyEnvironment, sessions: SessionStore, grading: Grading
) -> None:
    api = APIRouter(prefix=f"{PAGE}/api", include_in_schema=False)

    @api.get("/choices")
    async def choices() -> Json:
        students = {name: preset.description for name, preset in PRESETS.items()}
        return {"students": students, "tutors": TUTORS, "subjects": SUBJECTS}

    add_watching(api, tutoring, sessions)
    add_review(api, grading)
    app.include_router(api)
    add_page(app)
