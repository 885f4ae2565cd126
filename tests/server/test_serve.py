import json
import os
import re
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.server.harness import ACTION, PATIENCE, SOURCE, running
from tutorium.cli import main
from tutorium.integrations.openenv.client import connect
from tutorium.server import Settings
from tutorium.server.running import allow_connections, listen

ROOT = Path(__file__).parents[2]


@contextmanager
def started(*command, **variables):
    """The URL that the command announces."""
    with subprocess.Popen(
        [sys.executable, "-m", *command, "--port", "0"],
        cwd=ROOT,
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            urls = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stderr)
            yield next(filter(None, urls)).group()
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=PATIENCE)[1]
    assert "Traceback" not in rest


def test_the_command_serves_a_users_own_course_curriculum_and_students(tmp_path):
    (tmp_path / "course.jsonl").write_text(json.dumps({"id": "levers", "text": SOURCE}))
    (tmp_path / "music.yaml").write_text("subjects: {music: [rhythm, harmony]}")
    (tmp_path / "keen.yaml").write_text("initial_engagement: 0.97")
    files = {"course": "course.jsonl", "curriculum": "music.yaml", "students": "keen.yaml"}
    flags = [f"--{flag}={tmp_path / name}" for flag, name in files.items()]
    with started("tutorium", "serve", "--token=t", *flags) as url, connect(url, "t") as http:
        observation = http.post("/reset").json()["observation"]
        assert list(observation["masteries"]["music"]) == ["rhythm", "harmony"]
        assert observation["engagement"] == pytest.approx(0.97)
        assert http.post("/explain/reset").json()["observation"]["passage"] == SOURCE
        assert http.post("/reset", headers={"Authorization": "none"}).status_code == 401


def test_uvicorn_starts_the_app_and_variables_configure_it():
    with started("uvicorn", "server.app:app", TUTORIUM_TOKEN="t") as url, connect(url, "t") as http:
        assert http.post("/reset", headers={"Authorization": "none"}).status_code == 401
        http.post("/reset")
        assert http.post("/step", json={"action": ACTION}).json()["observation"]["step"] == 1


def test_a_preset_keeps_the_curriculum_of_the_servers_students(tmp_path):
    file = tmp_path / "class.yaml"
    file.write_text("curriculum: {subjects: {music: [rhythm]}}")
    with running(students=file) as http:
        observation = http.post("/reset", json={"students": "restless"}).json()["observation"]
    assert list(observation["masteries"]) == ["music"]


def test_a_low_limit_on_open_files_is_raised_to_fit_the_sessions():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
        allow_connections(1000)
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 1000
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_a_flag_wins_over_its_variable(monkeypatch):
    monkeypatch.setenv("TUTORIUM_MAX_SESSIONS", "5")
    monkeypatch.setenv("TUTORIUM_TOKEN", "old")
    settings = Settings.from_environment(token="new", max_sessions=None)
    assert (settings.token, settings.max_sessions) == ("new", 5)


@pytest.mark.parametrize(
    ("flag", "word"),
    [
        ("--course=absent.jsonl", "absent.jsonl"),
        ("--curriculum=absent.yaml", "absent.yaml"),
        ("--students=geniuses", "struggling"),
        ("--token=", "token"),
        ("--max-sessions=0", "max_sessions"),
        ("--port=70000", "65535"),
        ("--max-sessions=1", "cannot listen"),
    ],
)
def test_bad_options_exit_2(capsys, flag, word):
    with listen("127.0.0.1", 0) as taken:
        assert main(["serve", f"--port={taken.getsockname()[1]}", flag]) == 2
    assert word in capsys.readouterr().err


def test_models_that_cannot_be_preloaded_stop_the_start(capsys, tmp_path):
    assert main(["serve", "--port=0", "--preload", f"--models={tmp_path}"]) == 1
    assert str(tmp_path) in capsys.readouterr().err
