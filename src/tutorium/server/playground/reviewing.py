"""A grade, with all that the page draws beside it."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.errors import InputError
from tutorium.explanation import PASS_MARK, GradeRequest
from tutorium.explanation.concepts import build_graph, layout
from tutorium.explanation.limits import MAX_RESPONSE_CHARACTERS
from tutorium.explanation.subjects import weights_for
from tutorium.server.grade_batch import BatchItem
from tutorium.server.grading import Grading
from tutorium.server.wire import answer, read
from tutorium.teaching import grade_request
from tutorium.teaching.environment import TeachingReset


class ReviewRequest(BatchItem):
    passage_id: str | None = None


def add_review(api: APIRouter, teaching: AnyEnvironment, grading: Grading) -> None:
    @api.post("/review")
    async def review(request: Request) -> Response:
        item = _grade_request(await read(request, ReviewRequest), teaching)
        try:
            grade = await grading.grade(item)
        except InputError as error:
            # The page calls it a passage.
            error.args = (str(error).replace("the source", "the passage"),)
            raise
        return answer(
            {
                "grade": grade.to_dict(),
                "pass_mark": PASS_MARK,
                "weights": weights_for(item.subject),
                "graph": await asyncio.to_thread(_drawing, item),
            }
        )


def _grade_request(asked: ReviewRequest, teaching: AnyEnvironment) -> GradeRequest:
    """A passage from the course brings its answer key and concepts, unless it has been edited."""
    if asked.passage_id:
        with suppress(InputError):  # the server may have another course by now
            excerpt = teaching.start(TeachingReset(passage_id=asked.passage_id)).excerpt
            if excerpt.text == asked.source:
                return replace(grade_request(excerpt, asked.response), subject=asked.subject)
    return GradeRequest(**{name: getattr(asked, name) for name in BatchItem.model_fields})


def _drawing(item: GradeRequest) -> Json:
    """The source's concept graph, laid out, and which of its concepts the response names."""
    graph = build_graph(item.source, concepts=item.concepts, prerequisites=item.prerequisites)
    named = {found.concept for found in graph.mentions(item.response[:MAX_RESPONSE_CHARACTERS])}
    drawing = layout(graph)
    nodes = [
        {
            **node,
            "named": node["name"] in named,
            "definition": graph.details[node["name"]].definition,
        }
        for node in drawing["nodes"]
    ]
    return {**drawing, "nodes": nodes}
