import subprocess
import sys

import pytest

from tests.promises import surface


@pytest.fixture(scope="module")
def offered():
    return surface.offered()


def test_nothing_that_was_promised_is_gone(offered):
    assert sorted(surface.pinned() - offered) == []


def test_nothing_is_offered_by_accident(offered):
    """If it is meant to be public for good, run `python -m tests.promises.surface`."""
    assert sorted(offered - surface.pinned()) == []


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tutorium", "--help"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "tutorium.cli" in imported
    assert not imported & {"numba", "onnxruntime", "fastapi", "torch"}
