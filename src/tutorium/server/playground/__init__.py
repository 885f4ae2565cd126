"""The playground at /web: a static page, and the few routes that only it calls.

Those routes, under /web/api, are private: they change with the page.
"""

from collections.abc import Mapping

from fastapi import APIRouter, FastAPI

from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.dialogue.episode import MAX_MESSAGE
from tutorium.explanation import SUBJECTS
from tutorium.explanation.limits import MAX_RESPONSE_CHARACTERS, MAX_SOURCE_CHARACTERS
from tutorium.server.grading import Grading
from tutorium.server.playground.page import PAGE, PAGE_PATHS, add_page
from tutorium.server.playground.reviewing import add_review
from tutorium.server.playground.watching import TUTORS, add_watching
from tutorium.server.sessions import SessionStore
from tutorium.student import PRESETS
from tutorium.teaching.environment import TeachingEnvironment
from tutorium.tutoring.environment import TutoringEnvironment

__all__ = ["PAGE_PATHS", "add_playground"]

_LIMITS = {
    "passage": MAX_SOURCE_CHARACTERS,
    "explanation": MAX_RESPONSE_CHARACTERS,
    "message": MAX_MESSAGE,
}


def add_playground(
    app: FastAPI, served: Mapping[str, AnyEnvironment], sessions: SessionStore, grading: Grading
) -> None:
    api = APIRouter(prefix=f"{PAGE}/api", include_in_schema=False)

    @api.get("/choices")
    async def choices() -> Json:
        students = {name: preset.description for name, preset in PRESETS.items()}
        return {"students": students, "tutors": TUTORS, "subjects": SUBJECTS, "limits": _LIMITS}

    add_watching(api, served[TutoringEnvironment.path], sessions)
    add_review(api, served[TeachingEnvironment.path], grading)
    app.include_router(api)
    add_page(app)
