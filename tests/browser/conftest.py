"""A real Chromium, found on PATH, on a real server whose grader needs no model."""

import shutil
from contextlib import ExitStack
from unittest import mock

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.explanation.fakes import fake_models
from tests.server.harness import PATIENCE, running, url_of

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def installed(name):
    path = shutil.which(name)
    assert path, f"these tests need {name} on PATH"
    return path


@pytest.fixture(scope="session")
def browser():
    path = installed("chromium")
    expect.set_options(timeout=1000 * PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=OFFLINE_FLAGS) as chromium,
    ):
        yield chromium


@pytest.fixture(scope="session", autouse=True)
def reader_without_models():
    with mock.patch("tutorium.dialogue.reader.reader.load_models", lambda *_, **__: fake_models()):
        yield


@pytest.fixture(scope="session")
def http():
    with running() as client:
        yield client


@pytest.fixture
def visit(browser, http):
    """Opens a view as a new visitor. A script error, a breach of the page's policy or a request to
    another server fails the test."""
    faults = []

    def visit(view, server=http, **options):
        context = browser.new_context(reduced_motion="reduce", **options)
        page = stack.enter_context(context).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        url = url_of(server)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request))
        page.goto(f"{url}/web#{view}")
        return page

    with ExitStack() as stack:
        yield visit
    assert faults == []
