import json

import pytest
from websockets.exceptions import ConnectionClosedOK

from tests.server.harness import ACTION, PATIENCE, ask, socket_to
from tutorium.tutoring import Episode


def test_a_socket_plays_the_seeded_episode_and_carries_its_info(http):
    local = Episode("multi_subject_balance", 7)
    with socket_to(http) as socket:
        arguments = {"task_id": "multi_subject_balance", "seed": 7, "episode_id": "run-1"}
        assert ask(socket, "reset", arguments)["data"]["observation"] == local.observation()
        while not local.done:
            observation, reward, done, info = local.step(ACTION)
            data = {"observation": observation, "reward": reward, "done": done, "metadata": info}
            reply = ask(socket, "step", ACTION | {"metadata": {}})
            assert reply == {"type": "observation", "data": data}
        state = ask(socket, "state")["data"]
        assert (state["episode_id"], state["step_count"]) == ("run-1", 50)
        socket.send('{"type": "close"}')
        with pytest.raises(ConnectionClosedOK):
            socket.recv(PATIENCE)


def test_a_step_before_reset_is_refused(http):
    with socket_to(http) as socket:
        assert "call reset first" in ask(socket, "step", ACTION)["data"]["message"]


def message(kind, data):
    return json.dumps({"type": kind, "data": data})


@pytest.mark.parametrize(
    ("sent", "code", "word"),
    [
        (message("step", ACTION | {"difficulty": 9}), "VALIDATION_ERROR", "2 (hard)"),
        (message("step", ACTION | {"topic": "optics"}), "VALIDATION_ERROR", "physics"),
        (message("step", None), "VALIDATION_ERROR", "action"),
        (message("reset", {"task_id": "cooking"}), "VALIDATION_ERROR", "long_term_retention"),
        (message("reset", {"seed": "abc"}), "VALIDATION_ERROR", "seed"),
        (message("reset", {"sead": 1}), "VALIDATION_ERROR", "seed"),
        (message("grade", None), "UNKNOWN_TYPE", "state"),
        (message(["step"], None), "UNKNOWN_TYPE", "state"),
        ("[1]", "VALIDATION_ERROR", "JSON object"),
        ("{", "INVALID_JSON", "malformed"),
        ("", "INVALID_JSON", "malformed"),
        (b"\xff", "INVALID_JSON", "malformed"),
        pytest.param(" " * 4_000_001, "VALIDATION_ERROR", "4 MB", id="large"),
    ],
)
def test_a_bad_message_is_explained_and_the_episode_goes_on(http, sent, code, word):
    with socket_to(http) as socket:
        ask(socket, "reset", {"seed": 1})
        socket.send(sent)
        reply = json.loads(socket.recv(PATIENCE))
        assert (reply["type"], reply["data"]["code"]) == ("error", code)
        assert word in reply["data"]["message"]
        assert ask(socket, "step", ACTION)["data"]["reward"] == Episode(seed=1).step(ACTION).reward
