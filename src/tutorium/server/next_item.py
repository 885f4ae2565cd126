"""`POST /next`: a real learner's next item, from their history. The server keeps nothing."""

import math
from functools import cache
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field, StrictFloat, WithJsonSchema

from tutorium.core.wire import Arguments, Json
from tutorium.errors import InputError
from tutorium.evaluation.compare_tutors import DEFAULT_TUTORS
from tutorium.evaluation.tutoring import versions
from tutorium.learners import Recommender
from tutorium.learners.clock import seconds_of
from tutorium.learners.recommender import DEFAULT_REPEAT_AFTER
from tutorium.server.failures import TooLargeError
from tutorium.server.wire import answer, documented_body, read_json
from tutorium.student import PRESETS, Population
from tutorium.support.checks import unknown, validated
from tutorium.tutoring.environment import preset

MAX_ANSWERS = 20_000
MAX_VALUES = 250_000
# A tutor is shown every skill after every answer.
MAX_SHOWN_TO_A_TUTOR = 500_000

Name = Annotated[str, Field(max_length=2_000)]
SkillNames = Name | Annotated[list[Name], Field(max_length=50)]
Time = Annotated[StrictFloat | Name, Field(description="ISO 8601, or seconds since 1970")]


class PastAnswer(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    item: Name | None = None
    skill: SkillNames | None = Field(None, description="needed for an item that was not fitted")
    correct: bool
    time: Time | None = None


class NextRequest(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    student: Name = "learner"
    # The schema in place, since the OpenAPI document has nowhere for a reference to point.
    history: list[Annotated[PastAnswer, WithJsonSchema(PastAnswer.model_json_schema())]] = Field(
        [], max_length=MAX_ANSWERS, fail_fast=True
    )
    students: str | dict[str, Any] | None = Field(
        None, description="a preset or a population; by default the server's", examples=["mixed"]
    )
    pool: list[Name] | dict[Name, SkillNames | None] | None = None
    policy: str | None = Field(None, json_schema_extra={"enum": [*DEFAULT_TUTORS, None]})
    repeat_after: int = Field(DEFAULT_REPEAT_AFTER, ge=0, strict=True)
    no_repeats: bool = False
    now: Time | None = None


def add_next_item(app: FastAPI, own_students: Population | None) -> None:
    @cache
    def recommender_for(name: str | None) -> Recommender:
        if (students := preset(name) or own_students) is None:
            raise InputError(
                "students: the server was started without --students, so give a fitted "
                f"population or one of {', '.join(PRESETS)}"
            )
        return Recommender(students)

    def respond(document: object) -> Json:
        asked = validated(NextRequest, document, "request")
        if isinstance(asked.students, dict):
            usual = Recommender(validated(Population, asked.students, "request: students"))
        else:
            usual = recommender_for(asked.students)
        return _recommend(usual, asked) | {"versions": versions()}

    @app.post(
        "/next", tags=["learners"], openapi_extra=documented_body(NextRequest.model_json_schema())
    )
    async def next_item(request: Request) -> Response:
        """A learner's next item, masteries and the reason, from their first attempts so far."""
        document = await read_json(request, most_values=MAX_VALUES)
        return answer(await run_in_threadpool(respond, document))


def _recommend(usual: Recommender, asked: NextRequest) -> Json:
    if asked.policy not in (None, *DEFAULT_TUTORS):  # any other name would be a file or a class
        raise unknown("policy", asked.policy, DEFAULT_TUTORS)
    if asked.policy and len(asked.history) * len(usual.bank.skills) > MAX_SHOWN_TO_A_TUTOR:
        raise TooLargeError(
            f"with a policy, answers times skills may not pass {MAX_SHOWN_TO_A_TUTOR:,}"
        )
    recommender = usual.varied(asked.policy, None if asked.no_repeats else asked.repeat_after)
    history, learner = asked.history, recommender.learner(asked.student)
    if all(each.time is not None for each in history):
        history = sorted(history, key=lambda each: seconds_of(each.time or 0))
    now = math.inf if asked.now is None else seconds_of(asked.now)
    for each in history:
        if each.time is None or seconds_of(each.time) <= now:
            learner.record(each.item, each.correct, skill=each.skill, time=each.time)
    choice = recommender.next(learner, now=asked.now, pool=asked.pool)
    return choice.to_dict() | {"unplaced": learner.unplaced}
