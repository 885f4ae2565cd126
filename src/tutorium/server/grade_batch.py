"""`POST /grade_batch`: grading with no session, for trainers that bring their own passages."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from pydantic import Field, field_validator

from tutorium.course.excerpt import named_subject
from tutorium.errors import InputError
from tutorium.explanation import GradeRequest
from tutorium.explanation.source import check_source
from tutorium.explanation.subjects import canonical_subject
from tutorium.server.grading import Grading
from tutorium.server.wire import Arguments, Json, answer, documented_body, read_json
from tutorium.support.checks import validated
from tutorium.support.files import MEGABYTE
from tutorium.teaching import versions

MAX_ITEMS = 4096
MAX_BATCH_BYTES = 64 * MEGABYTE

Outcome = TypeVar("Outcome")


class Item(Arguments):
    """Checked here as far as is cheap, so that a bad last item does not waste the others' work."""

    source: str = Field(examples=["Ice is frozen water."])
    response: str = Field(examples=["Water turns solid when it is cold enough."])
    subject: str | None = Field(None, examples=["physics"])
    concepts: list[str] | None = Field(None, fail_fast=True)
    prerequisites: list[tuple[str, str]] | None = Field(None, fail_fast=True)

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        rest = {name: value for name, value in data.items() if name != "metadata"}
        return rest | {"subject": named_subject(data)}

    @field_validator("source")
    @classmethod
    def _gradable(cls, source: str) -> str:
        check_source(source)
        return source

    @field_validator("subject")
    @classmethod
    def _known_subject(cls, subject: str) -> str | None:
        return canonical_subject(subject)


class Items(Arguments):
    items: list[Item] = Field(max_length=MAX_ITEMS, fail_fast=True)


def add_grade_batch(app: FastAPI, grading: Grading) -> None:
    items = {
        "type": "array",
        "items": Item.model_json_schema(),
        "description": f"up to {MAX_ITEMS}",
    }
    schema = {"type": "object", "properties": {"items": items}, "required": ["items"]}

    @app.post("/grade_batch", tags=["grader"], openapi_extra=documented_body(schema))
    async def grade_batch(request: Request) -> Response:
        """Grade each response against its source. Either every item gets a grade, or none does."""
        document = await read_json(request, MAX_BATCH_BYTES)
        body = await asyncio.to_thread(validated, Items, document, "request")
        requests = [GradeRequest(**dict(item)) for item in body.items]
        grades = await _while_connected(request, grading.grade_many(requests))
        results = [grade.to_dict() for grade in grades]
        return answer({"results": results, "versions": versions(grading.grader)})


async def _while_connected(request: Request, work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """A batch can take many minutes, which a client that has given up should not cost."""
    task = asyncio.create_task(work)
    gone = asyncio.ensure_future(request.receive())  # after the body, only a disconnect can come
    try:
        await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise InputError("the client left before its grades were ready")
        return task.result()
    finally:
        task.cancel()
        gone.cancel()
