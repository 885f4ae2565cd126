from unittest import mock

import pytest

from tests.core.playing import SPECS, quiz_registered
from tests.explanation.fakes import fake_models


@pytest.fixture(autouse=True, scope="module")
def quiz():
    with quiz_registered() as spec:
        yield spec


@pytest.fixture(params=SPECS, ids=lambda spec: spec.id)
def spec(request):
    return request.param


@pytest.fixture(autouse=True, scope="module")
def reader_without_models():
    with mock.patch("tutorium.dialogue.reader.reader.load_models", lambda *_, **__: fake_models()):
        yield
