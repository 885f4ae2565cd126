import pytest

from benchmarks.dialogue_data import CachedModels
from tests.explanation.fakes import fake_models
from tutorium.dialogue import Reader


@pytest.fixture(scope="session")
def reader():
    """The real one, for tests that are marked slow."""
    models = CachedModels(":memory:")
    yield Reader(models)
    models.close()


@pytest.fixture
def fake_reader():
    return Reader(fake_models())
