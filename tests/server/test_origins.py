"""Other sites' pages are kept out, and every rightful way in stays open."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.server.harness import PATIENCE, ScriptedGrader, ask, running, socket_to, url_of
from tutorium.errors import InputError
from tutorium.integrations.openenv.client import connect
from tutorium.server import Settings, create_app, serving

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
BROWSER = {"Accept-Language": "en"}
SECURE = BROWSER | {"Sec-Fetch-Mode": "cors", "Sec-Fetch-Site": "same-origin"}
PROXIED = {"X-Forwarded-For": "192.0.2.7"}
SITE = "tutor.example.org"


def page_at(host, scheme="http"):
    return BROWSER | {"Host": host, "Origin": f"{scheme}://{host}"}


@pytest.fixture(scope="module")
def on_network():
    app = create_app(Settings(), grader=ScriptedGrader())
    app.state.on_network = True
    with serving(app) as url, connect(url, timeout=PATIENCE) as http:
        yield http


@pytest.mark.parametrize(
    "origin", ["https://other.example", "null", "", "http://127.0.0.1:1", "http://[", "file://"]
)
def test_another_origin_is_refused_on_every_protocol_and_changes_nothing(http, on_network, origin):
    for server in (http, on_network):
        server.post("/reset", json={"seed": 1})
        for path in ("/reset", "/explain/grade_batch", "/lesson/mcp", "/web/api/review"):
            assert server.post(path, headers={"Origin": origin}).status_code == 403
        assert server.get("/state").json()["seed"] == 1
        for path in ("/explain/ws", "/mcp"):
            with pytest.raises(InvalidStatus, match="403"), socket_to(server, path, origin=origin):
                pass


def test_the_servers_own_origin_may_open_a_socket(http):
    with socket_to(http, origin=url_of(http)) as socket:
        assert ask(socket, "reset")["type"] == "observation"


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example:7860", "127.0.0.1.other.example", "a:b"]
)
def test_a_rebound_name_is_refused(http, on_network, host):
    refusal = http.get("/state", headers={"Host": host})
    assert (refusal.status_code, "--allowed-hosts" in refusal.text) == (403, True)
    forged = PROXIED | {"X-Forwarded-Host": "localhost"}
    for server in (http, on_network):
        for extra in ({}, forged):
            assert server.post("/reset", headers=page_at(host) | extra).status_code == 403
            assert server.get("/state", headers=BROWSER | {"Host": host} | extra).status_code == 403
        through_proxy = {"X-Forwarded-Host": host, "Origin": f"http://{host}"}
        assert server.post("/mcp", json=PING, headers=through_proxy).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        page_at("localhost:9000"),  # a forwarded port
        page_at("LOCALHOST."),
        page_at("[::1]:7860"),
        page_at("0.0.0.0:7860"),
        {"Host": "host.docker.internal:7860"},
        PROXIED | {"Host": SITE},
        PROXIED | page_at(SITE, "https"),
        PROXIED | SECURE | {"Host": SITE},
        SECURE | {"Origin": f"https://{SITE}"},  # a proxy that rewrites Host and adds nothing
        {"X-Forwarded-Host": f"{SITE}:443", "Origin": f"https://{SITE}"},
    ],
)
def test_tunnels_and_proxies_need_no_setting(http, headers):
    assert http.post("/reset", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": f"{SITE}:7860"},
        page_at("192.0.2.7:7860"),
        page_at("gpu3:7860"),
        page_at("laptop.local:7860"),
        page_at("someone-tutor.hf.space", "https"),
    ],
)
def test_a_server_on_a_network_answers_to_its_names(on_network, headers):
    assert on_network.post("/reset", headers=headers).status_code == 200


def test_a_space_shows_in_its_frame_and_other_spaces_stay_out(monkeypatch):
    space = "someone-tutor.hf.space"
    monkeypatch.setenv("SPACE_HOST", f"{space},{SITE}")
    framed = SECURE | {"Host": space, "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}
    with running() as http:
        assert http.get("/web", headers=framed).status_code == 200
        assert http.post("/reset", headers={"Origin": f"https://{SITE}"}).status_code == 200
        neighbour = {"Host": space, "Origin": "https://other.hf.space"}
        assert http.post("/reset", headers=neighbour).status_code == 403


def test_a_name_can_be_allowed_and_a_token_allows_all(monkeypatch):
    monkeypatch.setenv("TUTORIUM_ALLOWED_HOSTS", f"lab.example.org, https://{SITE}/")
    with running(allowed_hosts=Settings.from_environment().allowed_hosts) as http:
        assert http.post("/reset", headers=page_at(SITE)).status_code == 200
        assert http.post("/reset", headers=page_at("other.example")).status_code == 403
    with running(token="t") as http:
        bearer = {"Authorization": "Bearer t"}
        assert http.post("/reset", headers=page_at(SITE) | bearer).status_code == 200
        assert http.post("/reset", headers=page_at(SITE)).status_code == 401
        assert http.post("/reset", headers=bearer | {"Origin": "null"}).status_code == 403
    with pytest.raises(InputError, match="whole names"):
        Settings.from_environment(allowed_hosts="*")


@pytest.mark.parametrize(("version", "status"), [("2025-06-18", 200), ("1999-01-01", 400)])
def test_mcp_refuses_a_protocol_version_that_it_lacks(http, version, status):
    for path in ("/mcp", "/explain/mcp"):
        response = http.post(path, json=PING, headers={"MCP-Protocol-Version": version})
        assert response.status_code == status
        assert ("2025-11-25" in response.text) == (status == 400)
