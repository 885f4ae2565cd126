import pytest

from tutorium.fitting import fit
from tutorium.fitting.logs import read_log


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Writes a frame as a log, and gives its path."""

    def saved(frame):
        path = tmp_path_factory.mktemp("log") / "log.csv"
        frame.to_csv(path, index=False)
        return path

    return saved


@pytest.fixture(scope="session")
def as_log(saved):
    return lambda frame, like=None: read_log(saved(frame), habits=like and like.habits)


@pytest.fixture(scope="session")
def fitted(saved):
    """One fit: a test log, if only of one row, spares the second."""
    return lambda train, test=None: fit(
        saved(train), test=saved(train[:1] if test is None else test)
    )
