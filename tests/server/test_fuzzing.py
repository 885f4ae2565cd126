import subprocess
import sys

import pytest

from tests.server.harness import url_of


@pytest.mark.parametrize("mount", ["", "/explain"])
def test_schemathesis_finds_no_server_error_and_no_answer_outside_its_schema(http, tmp_path, mount):
    http.post(f"{mount}/reset")
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{url_of(http)}{mount}/openapi.json"),
        f"--url={url_of(http)}{mount}",
        "--checks=not_a_server_error,response_schema_conformance",
        "--phases=examples,coverage,fuzzing",
        "--max-examples=20",
        "--generation-deterministic",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
    assert " passed" in run.stdout
