"""The Python examples of each released manual, kept as they were, still run."""

from pathlib import Path

import pytest

from tests.test_docs import assert_runs

PROGRAMS = sorted(Path(__file__).with_name("released").glob("*/*.txt"))


@pytest.mark.slow
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_examples_run(path, tmp_path):
    assert_runs(path.read_text(encoding="utf-8"), tmp_path)
