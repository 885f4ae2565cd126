"""Where a trainer's explanations are graded: in its own process, or on servers."""

import asyncio
from collections.abc import Sequence
from functools import cache
from typing import Any

from tutorium.errors import InputError
from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.explanation.options import GraderOptions
from tutorium.integrations.remote import RemoteGrader, Urls
from tutorium.support.checks import validated
from tutorium.teaching.batching import GradeQueue


@cache
def shared_queue(options: GraderOptions) -> GradeQueue:
    """One grader a process, however often a trainer copies its tasks and reward functions."""
    return GradeQueue(options.grader())


class TrainerGrading:
    """Takes the fields of `GraderOptions`, or else a server's `url` and `token`. It pickles."""

    def __init__(self, url: Urls | None = None, token: str | None = None, **options: Any) -> None:
        self._options = validated(GraderOptions, options, "the grader's options")
        if url is not None and (chosen := sorted(self._options.model_fields_set)):
            raise InputError(f"with url=, the server chooses {' and '.join(chosen)}")
        if url is None and token is not None:
            raise InputError("token= is for a server, so it needs url=")
        self._remote = None if url is None else RemoteGrader(url, token)

    @property
    def grader(self) -> Grader:
        """This process's. It loads no model until it grades."""
        return shared_queue(self._options).grader

    def grade_many(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        if self._remote is None:
            return self.grader.grade_many(requests)
        return [Grade.from_dict(grade) for grade in self._remote.grade_items(requests)]

    async def grade(self, request: GradeRequest) -> Grade:
        if self._remote is None:
            return await shared_queue(self._options).grade(request)
        return (await asyncio.to_thread(self.grade_many, [request]))[0]
