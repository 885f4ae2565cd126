import json

import pytest

from tests.server.harness import ACTION, PATIENCE, TEXT, ask, private, socket_to
from tutorium.tutoring import Episode


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def call(http, headers, name, arguments=None, path="/mcp"):
    body = rpc("tools/call", name=name, arguments=arguments)
    return http.post(path, json=body, headers=headers).json()["result"]


def test_a_client_gets_its_own_session_and_teaches_with_tools(http):
    greeting = http.post("/mcp", json=rpc("initialize", protocolVersion="2025-06-18"))
    assert greeting.json()["result"]["protocolVersion"] == "2025-06-18"
    session = {"Mcp-Session-Id": greeting.headers["Mcp-Session-Id"]}
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert http.post("/mcp", json=notice, headers=session).status_code == 202
    tools = http.post("/mcp", json=rpc("tools/list")).json()["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["start_episode", "observe", "teach"]

    local = Episode(seed=4)
    call(http, session, "start_episode", {"seed": 4})
    assert call(http, session, "teach", ACTION)["structuredContent"] == local.step(ACTION)._asdict()
    seen = json.loads(call(http, session, "observe")["content"][0]["text"])
    assert seen["observation"] == local.observation()

    assert http.delete("/mcp", headers=session).status_code == 204
    assert http.post("/mcp", json=rpc("ping"), headers=session).status_code == 404


def test_a_model_cannot_restart_a_running_episode_and_reads_its_mistakes(http):
    session = private(http)
    http.post("/reset", json={"seed": 4}, headers=session)
    assert call(http, session, "start_episode", {"seed": 5})["isError"]
    mistake = call(http, session, "teach", ACTION | {"topic": "optics"})
    assert mistake["isError"]
    assert "belongs to physics" in mistake["content"][0]["text"]
    state = http.get("/state", headers=session).json()
    assert (state["seed"], state["step_count"]) == (4, 0)


def test_an_explanation_is_a_tool_too(http):
    session = private(http, "/explain")
    call(http, session, "start_episode", path="/explain/mcp")
    assert call(http, session, "explain", {"explanation": TEXT}, "/explain/mcp")["data"]["done"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{", -32700),
        ("{}", -32600),
        ("[]", -32600),
        (json.dumps(rpc("tools/dance")), -32601),
        (json.dumps(rpc("tools/call", name="reset")), -32602),
        (json.dumps(rpc("tools/call", name="observe", session_id="gone")), -32602),
        (json.dumps(rpc("tools/call", name="observe", session_id=[])), -32602),
        (json.dumps(rpc("openenv/session/close")), -32602),
    ],
)
def test_bad_calls_get_json_rpc_errors(http, body, code):
    assert http.post("/mcp", content=body).json()["error"]["code"] == code


def test_tools_work_over_both_sockets(http):
    with socket_to(http) as socket:
        ask(socket, "reset", {"seed": 1})
        ask(socket, "mcp", rpc("tools/call", name="teach", arguments=ACTION))
        assert ask(socket, "state")["data"]["step_count"] == 1
    with socket_to(http, "/mcp") as socket:
        socket.send(json.dumps(rpc("tools/call", name="start_episode", arguments={"seed": 1})))
        result = json.loads(socket.recv(PATIENCE))["result"]["data"]
        assert result["observation"] == Episode(seed=1).observation()
