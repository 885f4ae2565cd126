"""Grading on one or more `tutorium serve`, through their stateless batch route.

A step is cut into parts, and each server takes the next part when it is free. A server that fails
gives its part back, and rejoins once it answers again.
"""

import asyncio
import json
import math
import random
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import httpx
from anyio.from_thread import start_blocking_portal
from pydantic_core import to_jsonable_python

from tutorium.errors import InputError, ModelError
from tutorium.support.addresses import TOKEN_VARIABLE, authorization, check_url, may_use_proxy
from tutorium.support.checks import printable
from tutorium.support.files import MEGABYTE

if TYPE_CHECKING:
    from tutorium.explanation import GradeRequest

ROUTE = "/explain/grade_batch"
# Within the server's limits on one request.
MAX_ITEMS = 512
MAX_BYTES = 60 * MEGABYTE

Urls = str | Sequence[str]
Json = dict[str, Any]

# A training run should outlast a restart of its grader.
_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0)
_PASSING_STATUSES = (429, 502, 503, 504)
# Enough for a server on a small CPU that must first download its models.
_SECONDS_TO_START, _SECONDS_AN_ITEM = 900.0, 30.0
# A machine that loses its power closes no connection, so a silent server is asked if it is there.
_SECONDS_BETWEEN_PROBES, _SECONDS_FOR_A_PROBE = 10.0, 30.0
# Several, so that a fast server can do more of a step than a slow one.
_PARTS_A_SERVER = 4
_MOST_DETAIL_SHOWN = 500


class _Part(NamedTuple):
    start: int
    items: list[str]  # as JSON


class _ServerFailedError(ModelError):
    """Another server may do better."""


class _PassingError(_ServerFailedError):
    """So may the same one, later."""


@dataclass
class _Server:
    url: str
    suspect: bool = False
    versions: Json | None = None


@dataclass(frozen=True)
class RemoteGrader:
    """`url` is a server's root, its `/explain`, or the route itself. Several are given as a list,
    or with commas between them.

    Without a `token`, it sends $TUTORIUM_TOKEN if that is set.
    """

    url: Urls
    token: str | None = field(default=None, repr=False)
    _servers: list[_Server] = field(default_factory=list, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        urls = self.url.split(",") if isinstance(self.url, str) else self.url
        if not (isinstance(urls, Sequence) and urls and all(isinstance(u, str) for u in urls)):
            raise InputError("url= takes a server's address, or a list of one or more")
        for url in urls:
            check_url("the server's url", url.strip())
        roots = (u.strip().rstrip("/").removesuffix(ROUTE).removesuffix("/explain") for u in urls)
        self._servers.extend(map(_Server, dict.fromkeys(roots)))

    def grade_items(self, items: Sequence["Mapping[str, Any] | GradeRequest"]) -> list[Json]:
        """One grade an item, in order. An item that gets none raises."""
        if not items:
            return []
        shares = len(self._servers) * _PARTS_A_SERVER if len(self._servers) > 1 else 1
        parts = list(_parts(items, min(MAX_ITEMS, math.ceil(len(items) / shares))))
        step = _SharedStep(parts, self._servers, authorization(self.token))
        with start_blocking_portal() as portal:  # the caller's thread may have a loop of its own
            return portal.call(step.grade)


class _SharedStep:
    def __init__(self, parts: list[_Part], servers: list[_Server], bearer: dict[str, str]) -> None:
        self._parts, self._servers = parts, servers
        self._headers = {"Content-Type": "application/json"} | bearer
        self._waiting = deque(parts)
        self._given_back = asyncio.Event()
        self._grades: dict[int, list[Json]] = {}

    async def grade(self) -> list[Json]:
        # Shuffled, so that steps of one item spread too; and not by the trainer's generator.
        servers = random.SystemRandom().sample(self._servers, len(self._servers))
        workers = [asyncio.create_task(self._work_for(server)) for server in servers]
        failures = []
        try:
            for worker in asyncio.as_completed(workers):
                try:
                    await worker
                except _ServerFailedError as failure:
                    failures.append(str(failure))
                else:
                    return [grade for part in self._parts for grade in self._grades[part.start]]
            raise ModelError("; ".join(failures))
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    async def _work_for(self, server: _Server) -> None:
        """Returns when the whole step is graded, and raises when this server is given up."""
        pauses = iter(_PAUSES)
        while len(self._grades) < len(self._parts):
            if not self._waiting:
                self._given_back.clear()
                await self._given_back.wait()
                continue
            try:
                await self._grade_next(server)
                pauses = iter(_PAUSES)
            except _ServerFailedError as failure:
                server.suspect, server.versions = True, None
                pause = next(pauses, None)
                if pause is None or not isinstance(failure, _PassingError):
                    raise
                await asyncio.sleep(pause)

    async def _grade_next(self, server: _Server) -> None:
        async with httpx.AsyncClient(
            base_url=server.url, headers=self._headers, trust_env=may_use_proxy(server.url)
        ) as client:
            if server.suspect:  # it must not sit on a part that another could grade
                await _probe(client, server)
                server.suspect = False
            if not self._waiting:
                return
            part = self._waiting.popleft()
            try:
                response = await _post(client, server, part)
                self._grades[part.start], server.versions = _read(response, server, part)
            except _ServerFailedError:
                self._waiting.appendleft(part)
                self._given_back.set()
                raise
        self._require_same_grader(server)

    def _require_same_grader(self, server: _Server) -> None:
        for other in self._servers:
            if other.versions not in (None, server.versions):
                raise ModelError(
                    f"{server.url} and {other.url} would score the same answer differently: "
                    + printable(f"one has {server.versions} and the other {other.versions}")
                )


async def _post(client: httpx.AsyncClient, server: _Server, part: _Part) -> httpx.Response:
    timeout = httpx.Timeout(_SECONDS_TO_START + _SECONDS_AN_ITEM * len(part.items), connect=10.0)
    body = f'{{"items":[{",".join(part.items)}]}}'
    post = asyncio.create_task(client.post(ROUTE, content=body, timeout=timeout))
    watch = asyncio.create_task(_watch(client, server))
    try:
        await asyncio.wait([post, watch], return_when=asyncio.FIRST_COMPLETED)
        return post.result() if post.done() else watch.result()
    except httpx.RequestError as error:
        kind = _ServerFailedError if isinstance(error, httpx.ReadTimeout) else _PassingError
        raise kind(f"no answer from {server.url}: {error!r}") from error
    finally:
        post.cancel()
        watch.cancel()
        await asyncio.gather(post, watch, return_exceptions=True)


async def _watch(client: httpx.AsyncClient, server: _Server) -> NoReturn:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_PROBES)
        await _probe(client, server)


async def _probe(client: httpx.AsyncClient, server: _Server) -> None:
    try:
        await client.get("/health", timeout=_SECONDS_FOR_A_PROBE)
    except httpx.RequestError as error:
        raise _PassingError(f"no answer from {server.url}: {error!r}") from error


def _read(response: httpx.Response, server: _Server, part: _Part) -> tuple[list[Json], Json]:
    """The grades, and what they depend on."""
    status, detail = response.status_code, printable(response.text[:_MOST_DETAIL_SHOWN])
    if status == 401:
        raise ModelError(f"{server.url} refused the token; pass token= or set {TOKEN_VARIABLE}")
    if status in (400, 413, 422):
        what = f"the items from number {part.start} on" if part.start else "the batch"
        raise InputError(f"{server.url} refused {what} (HTTP {status}): {detail}")
    if not response.is_success:
        kind = _PassingError if status in _PASSING_STATUSES else _ServerFailedError
        raise kind(f"grading on {server.url} failed (HTTP {status}): {detail}")
    try:
        document = response.json()
        grades, versions = document["results"], dict(document.get("versions", {}))
        complete = len(grades) == len(part.items) and all(0 <= g["reward"] <= 1 for g in grades)
    except (ValueError, KeyError, TypeError):
        complete = False
    if not complete:
        raise _ServerFailedError(
            f"{server.url} did not answer with a grade for each item: {detail}"
        )
    versions.pop("tutorium", None)  # a release that changes a score raises the grader's version
    return grades, versions


def _parts(items: Sequence["Mapping[str, Any] | GradeRequest"], most: int) -> Iterator[_Part]:
    """Neighbours stay together, since a group's answers share their passage's analysis."""
    part, size = _Part(0, []), 0
    for index, item in enumerate(items):
        fields = item if isinstance(item, Mapping) else asdict(item)
        given = {name: value for name, value in fields.items() if value is not None}
        text = json.dumps(given, default=to_jsonable_python)
        if part.items and (len(part.items) == most or size + len(text) > MAX_BYTES):
            yield part
            part, size = _Part(index, []), 0
        part.items.append(text)
        size += len(text)
    yield part
