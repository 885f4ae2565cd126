"""Grading for event loops: off the loop, and in batches."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TYPE_CHECKING

from tutorium.errors import ModelError
from tutorium.support.chat import is_declined

if TYPE_CHECKING:
    from tutorium.explanation import Grade, Grader, GradeRequest

MAX_BATCH = 64


class GradeQueue:
    """Grades on one thread of its own. Requests that wait together are graded as one batch.

    It belongs to no event loop, so any number of loops and threads may share it. A request that
    the grader refuses or trips over, or that a judge declines, fails alone; a model's failure
    reaches its whole batch.
    """

    def __init__(self, grader: "Grader") -> None:
        self.grader = grader
        self._waiting: SimpleQueue[tuple[GradeRequest, Future[Grade]]] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tutorium-grader")

    async def grade(self, request: "GradeRequest") -> "Grade":
        future: Future[Grade] = Future()
        result = asyncio.wrap_future(future)
        self._waiting.put((request, future))
        # Not at once, so that the other tasks that are ready now can join the batch.
        asyncio.get_running_loop().call_soon(self._thread.submit, self._grade_waiting)
        return await result

    def _grade_waiting(self) -> None:
        taken = [self._waiting.get() for _ in range(min(self._waiting.qsize(), MAX_BATCH))]
        wanted = [job for job in taken if job[1].set_running_or_notify_cancel()]
        if wanted:
            self._settle(wanted)

    def _settle(self, jobs: list[tuple["GradeRequest", "Future[Grade]"]]) -> None:
        try:
            grades = self.grader.grade_many([request for request, _ in jobs])
        except Exception as error:
            is_of_one = is_declined(error) or not isinstance(error, ModelError)
            for job in jobs:
                if is_of_one and len(jobs) > 1:
                    self._settle([job])
                else:
                    job[1].set_exception(error)
        else:
            for (_, future), grade in zip(jobs, grades, strict=True):
                future.set_result(grade)
