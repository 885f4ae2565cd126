"""Large, odd and slow requests cost the server little, and the other clients nothing."""

import json
import random
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.explanation.fakes import fake_models
from tests.server.harness import (
    PATIENCE,
    SOURCE,
    TEXT,
    ScriptedGrader,
    ask,
    eventually,
    running,
    socket_to,
    url_of,
)
from tutorium.explanation import Grader
from tutorium.integrations.openenv import TeachingClient
from tutorium.server import grading, load
from tutorium.server.json_text import ValueCounter

BATCH = "/explain/grade_batch"
ITEM = {"source": SOURCE, "response": TEXT}


def figures(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {
        (sample.name.removeprefix("tutorium_grading_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_a_batch_of_empty_items_is_refused_without_being_held(http):
    chunks = [b'{"items":[', *[b"{}," * 21_000] * 1000, b"{}]}"]
    tracemalloc.start()
    try:
        response = http.post(BATCH, content=iter(chunks))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (response.status_code, "1,000,000 JSON values" in response.text) == (413, True)
    assert peak < sum(map(len, chunks)) / 4


@pytest.mark.parametrize("value", [{}, [], 0, ""])
def test_a_flood_of_values_is_refused_on_every_route_and_socket(http, value):
    flood = json.dumps({"type": "step", "data": [value] * 30_000})
    for path in ("/reset", "/lesson/step", "/mcp", "/web/api/review", "/adaptive-tutor-env/task"):
        assert http.post(path, content=flood).status_code == 413
    for path in ("/explain/ws", "/mcp"):
        with socket_to(http, path) as socket:
            socket.send(flood)
            assert "JSON values" in socket.recv(PATIENCE)


@pytest.mark.parametrize(
    "change",
    [
        {"key": {"facts": [0] * 30_000}},
        {"key": json.dumps({"facts": [0] * 30_000})},
        {"concepts": ["lever"] * 30_000},
    ],
)
def test_a_flood_inside_one_item_is_refused_before_it_is_checked(http, change):
    detail = http.post(BATCH, json={"items": [ITEM, ITEM | change]}).json()["detail"]
    assert ("items.1" in detail, "20,000 JSON values" in detail) == (True, True)


def test_values_are_counted_alike_however_they_are_cut_and_text_is_not():
    draw = random.Random(0)
    for _ in range(300):
        texts = ["".join(draw.choices('\\"[{,a', k=draw.randrange(6))) for _ in range(5)]
        data, counter = json.dumps([{text: text} for text in texts]).encode(), ValueCounter()
        size = draw.randrange(1, 9)
        for start in range(0, len(data), size):
            counter.feed(data[start : start + size])
        assert counter.count == 10


def test_large_bodies_share_a_budget_that_small_ones_never_meet(http, monkeypatch):
    monkeypatch.setattr(load, "MAX_HELD_BYTES", 500_000)
    for spaces, status in [(600_000, 429), (400_000, 200), (400_000, 200)]:
        assert http.post("/reset", content=" " * spaces).status_code == status
    monkeypatch.setattr(load, "MAX_HELD_BYTES", 0)
    assert http.post("/reset", json={"seed": 1}).status_code == 200


@pytest.mark.parametrize("half", ["\ud83d", "\ude00\ud83d", "\ud83d😀", "\\ud83d\udc00"])
def test_half_a_surrogate_pair_is_graded_as_it_is_locally(http, half):
    text = TEXT.replace("seesaw", f"see{half}saw") + f" {half}"
    local = Grader(fake_models())
    item = {"source": SOURCE + half, "response": text}
    expected = local.grade(**item).reward
    for body in (
        json.dumps({"items": [ITEM, item]}),
        json.dumps({"items": [ITEM, item]}, ensure_ascii=False).encode(errors="surrogatepass"),
    ):
        assert http.post(BATCH, content=body).json()["results"][1]["reward"] == expected
    review = http.post("/web/api/review", content=json.dumps(item))
    assert review.json()["grade"]["reward"] == expected

    action = {"explanation": text}
    with socket_to(http, "/explain/ws") as socket:
        ask(socket, "reset", {"seed": 1, "episode_id": half})
        reward = ask(socket, "step", action)["data"]["reward"]
    http.post("/explain/reset", json={"seed": 1})
    step = http.post("/explain/step", content=json.dumps({"action": action}))
    assert step.json()["reward"] == reward
    with TeachingClient(url_of(http)) as client:
        client.reset(seed=1)
        assert client.step(action).reward == reward
    http.post("/explain/reset", json={"seed": 1})
    params = {"name": "explain", "arguments": action}
    call = json.dumps({"jsonrpc": "2.0", "id": half, "method": "tools/call", "params": params})
    assert http.post("/explain/mcp", content=call).json()["result"]["data"]["reward"] == reward


@pytest.mark.parametrize("rest", ["NaN]", "[" * 5000, "[" * 900 + "]" * 901, "9" * 5000 + "]", "]"])
def test_half_a_pair_excuses_no_other_fault(http, rest):
    assert http.post("/step", content='["\\ud83d",' + rest).status_code in (400, 422)


class StuckGrader(Grader):
    """Does not finish a batch with the response `slow` until it is freed."""

    def __init__(self):
        super().__init__(fake_models())
        self.stuck, self.free = threading.Event(), threading.Event()

    def grade_many(self, requests):
        if any(request.response == "slow" for request in requests):
            self.stuck.set()
            assert self.free.wait(PATIENCE)
        return super().grade_many(requests)


def test_slow_answers_that_fill_the_line_hold_up_nobody_else(monkeypatch):
    monkeypatch.setattr(grading, "OVERDUE_SECONDS", 0.05)
    grader = StuckGrader()
    with running(grader, max_waiting=50) as http, ThreadPoolExecutor(1) as pool:
        full = {"items": [ITEM | {"response": "slow"}] * 50}
        slow = pool.submit(http.post, BATCH, json=full)
        assert grader.stuck.wait(PATIENCE)
        assert http.post(BATCH, json={"items": [ITEM] * 3}).status_code == 200
        assert http.post(BATCH, json=full).status_code == 429
        assert not slow.done()
        assert figures(http)["queue_texts",] == 50
        grader.free.set()
        assert len(slow.result().json()["results"]) == 50
        after = figures(http)
    assert (after["queue_texts",], after["latency_seconds_count",]) == (0, 2)
    assert (after["texts_total", "graded"], after["texts_total", "turned_away"]) == (53, 50)
    assert after["texts_per_second",] == pytest.approx(53 / 60)
    assert after["latency_seconds_sum",] > 0.05


def test_a_step_is_graded_before_the_batch_that_came_first_is_done(monkeypatch):
    monkeypatch.setattr(grading, "OVERDUE_SECONDS", PATIENCE)
    grader, order = ScriptedGrader(), []
    grade_many = grader.grade_many

    def recorded(requests):
        order.extend(request.response for request in requests)
        return grade_many(requests)

    grader.grade_many = recorded
    grader.free.clear()
    with running(grader) as http, ThreadPoolExecutor(2) as pool:
        pool.submit(http.post, BATCH, json={"items": [ITEM | {"response": " " * 3000}] * 40})
        assert grader.started.wait(PATIENCE)
        pool.submit(http.post, BATCH, json={"items": [ITEM]})
        eventually(lambda: figures(http)["queue_requests",] == 2)
        grader.free.set()
    assert (order.index(TEXT), len(order)) == (1, 41)
