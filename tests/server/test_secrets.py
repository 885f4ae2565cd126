"""What a client must not reach: a hidden student, a file, or anything without the token."""

import json

import pytest
from websockets.exceptions import InvalidStatus

from tests.server.harness import ACTION, ask, private, running, socket_to

OBSERVE = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "observe"}}


def everything_seen(http, seed):
    """Every route's answer before and after one step of a hidden student."""
    session = private(http)

    def look():
        with socket_to(http, additional_headers=session) as socket:
            over_socket = ask(socket, "state")
        return [
            over_socket,
            http.get("/state", headers=session).json(),
            http.post("/grade", headers=session).json(),
            http.get("/web/api/outline", headers=session).json(),
            http.post("/mcp", json=OBSERVE, headers=session).json(),
        ]

    first = http.post("/reset", json={"task_id": "hidden_student", "seed": seed}, headers=session)
    before = look()
    step = http.post("/step", json={"action": ACTION}, headers=session).json()
    assert http.post("/grade", headers=session).status_code == 409
    return step["observation"]["last_correct"], json.dumps([first.json(), before, step, look()])


def test_hidden_students_who_answer_alike_look_the_same_on_every_route(http):
    seen = {everything_seen(http, seed) for seed in [None, *range(12)]}
    assert sorted(correct for correct, _ in seen) == [False, True]


def test_a_finished_hidden_episode_shows_its_score_and_no_seed(http):
    http.post("/reset", json={"task_id": "hidden_student", "seed": 987654321, "max_steps": 1})
    answers = [http.post("/step", json={"action": ACTION}), http.get("/state"), http.post("/grade")]
    assert 0 < answers[-1].json()["score"] < 1
    for word in ("987654321", "seed", "masteries", "fatigue"):
        assert not any(word in answer.text for answer in answers)


@pytest.mark.parametrize("field", ["students", "curriculum", "course"])
@pytest.mark.parametrize("mount", ["", "/explain"])
def test_no_request_can_name_a_file(http, tmp_path, mount, field):
    file = tmp_path / "mine.yaml"
    refusals = []
    for _ in ("missing", "present"):
        response = http.post(f"{mount}/reset", json={field: str(file)})
        refusals.append((response.status_code, response.text))
        file.write_text("learning_rate: 2")
    assert refusals[0] == refusals[1]
    assert refusals[0][0] == 422


def test_the_token_guards_every_route_but_health_the_docs_and_the_page():
    with running(token="s3cret") as http:
        for mount in (
            http.get("/", headers={"Authorization": "bearer s3cret"})
            .json()["environments"]
            .values()
        ):
            mount = mount.rstrip("/")
            assert http.get(f"{mount}/docs").status_code == 200
            document = http.get(f"{mount}/openapi.json").json()
            assert "HTTPBearer" in document["components"]["securitySchemes"]
            for path, methods in document["paths"].items():
                for method in methods:
                    status = http.request(method, mount + path).status_code
                    assert status == (200 if path == "/health" else 401)
            for path in ("/ws", "/mcp"):
                with pytest.raises(InvalidStatus, match="401"), socket_to(http, mount + path):
                    pass
        assert http.get("/web").is_success
        for route in ("choices", "outline", "tutor_step", "review"):
            assert http.post(f"/web/api/{route}").status_code == 401
        for wrong in (b"Bearer s3cre", b"Bearer s3cret!", b"Basic s3cret", b"Bearer \xe9"):
            assert http.post("/reset", headers={"Authorization": wrong}).status_code == 401
        right = {"Authorization": "Bearer s3cret"}
        assert http.post("/reset", headers=right).status_code == 200
        with socket_to(http, additional_headers=right) as socket:
            assert ask(socket, "reset")["type"] == "observation"
