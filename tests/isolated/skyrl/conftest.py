from tests.core.conftest import reader_without_models  # noqa: F401
