"""Grading on a `tutorium serve`, through its stateless batch route."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx

from tutorium.errors import InputError, ModelError
from tutorium.support.addresses import TOKEN_VARIABLE, authorization, check_url, may_use_proxy
from tutorium.support.files import MEGABYTE

ROUTE = "/explain/grade_batch"
# Within the server's limits on one request.
MAX_ITEMS = 4096
MAX_BYTES = 60 * MEGABYTE

# A training run should outlast a restart of its grader.
_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0)
_PASSING_STATUSES = (429, 502, 503, 504)
# Enough for a server on a small CPU that must first download its models.
_SECONDS_TO_START, _SECONDS_AN_ITEM = 900.0, 30.0
_MOST_DETAIL_SHOWN = 500


@dataclass(frozen=True)
class RemoteGrader:
    """`url` is the server's root, its `/explain`, or the route itself.

    Without a `token`, it sends $TUTORIUM_TOKEN if that is set.
    """

    url: str
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        check_url("the server's url", self.url)

    def grade_items(self, items: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """One grade an item, in order. An item that gets none raises."""
        root = self.url.rstrip("/").removesuffix(ROUTE).removesuffix("/explain")
        headers = {"Content-Type": "application/json"} | authorization(self.token)
        timeout = httpx.Timeout(_SECONDS_TO_START + _SECONDS_AN_ITEM * len(items), connect=10.0)
        with httpx.Client(
            base_url=root, headers=headers, timeout=timeout, trust_env=may_use_proxy(root)
        ) as client:
            return [grade for part in _parts(items) for grade in self._grade(client, part)]

    def _grade(self, client: httpx.Client, part: list[str]) -> list[dict[str, Any]]:
        response = self._post(client, f'{{"items":[{",".join(part)}]}}')
        status, detail = response.status_code, response.text[:_MOST_DETAIL_SHOWN]
        if status in (401, 403):
            raise ModelError(f"{self.url} refused the token; pass token= or set {TOKEN_VARIABLE}")
        if status in (400, 413, 422):
            raise InputError(f"{self.url} refused the batch (HTTP {status}): {detail}")
        if not response.is_success:
            raise ModelError(f"grading on {self.url} failed (HTTP {status}): {detail}")
        try:
            grades: list[dict[str, Any]] = response.json()["results"]
            complete = len(grades) == len(part) and all(0 <= g["reward"] <= 1 for g in grades)
        except (ValueError, KeyError, TypeError):
            complete = False
        if not complete:
            raise ModelError(f"{self.url} did not answer with a grade for each item: {detail}")
        return grades

    def _post(self, client: httpx.Client, body: str) -> httpx.Response:
        pauses = iter(_PAUSES)
        while True:
            pause = next(pauses, None)
            try:
                response = client.post(ROUTE, content=body)
                if pause is None or response.status_code not in _PASSING_STATUSES:
                    return response
            except httpx.TransportError as error:
                if pause is None or isinstance(error, httpx.ReadTimeout):
                    raise ModelError(f"no answer from {self.url}: {error}") from error
            time.sleep(pause)


def remote_grader(
    url: str | None, token: str | None, device: str | None, nli: str | None
) -> RemoteGrader | None:
    """The grader at `url`, or None where a trainer's options ask for one in its own process."""
    if url is not None and (device is not None or nli is not None):
        raise InputError("with url=, the server chooses the device and the NLI model")
    if url is None and token is not None:
        raise InputError("token= is for a server, so it needs url=")
    return None if url is None else RemoteGrader(url, token)


def _parts(items: Sequence[Mapping[str, Any]]) -> Iterator[list[str]]:
    """The items as JSON, in as few requests as the limits allow."""
    part: list[str] = []
    size = 0
    for item in items:
        text = json.dumps({name: value for name, value in item.items() if value is not None})
        if part and (len(part) == MAX_ITEMS or size + len(text) > MAX_BYTES):
            yield part
            part, size = [], 0
        part.append(text)
        size += len(text)
    if part:
        yield part
