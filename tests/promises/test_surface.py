import subprocess
import sys

import pytest

from tests.promises import surface


@pytest.fixture(scope="module")
def documented():
    return surface.documented()


def test_nothing_that_was_promised_is_gone(documented):
    assert sorted(surface.pinned() - documented) == []


def test_all_that_the_manual_shows_is_pinned(documented):
    """If it is meant to be public for good, run `python -m tests.promises.surface`."""
    assert sorted(documented - surface.pinned()) == []


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tutorium", "--help"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "tutorium.cli" in imported
    assert not imported & {"numba", "onnxruntime", "fastapi", "torch"}
