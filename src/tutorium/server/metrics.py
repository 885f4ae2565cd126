"""`GET /metrics`: the grader's line, rate and latency, for Prometheus."""

from collections import deque
from time import monotonic

from fastapi import FastAPI, Response
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

_MEDIA_TYPE = "text/plain; version=0.0.4"
_PREFIX = "tutorium_grading_"
_RATE_SECONDS = 60
_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.waiting = self._gauge("queue_texts", "Texts that wait or are being graded.")
        self.requests = self._gauge("queue_requests", "Requests that those texts belong to.")
        self.capacity = self._gauge("queue_capacity", "The value of --max-waiting.")
        self.texts = Counter(
            f"{_PREFIX}texts", "Texts, by what became of them.", ["outcome"], registry=self.registry
        )
        for outcome in ("graded", "failed", "turned_away"):
            self.texts.labels(outcome)
        self.latency = self._histogram("latency_seconds", "From a request's arrival to its grades.")
        self._batches = self._histogram("batch_seconds", "The grader's time for one batch.")
        self._recent: deque[tuple[float, int]] = deque()
        rate = self._gauge("texts_per_second", "Texts graded in the last minute, a second.")
        rate.set_function(self._rate)

    def record_batch(self, graded: int, failed: int, seconds: float) -> None:
        self.texts.labels("graded").inc(graded)
        self.texts.labels("failed").inc(failed)
        self._batches.observe(seconds)
        self._recent.append((monotonic(), graded))
        self._forget_old()

    def _rate(self) -> float:
        self._forget_old()
        return sum(graded for _, graded in self._recent) / _RATE_SECONDS

    def _forget_old(self) -> None:
        while self._recent and self._recent[0][0] < monotonic() - _RATE_SECONDS:
            self._recent.popleft()

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(_PREFIX + name, meaning, registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(_PREFIX + name, meaning, buckets=_BUCKETS, registry=self.registry)


def add_metrics(app: FastAPI, metrics: Metrics) -> None:
    text: dict[str, object] = {"content": {_MEDIA_TYPE: {}}}

    @app.get("/metrics", tags=["about"], response_class=Response, responses={200: text})
    async def report() -> Response:
        """The grader's line, rate and latency, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=_MEDIA_TYPE)
