"""The eight routes of adaptive-tutor-env. tests/server/ holds the rest of the server's tests."""

import json

import pytest

from tests.server.harness import ACTION, private, running
from tutorium.tutoring import TASKS, Episode, Scenario


@pytest.fixture(scope="module")
def http():
    with running() as client:
        yield client


def test_the_server_describes_itself(http):
    about = http.get("/").json()
    assert about["name"] == "adaptive-tutor-env"
    assert about["environments"]["teaching-env"] == "/explain"
    assert http.get("/health").json() == {"status": "healthy"}
    assert "swagger-ui" in http.get("/docs").text
    assert "/explain/openapi.json" in http.get("/explain/docs").text
    budgets = [(task["id"], task["max_steps"]) for task in http.get("/tasks").json()]
    assert budgets[:3] == list(zip(TASKS, (20, 50, 80), strict=False))


def test_calls_without_a_session_share_one_episode(http):
    local = Episode("single_subject_mastery", 42)
    first = http.post("/reset", json={"task_id": "single_subject_mastery", "seed": 42}).json()
    assert first == {"observation": local.observation(), "reward": 0, "done": False, "info": {}}
    assert http.post("/step", json={"action": ACTION}).json() == local.step(ACTION)._asdict()
    assert http.get("/state").json() == local.state() | {"episode_id": None, "step_count": 1}
    assert http.post("/grade").json() == local.grade()


@pytest.mark.parametrize(
    "body", [b"", b"{}", b'{"seed": null, "task_id": null}', b"\xef\xbb\xbf{}"]
)
def test_reset_needs_no_arguments(http, body):
    observation = http.post("/reset", content=body).json()["observation"]
    assert (observation["task_id"], observation["step"]) == ("single_subject_mastery", 0)


def test_reset_passes_on_every_argument(http):
    options = {"students": "forgetful", "reward": "aligned", "max_steps": 3}
    http.post("/reset", json={"task": "long_term_retention", "seed": 2**64 - 1, **options})
    local = Episode(Scenario("long_term_retention", **options), 2**64 - 1)
    for _ in range(3):
        result = http.post("/step", json={"action": ACTION}).json()
        assert result == local.step(ACTION)._asdict()
    assert result["done"]
    assert result["observation"]["score"] == http.post("/grade").json()["score"]


def test_json_sent_as_a_form_is_still_read(http):
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # what `curl -d` says
    http.post("/reset", content='{"seed": 9}', headers=form)
    assert http.get("/state").json()["seed"] == 9


def step_with(**changes):
    return json.dumps({"action": ACTION | changes})


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/reset", '{"task_id": "cooking"}', 422, ["cooking", "multi_subject_balance"]),
        ("/reset", '{"sead": 1}', 422, ["sead", "seed"]),
        ("/reset", '{"seed": -1}', 422, ["seed", "0"]),
        ("/reset", '{"seed": true}', 422, ["seed", "integer"]),
        ("/reset", '{"max_steps": 0}', 422, ["max_steps"]),
        ("/reset", '{"reward": "big"}', 422, ["big", "aligned"]),
        ("/reset", "[]", 422, ["JSON object", "seed"]),
        ("/step", step_with(subject="art"), 422, ["art", "physics"]),
        ("/step", step_with(topic="knitting"), 422, ["knitting", "geometry"]),
        ("/step", step_with(topic="optics"), 422, ["belongs to physics", "geometry"]),
        ("/step", step_with(difficulty=3), 422, ["difficulty", "2 (hard)"]),
        ("/step", step_with(strategy=[0]), 422, ["strategy", "1 (reinforce)"]),
        ("/step", json.dumps(ACTION), 422, ["unknown field", "action"]),
        ("/step", "", 422, ["action", "required"]),
        ("/step", '{"action": ', 400, ["malformed JSON", "column"]),
        ("/step", '{"action": NaN}', 400, ["malformed JSON"]),
        ("/step", '{"action": "\\ud800"}', 422, ["action"]),
        ("/step", b"\xff\xfe", 400, ["malformed JSON"]),
        pytest.param("/step", "[" * 10_000, 400, ["recursion limit"], id="nested"),
        pytest.param("/step", " " * 4_000_001, 413, ["4 MB"], id="large"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(http, path, body, status, words):
    http.post("/reset", json={"seed": 1})
    before = http.get("/state").json()
    response = http.post(path, content=body)
    assert response.status_code == status
    assert [word for word in words if word not in response.json()["detail"]] == []
    assert http.get("/state").json() == before


def test_a_body_of_undeclared_length_is_limited_too(http):
    response = http.post("/step", content=(b" " * 500_000 for _ in range(9)))
    assert response.status_code == 413


def test_calls_before_a_reset_or_after_the_end_are_refused(http):
    session = private(http)
    for method, path in (("POST", "/step"), ("GET", "/state"), ("POST", "/grade")):
        response = http.request(method, path, json={"action": ACTION}, headers=session)
        assert (response.status_code, "reset" in response.json()["detail"]) == (409, True)
    http.post("/reset", json={"max_steps": 1}, headers=session)
    assert http.post("/step", json={"action": ACTION}, headers=session).json()["done"]
    assert http.post("/step", json={"action": ACTION}, headers=session).status_code == 409
    assert http.get("/state", headers=session).json()["step_count"] == 1
