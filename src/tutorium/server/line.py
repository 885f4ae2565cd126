"""The order in which waiting texts reach the grader: self-clocked fair queueing, on two levels.

Addresses share the grader equally, by characters, and so do the requests from one address. Each
has a clock, which a text moves on by its cost; whoever's would then be earliest goes next.
"""

import asyncio
import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

from tutorium.explanation import Grade, GradeRequest
from tutorium.explanation.limits import MAX_RESPONSE_CHARACTERS

# Even an empty response takes some work, and one past the grader's limit takes no more.
_LEAST_COST = 200


def cost_of(request: GradeRequest) -> int:
    return _LEAST_COST + min(len(request.response), MAX_RESPONSE_CHARACTERS)


@dataclass(eq=False)
class Job:
    """One request's texts. Once `result` is done, even by cancelling, the rest are dropped."""

    address: str
    requests: Sequence[GradeRequest]
    result: asyncio.Future[list[Grade]]
    arrived: float = field(default_factory=monotonic)
    grades: list[Grade] = field(default_factory=list)
    taken: int = 0
    due: int = 0

    @property
    def next_cost(self) -> int:
        return cost_of(self.requests[self.taken])

    def __lt__(self, other: "Job") -> bool:
        return (self.due, self.arrived) < (other.due, other.arrived)


@dataclass
class _Client:
    served: int  # on the line's clock
    clock: int = 0  # for its own jobs
    jobs: list[Job] = field(default_factory=list)  # a heap

    @property
    def due(self) -> int:
        return self.served + self.jobs[0].next_cost


class WaitingLine:
    def __init__(self) -> None:
        self._clients: dict[str, _Client] = {}
        self._clock = 0

    def add(self, job: Job) -> None:
        client = self._clients.setdefault(job.address, _Client(self._clock))
        job.due = client.clock + job.next_cost
        heapq.heappush(client.jobs, job)

    def drop(self, job: Job) -> None:
        client = self._clients.get(job.address)
        if client is not None and job.taken < len(job.requests) and job in client.jobs:
            client.jobs.remove(job)
            heapq.heapify(client.jobs)
            if not client.jobs:
                del self._clients[job.address]

    def take(self, budget: float, may_go: Callable[[Job], bool]) -> list[tuple[Job, GradeRequest]]:
        """The next texts, up to a cost of `budget`, but at least one if any may go."""
        texts: list[tuple[Job, GradeRequest]] = []
        passed: list[tuple[_Client, Job]] = []
        while waiting := [client for client in self._clients.values() if client.jobs]:
            client = min(waiting, key=lambda client: client.due)
            job = client.jobs[0]
            if job.result.done() or not may_go(job):
                passed.append((client, heapq.heappop(client.jobs)))
                continue
            budget -= job.next_cost
            if texts and budget < 0:
                break
            texts.append((job, job.requests[job.taken]))
            self._advance(client)
        for client, job in passed:
            heapq.heappush(client.jobs, job)
        self._clients = {address: one for address, one in self._clients.items() if one.jobs}
        return texts

    def _advance(self, client: _Client) -> None:
        client.served = client.due
        self._clock = max(self._clock, client.served)
        job = heapq.heappop(client.jobs)
        client.clock = max(client.clock, job.due)
        job.taken += 1
        if job.taken < len(job.requests):
            job.due += job.next_cost
            heapq.heappush(client.jobs, job)
