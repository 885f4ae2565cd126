import asyncio
import json
import time

import pytest
from websockets.asyncio.client import connect

from tests.server.harness import ACTION, ask, eventually, private, running, socket_to, url_of
from tutorium.server import running as running_module
from tutorium.server import sessions
from tutorium.tutoring import Episode


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(sessions, "monotonic", lambda: now[0])
    return now


def test_interleaved_sessions_each_equal_their_replay(http):
    players = [(private(http), Episode(seed=seed), seed) for seed in range(8)]
    assert len({session["X-Session-Id"][:16] for session, _, _ in players}) == 8
    for session, _, seed in players:
        http.post("/reset", json={"seed": seed}, headers=session)
    for turn in range(5):
        http.post("/reset")
        for session, local, seed in players:
            action = ACTION | {"difficulty": (seed + turn) % 3}
            result = http.post("/step", json={"action": action}, headers=session).json()
            assert result == local.step(action)._asdict()


@pytest.mark.parametrize("session_id", ["", "0" * 48])
def test_an_unknown_session_never_falls_back_to_the_shared_one(http, session_id):
    assert http.post("/reset", headers={"X-Session-Id": session_id}).status_code == 404


def test_a_session_belongs_to_the_environment_of_its_first_reset(http):
    session = private(http, "/lesson")
    assert http.post("/reset", content="null", headers=session).status_code == 200
    response = http.post("/explain/reset", headers=session)
    assert response.status_code == 404
    assert "belongs to adaptive-tutor-env" in response.json()["detail"]


def test_http_and_a_websocket_can_play_one_episode(http):
    session = private(http)
    http.post("/reset", json={"seed": 3}, headers=session)
    with socket_to(http, f"/ws?session_id={session['X-Session-Id']}") as socket:
        assert ask(socket, "step", ACTION)["data"]["observation"]["step"] == 1
    with socket_to(http, additional_headers=session) as socket:
        assert ask(socket, "step", ACTION)["data"]["observation"]["step"] == 2
    assert http.get("/state", headers=session).json()["step_count"] == 2


def test_one_cap_holds_for_every_protocol_and_environment():
    with running(max_sessions=2) as http, socket_to(http) as first, socket_to(http) as late:
        ask(first, "reset")
        session = private(http, "/explain")
        refusal = http.post("/sessions")
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "5")
        assert ask(late, "reset")["data"]["code"] == "CAPACITY_REACHED"
        assert http.post("/reset").status_code == 200
        assert http.delete(f"/explain/sessions/{session['X-Session-Id']}").status_code == 204
        assert ask(late, "reset")["type"] == "observation"


def test_a_dropped_socket_frees_its_slot():
    with running(max_sessions=1) as http, socket_to(http) as socket:
        ask(socket, "reset")
        assert http.post("/sessions").status_code == 429
        socket.socket.shutdown(2)  # no closing handshake
        eventually(lambda: http.post("/sessions").status_code == 200)


def test_an_idle_session_expires_and_a_used_one_does_not(clock):
    with running(max_sessions=2, session_timeout=100) as http:
        used, idle = private(http), private(http)
        http.post("/reset", headers=idle)
        clock[0] = 60
        http.post("/reset", headers=used)
        clock[0] = 120
        response = http.post("/step", json={"action": ACTION}, headers=idle)
        assert (response.status_code, "expired" in response.json()["detail"]) == (404, True)
        assert [http.post("/sessions").status_code for _ in range(2)] == [200, 429]
        assert http.get("/state", headers=used).status_code == 200


def test_an_expired_socket_stops_stepping_until_it_is_reset(clock):
    with running(session_timeout=100) as http, socket_to(http) as socket:
        ask(socket, "reset")
        clock[0] = 101
        for _ in range(2):
            assert ask(socket, "step", ACTION)["data"]["code"] == "SESSION_ERROR"
        ask(socket, "reset")
        assert ask(socket, "step", ACTION)["data"]["observation"]["step"] == 1


def test_a_client_that_is_too_busy_for_pings_keeps_its_episode(monkeypatch):
    usual = running_module.server_for

    def a_thousand_times_as_fast(app):
        server = usual(app)
        config = server.config
        config.ws_ping_interval /= 1000
        config.ws_ping_timeout = config.ws_ping_timeout and config.ws_ping_timeout / 1000
        return server

    async def play(url):
        async with connect(url.replace("http", "ws", 1) + "/ws", proxy=None) as socket:
            await socket.send(json.dumps({"type": "reset"}))
            await socket.recv()
            time.sleep(0.3)  # a model that generates on the client's event loop
            await socket.send(json.dumps({"type": "step", "data": ACTION}))
            return json.loads(await socket.recv())

    monkeypatch.setattr(running_module, "server_for", a_thousand_times_as_fast)
    with running() as http:
        assert asyncio.run(play(url_of(http)))["data"]["observation"]["step"] == 1
