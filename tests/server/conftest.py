import os

import pytest

from tests.server.harness import running


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("TUTORIUM_") and name != "TUTORIUM_MODELS":
            monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def http():
    with running() as client:
        yield client
