import subprocess
import sys

import pytest

from tests.server.harness import url_of

OWN_ROUTES = "^/(reset|step|state|grade)"


# The mounted environments' other routes run the same code as the root's.
@pytest.mark.parametrize(
    ("mount", "paths"), [("", "."), ("/explain", OWN_ROUTES), ("/lesson", OWN_ROUTES)]
)
def test_schemathesis_finds_no_5xx_and_no_answer_outside_its_schema(http, tmp_path, mount, paths):
    http.post(f"{mount}/reset")
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{url_of(http)}{mount}/openapi.json"),
        f"--url={url_of(http)}{mount}",
        f"--include-path-regex={paths}",
        "--checks=not_a_server_error,response_schema_conformance",
        "--phases=examples,coverage,fuzzing",
        "--max-examples=20",
        "--generation-deterministic",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
    assert " passed" in run.stdout
