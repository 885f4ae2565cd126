import pytest

from tutorium.fitting import LogFormat
from tutorium.fitting.logs import read_log


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **flags):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return read_log(tmp_path / "log.csv", LogFormat(**flags))

    return read
