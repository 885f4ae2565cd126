"""The one grader that every environment shares, behind a bounded and fair line."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

from tutorium.errors import InputError
from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.server.failures import BusyError
from tutorium.server.line import Job, WaitingLine, cost_of
from tutorium.server.load import client_address
from tutorium.server.metrics import Metrics
from tutorium.teaching.batching import GradeQueue

# A batch is sized to take this long: a few texts on a CPU, and hundreds on a GPU.
TURN_SECONDS = 2.0
# A batch cannot be interrupted, so once it has taken this long a second thread serves the others.
OVERDUE_SECONDS = 3.0
# In characters: a first turn, before the grader's speed is known, and a long text.
_FIRST_BUDGET, _LONG_TEXT = 4_000, 8_000


class _Turn(NamedTuple):
    jobs: set[Job]
    started: float
    task: asyncio.Task[None]


class Grading:
    """Grades off the event loop, in batches. Only the event loop touches its state."""

    def __init__(self, grader: Grader, max_waiting: int) -> None:
        self.grader, self.max_waiting = grader, max_waiting
        self._line = WaitingLine()
        self._threads = (GradeQueue(grader), GradeQueue(grader))
        self._turns: dict[GradeQueue, _Turn] = {}
        self._budget: float = _FIRST_BUDGET
        self._jobs: set[Job] = set()
        self._places: Counter[str] = Counter()  # by address
        self.metrics = Metrics()
        self.metrics.waiting.set_function(
            lambda: sum(len(job.requests) - len(job.grades) for job in self._jobs)
        )
        self.metrics.requests.set_function(lambda: len(self._jobs))
        self.metrics.capacity.set(max_waiting)

    async def grade(self, request: GradeRequest) -> Grade:
        return (await self._wait_for([request]))[0]

    async def grade_many(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        """A refused text is named by its index."""
        try:
            return await self._wait_for(requests) if requests else []
        except _RefusedTextError as error:
            raise InputError(f"items.{error.index}: {error}") from error

    def load_models(self) -> None:
        self.grader.grade("Ice is frozen water.", "When a lake gets cold enough, it turns solid.")

    async def _wait_for(self, requests: Sequence[GradeRequest]) -> list[Grade]:
        loop = asyncio.get_running_loop()
        job = Job(client_address.get(), requests, loop.create_future())
        with self._in_line(job):
            loop.call_soon(self._start_turn)  # not at once, so that ready tasks join the batch
            grades = await job.result
        self.metrics.latency.observe(monotonic() - job.arrived)
        return grades

    @contextmanager
    def _in_line(self, job: Job) -> Iterator[None]:
        count = len(job.requests)
        if count > self.max_waiting:
            raise InputError(f"items: this server takes at most {self.max_waiting} at once")
        if not self._has_room(job.address, count):
            self.metrics.texts.labels("turned_away").inc(count)
            waiting = self._places.total()
            raise BusyError(f"{waiting} texts are waiting for the grader; try again later")
        self._jobs.add(job)
        self._places[job.address] += count
        self._line.add(job)
        try:
            yield
        finally:
            self._jobs.remove(job)
            self._places -= {job.address: count}
            self._line.drop(job)

    def _has_room(self, address: str, count: int) -> bool:
        """Whoever filled the line cannot shut out a request that asks only for an equal share."""
        total = self._places.total() + count
        addresses = len(self._places) + (address not in self._places)
        within_share = (
            count <= self.max_waiting // (len(self._jobs) + 1)
            or self._places[address] + count <= self.max_waiting // addresses
        )
        return total <= self.max_waiting * (2 if within_share else 1)

    def _start_turn(self) -> None:
        free = [thread for thread in self._threads if thread not in self._turns]
        turns = self._turns.values()
        if not free or any(monotonic() - turn.started < OVERDUE_SECONDS for turn in turns):
            return
        slow = {job for turn in turns for job in turn.jobs}
        addresses = {job.address for job in slow}

        def may_go(job: Job) -> bool:
            """The second thread is not for more of what holds up the first."""
            return job not in slow and (job.address not in addresses or job.next_cost < _LONG_TEXT)

        if texts := self._line.take(self._budget, may_go):
            task = asyncio.create_task(self._take_turn(free[0], texts))
            self._turns[free[0]] = _Turn({job for job, _ in texts}, monotonic(), task)

    async def _take_turn(self, thread: GradeQueue, texts: list[tuple[Job, GradeRequest]]) -> None:
        started = monotonic()
        # A little late, since a loop's timers may be coarser than the clock.
        overdue = asyncio.get_running_loop().call_later(1.05 * OVERDUE_SECONDS, self._start_turn)
        try:
            outcomes = await asyncio.gather(
                *(thread.grade(request) for _, request in texts), return_exceptions=True
            )
        finally:
            overdue.cancel()
            del self._turns[thread]
        seconds = monotonic() - started
        cost = sum(cost_of(request) for _, request in texts)
        fitting = cost * TURN_SECONDS / max(seconds, 1e-3)
        self._budget = min(fitting, max(self._budget, 2 * cost))
        failed = sum(isinstance(outcome, BaseException) for outcome in outcomes)
        self.metrics.record_batch(len(texts) - failed, failed, seconds)
        for (job, _), outcome in zip(texts, outcomes, strict=True):
            _deliver(job, outcome)
        self._start_turn()


class _RefusedTextError(InputError):
    def __init__(self, cause: InputError, index: int) -> None:
        super().__init__(str(cause))
        self.index = index


def _deliver(job: Job, outcome: Grade | BaseException) -> None:
    """A job is in one turn at a time, so its outcomes come in order."""
    if job.result.done():
        return
    if isinstance(outcome, InputError):
        job.result.set_exception(_RefusedTextError(outcome, len(job.grades)))
    elif isinstance(outcome, BaseException):
        job.result.set_exception(outcome)
    else:
        job.grades.append(outcome)
        if len(job.grades) == len(job.requests):
            job.result.set_result(job.grades)
