"""The one grader that every environment shares, behind a bounded queue."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tutorium.errors import InputError
from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.server.failures import BusyError
from tutorium.teaching.batching import MAX_BATCH, GradeQueue


class Grading:
    """Grades off the event loop, in batches, with at most `max_waiting` texts in line."""

    def __init__(self, grader: Grader, max_waiting: int) -> None:
        self.grader, self.max_waiting = grader, max_waiting
        self._queue = GradeQueue(grader)
        self._waiting = 0

    async def grade(self, request: GradeRequest) -> Grade:
        with self._room_for(1):
            return await self._queue.grade(request)

    async def grade_many(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        grades: list[Grade] = []
        with self._room_for(len(requests)):
            # A part at a time, so that other clients' steps get their turn in between.
            for start in range(0, len(requests), MAX_BATCH):
                part = requests[start : start + MAX_BATCH]
                outcomes = await asyncio.gather(
                    *map(self._queue.grade, part), return_exceptions=True
                )
                for outcome in outcomes:
                    if isinstance(outcome, InputError):
                        raise InputError(f"items.{len(grades)}: {outcome}")
                    if isinstance(outcome, BaseException):
                        raise outcome
                    grades.append(outcome)
        return grades

    def load_models(self) -> None:
        self.grader.grade("Ice is frozen water.", "When a lake gets cold enough, it turns solid.")

    @contextmanager
    def _room_for(self, count: int) -> Iterator[None]:
        if count > self.max_waiting:
            raise InputError(f"items: this server takes at most {self.max_waiting} at once")
        if self._waiting + count > self.max_waiting:
            raise BusyError(f"{self._waiting} texts are waiting for the grader; try again later")
        self._waiting += count
        try:
            yield
        finally:
            self._waiting -= count
