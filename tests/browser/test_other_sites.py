"""What a real browser sends is what the server's checks of Origin and Host expect."""

import shutil

import pytest

from tests.browser.conftest import OFFLINE_FLAGS
from tests.server.harness import ScriptedGrader
from tutorium.server import Settings, create_app, serving

STATUS = "([path, options]) => fetch(path, options).then(response => response.status)"
OPENS = """url => new Promise(done => {
    const socket = new WebSocket(url);
    socket.onopen = () => done(true);
    socket.onerror = () => done(false);
})"""


@pytest.fixture(scope="module")
def url():
    app = create_app(Settings(), grader=ScriptedGrader())
    app.state.on_network = True  # where the checks are the most lenient
    with serving(app) as address:
        yield address


@pytest.fixture(scope="module")
def page(browser):
    flags = [*OFFLINE_FLAGS, "--no-proxy-server", "--host-resolver-rules=MAP *.example 127.0.0.1"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags) as own:
        yield own.new_page()


def test_a_rebound_page_can_neither_read_nor_play(page, url):
    rebound = url.replace("127.0.0.1", "other.example")
    page.goto(f"{rebound}/health")
    disguise = {"Accept-Language": "", "User-Agent": "curl/8", "Sec-Fetch-Mode": "cors"}
    for headers in ({}, disguise):
        assert page.evaluate(STATUS, ["/tasks", {"headers": headers}]) == 403
        assert page.evaluate(STATUS, ["/reset", {"method": "POST", "headers": headers}]) == 403
    assert not page.evaluate(OPENS, rebound.replace("http", "ws") + "/explain/ws")


def test_another_origin_may_frame_the_page_but_not_open_a_socket(page, url):
    page.goto(url.replace("127.0.0.1", "localhost") + "/health")
    socket = url.replace("http", "ws") + "/explain/ws"
    assert not page.evaluate(OPENS, socket)
    sandbox = "allow-scripts allow-same-origin allow-forms"
    page.set_content(f'<iframe src="{url}/web" sandbox="{sandbox}"></iframe>')
    assert page.frames[1].evaluate(STATUS, ["/reset", {"method": "POST"}]) == 200
    assert page.frames[1].evaluate(OPENS, socket)
