import re
import subprocess

import httpx
import pytest

from tutorium.core.registry import BUNDLED

MEGABYTE = 1_000_000


def test_the_base_install_is_under_700_megabytes_and_has_no_torch(install):
    files = [path for path in install.environment.rglob("*") if path.is_file()]
    size = sum(path.lstat().st_size for path in files) / MEGABYTE
    print(f"{size:.0f} MB")
    assert size < 700
    assert "No module named 'torch'" in install.run("python", "-c", "import torch").stderr


def test_a_user_who_is_not_root_cannot_write_to_it(install):
    if install.run("id", "-u").stdout.strip() == "0":
        pytest.skip("only root can reach this Python")
    assert "denied" in install.run("touch", install.environment / "file").stderr


def test_the_demo_runs(install):
    result = install.run("tutorium", "demo", "--out", "shown")
    assert result.returncode == 0, result.stderr
    page = (install.home / "shown" / "index.html").read_text(encoding="utf-8")
    assert "trained" in page
    assert "<mark" in page


def test_the_server_serves_the_playground(install):
    command = ["tutorium", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, **install.options()) as server:
        try:
            announcement = next(line for line in server.stderr if "serving on" in line)
            url = re.search(r"http://\S+", announcement)[0]
            with httpx.Client(base_url=url, follow_redirects=True, timeout=60) as client:
                assert "<script" in client.get("/web").text
                assert "import" in client.get("/web/scripts/main.js").raise_for_status().text
                assert client.post("/explain/reset").json()["observation"]["passage"]
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("ingest", "ingest notes.pdf --out course.jsonl"),
        ("fit", "fit log.csv --out students.json"),
        ("train", "train --task hidden_student --out tutor.safetensors"),
        ("ray", "compare --ray local"),
        ("torch", "grade --source notes.md --response notes.md --device cpu"),
    ],
)
def test_a_missing_extra_prints_the_line_that_installs_it(install, extra, command):
    (install.home / "notes.pdf").write_bytes(b"%PDF-1.7")
    (install.home / "notes.md").write_text("Copper conducts heat well.")
    (install.home / "log.csv").write_text("student,skill,correct\n1,sums,1\n")
    result = install.run("tutorium", *command.split())
    assert result.returncode != 0
    assert f'pip install "tutorium[{extra}]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_verifiers_resolves_every_id(install):
    install.add("verifiers>=0.4,<0.5")
    program = """
import sys
from verifiers.v1.utils.loaders import taskset_class
print(*(taskset_class(name).spec.id for name in sys.argv[1:]))
"""
    result = install.run("python", "-c", program, *BUNDLED)
    assert result.stdout.split() == list(BUNDLED), result.stderr
