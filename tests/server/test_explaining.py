import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.explanation.fakes import fake_models
from tests.server.harness import (
    ACTION,
    PATIENCE,
    SOURCE,
    TEXT,
    ScriptedGrader,
    ask,
    eventually,
    private,
    running,
    socket_to,
)
from tutorium.explanation import Grader
from tutorium.teaching import TeachingEpisode

STEP = {"action": {"explanation": TEXT}}
ITEM = {"source": SOURCE, "response": TEXT}


def as_json(document):
    return json.loads(json.dumps(document))


def send_step(socket):
    socket.send(json.dumps({"type": "step", "data": STEP["action"]}))


def settle(http):
    """Wait for what was sent earlier to reach the server: it takes turns in order of arrival."""
    for _ in range(3):
        http.get("/health")


def test_a_served_explanation_gets_the_local_grade(http):
    local = TeachingEpisode(seed=5, subject="physics")
    first = http.post("/explain/reset", json={"seed": 5, "subject": "physics"}).json()
    assert first["observation"] == local.observation()
    expected = local.step(STEP["action"], Grader(fake_models()))
    assert http.post("/explain/step", json=STEP).json() == as_json(expected._asdict())
    assert http.post("/explain/grade").json() == local.grade()
    assert http.post("/explain/step", json=STEP).status_code == 409


def test_an_empty_explanation_scores_nothing_and_a_missing_one_is_refused(http):
    http.post("/explain/reset")
    assert http.post("/explain/step", json={"action": ACTION}).status_code == 422
    result = http.post("/explain/step", json={"action": {"explanation": ""}}).json()
    assert (result["reward"], result["done"]) == (0, True)


@pytest.mark.parametrize("field", ["subject", "split", "passage_id", "task_id"])
def test_an_unknown_choice_is_refused(http, field):
    assert http.post("/explain/reset", json={field: "cooking"}).status_code == 422


def test_a_failed_model_is_never_a_score_and_the_step_can_be_repeated():
    grader = ScriptedGrader()
    with running(grader) as http, socket_to(http, "/explain/ws") as socket:
        http.post("/explain/reset")
        ask(socket, "reset")
        grader.broken = True
        response = http.post("/explain/step", json=STEP)
        assert (response.status_code, "NLI model" in response.json()["detail"]) == (503, True)
        assert http.post("/explain/grade_batch", json={"items": [ITEM]}).status_code == 503
        assert "NLI model" in ask(socket, "step", STEP["action"])["data"]["message"]
        grader.broken = False
        assert http.post("/explain/step", json=STEP).json()["done"]
        assert ask(socket, "step", STEP["action"])["data"]["done"]


def test_models_that_are_missing_from_their_folder_give_an_error(tmp_path):
    with running(Grader(folder=tmp_path)) as http:
        response = http.post("/explain/grade_batch", json={"items": [ITEM]})
    assert response.status_code == 503


def test_the_server_answers_during_grading_and_batches_what_waits():
    grader = ScriptedGrader()
    with running(grader) as http, ExitStack() as stack:
        sockets = [stack.enter_context(socket_to(http, "/explain/ws")) for _ in range(6)]
        for socket in sockets:
            ask(socket, "reset")
        grader.free.clear()
        send_step(sockets[0])
        assert grader.started.wait(PATIENCE)
        for socket in sockets[1:]:
            send_step(socket)
        assert sockets[0].ping().wait(PATIENCE)
        assert http.post("/reset").status_code == 200
        settle(http)
        grader.free.set()
        assert all(json.loads(socket.recv(PATIENCE))["data"]["done"] for socket in sockets)
    assert grader.batches == [1, 5]


def test_two_steps_at_once_in_one_session_are_graded_once():
    grader = ScriptedGrader()
    with running(grader) as http, ThreadPoolExecutor(2) as pool:
        session = private(http, "/explain")
        http.post("/explain/reset", headers=session)
        grader.free.clear()
        steps = [pool.submit(http.post, "/explain/step", json=STEP, headers=session) for _ in "ab"]
        assert grader.started.wait(PATIENCE)
        settle(http)
        grader.free.set()
        assert sorted(step.result().status_code for step in steps) == [200, 409]
    assert grader.batches == [1]


def test_a_full_queue_refuses_at_once_and_leaves_the_episode_open():
    grader = ScriptedGrader()
    with running(grader, max_waiting=1) as http, socket_to(http, "/explain/ws") as socket:
        ask(socket, "reset")
        http.post("/explain/reset")
        grader.free.clear()
        send_step(socket)
        assert grader.started.wait(PATIENCE)
        assert http.post("/explain/step", json=STEP).status_code == 429
        assert http.post("/explain/grade_batch", json={"items": [ITEM] * 2}).status_code == 422
        grader.free.set()
        socket.recv(PATIENCE)
        assert http.post("/explain/step", json=STEP).status_code == 200


def test_a_batch_gives_the_local_grades_in_order(http):
    graph = {"concepts": ["pivot", "lever"], "prerequisites": [["pivot", "lever"]]}
    items = [ITEM | {"metadata": {"subject": "physics"}}, ITEM | graph | {"metadata": None}]
    items += [ITEM | {"response": ""}] * 509 + [ITEM | {"response": SOURCE}]
    answer = http.post("/explain/grade_batch", json={"items": items}).json()
    local = Grader(fake_models())
    expected = [local.grade(SOURCE, TEXT, "physics"), local.grade(SOURCE, TEXT, **graph)]
    expected += [local.grade(SOURCE, "")] * 509 + [local.grade(SOURCE, SOURCE)]
    assert answer["results"] == as_json([grade.to_dict() for grade in expected])
    assert local.versions().items() <= answer["versions"].items()


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"source": " "}, "empty"),
        ({"subject": "cooking"}, "physics"),
        ({"response": 3}, "string"),
        ({"concepts": ["a", "b"], "prerequisites": [["a", "b"], ["b", "a"]]}, "prerequisites"),
    ],
)
def test_a_bad_item_is_named(http, change, word):
    response = http.post("/explain/grade_batch", json={"items": [ITEM, ITEM | change]})
    assert response.status_code == 422
    assert "items.1" in response.json()["detail"]
    assert word in response.json()["detail"]


def test_a_batch_stops_when_its_client_gives_up():
    grader = ScriptedGrader()
    with running(grader, max_waiting=200) as http:
        grader.free.clear()
        with pytest.raises(httpx.ReadTimeout):
            http.post("/explain/grade_batch", json={"items": [ITEM] * 200}, timeout=0.5)
        http.post("/explain/reset")
        settle(http)
        grader.free.set()
        eventually(lambda: http.post("/explain/step", json=STEP).status_code == 200)
    assert sum(grader.batches) <= 64 + 1


@pytest.mark.slow
def test_real_models_rank_a_true_explanation_above_a_false_one():
    false = "A longer lever arm needs more force to lift the same load."
    with running(Grader(nli="base"), preload=True) as http:
        items = [ITEM, ITEM | {"response": false}]
        good, bad = http.post("/explain/grade_batch", json={"items": items}).json()["results"]
    assert good["contradiction"] > bad["contradiction"]
