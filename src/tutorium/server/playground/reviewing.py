"""A grade, with all that the page draws beside it."""

import asyncio

from fastapi import APIRouter, Request, Response

from tutorium.explanation import PASS_MARK, GradeRequest
from tutorium.explanation.concepts import build_graph, layout
from tutorium.explanation.limits import MAX_RESPONSE_CHARACTERS
from tutorium.explanation.subjects import weights_for
from tutorium.server.grade_batch import Item
from tutorium.server.grading import Grading
from tutorium.server.wire import Json, answer, read


def add_review(api: APIRouter, grading: Grading) -> None:
    @api.post("/review")
    async def review(request: Request) -> Response:
        item = await read(request, Item)
        grade = await grading.grade(GradeRequest(**dict(item)))
        return answer(
            {
                "grade": grade.to_dict(),
                "pass_mark": PASS_MARK,
                "weights": weights_for(item.subject),
                "graph": await asyncio.to_thread(_drawing, item),
            }
        )


def _drawing(item: Item) -> Json:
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
