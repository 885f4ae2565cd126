import json
import shutil
from pathlib import Path

import httpx
import pytest
import yaml

from tests.server.harness import url_of
from tutorium import __version__
from tutorium.submission import checks
from tutorium.submission.validation import main, problem_in

ROOT = Path(__file__).parents[2]


def test_this_checkout_passes_all_nine(capsys):
    assert main(ROOT, []) == 0, capsys.readouterr().out
    lines = capsys.readouterr().out.splitlines()
    assert [line[:6] for line in lines] == ["[PASS]"] * 9 + ["9/9 ch"]


def test_the_manifest_has_the_packages_version_and_budgets(http):
    declared = yaml.safe_load((ROOT / "openenv.yaml").read_text())
    assert declared["version"] == __version__
    for task, served in zip(declared["tasks"], http.get("/tasks").json(), strict=True):
        assert task.items() <= served.items()


def test_a_failed_check_fails_the_run(http, tmp_path, capsys):
    assert main(tmp_path, ["--url", url_of(http)]) == 1
    assert capsys.readouterr().out.endswith("6/9 checks passed\n")


@pytest.mark.parametrize(
    ("check", "file", "old", "new", "problem"),
    [
        (checks.files, "Dockerfile", "USER tutor", "USER root", "runs as root"),
        (checks.files, "Dockerfile", "EXPOSE 7860", "EXPOSE 8000", "7860"),
        (checks.manifest, "openenv.yaml", "port: 7860", "port: 8000", "port is 8000"),
        (checks.manifest, "openenv.yaml", "id: hidden_student", "id: other", "lists the tasks"),
        (checks.inference, "inference.py", "import sys", "print('hi'); exit()", "printed 'hi"),
        (checks.inference, "inference.py", "import sys", "exit()", "played ()"),
    ],
)
def test_a_spoiled_file_fails_its_check(http, tmp_path, check, file, old, new, problem):
    (tmp_path / "server").mkdir()
    for name in checks.REQUIRED_FILES:
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / file).write_text((ROOT / file).read_text().replace(old, new))
    assert problem in problem_in(checks.Submission(tmp_path, http), check)


def forgetting_steps(request, forward):
    response = forward(request)
    if request.url.path == "/state":
        return httpx.Response(200, json=response.json() | {"step_count": 0})
    return response


def ignoring_seeds(request, forward):
    if request.url.path == "/reset":
        session = {"X-Session-Id": request.headers["X-Session-Id"]}
        body = json.loads(request.content) | {"seed": None}
        request = httpx.Request("POST", request.url, json=body, headers=session)
    return forward(request)


def accepting_anything(request, forward):
    response = forward(request)
    return httpx.Response(200, json={}) if response.is_client_error else response


def changing(path, change):
    def fault(request, forward):
        response = forward(request)
        if request.url.path != path:
            return response
        document = response.json()
        change(document)
        return httpx.Response(200, json=document)

    return fault


@pytest.mark.parametrize(
    ("check", "fault", "problem"),
    [
        (checks.routes, forgetting_steps, "lost the step"),
        (
            checks.observations,
            changing("/step", lambda result: result["observation"].update(fatigue=1.2)),
            "fatigue",
        ),
        (checks.rewards, changing("/step", lambda result: result.update(reward=0.5)), "paid 0.5"),
        (checks.seeds, ignoring_seeds, "two different episodes"),
        (checks.graders, changing("/grade", lambda grade: grade.update(score=0.5)), "scored 0.5"),
        (checks.bad_input, accepting_anything, "an unknown task got 200"),
    ],
)
def test_a_faulty_server_fails_its_check(http, check, fault, problem):
    transport = httpx.MockTransport(lambda request: fault(request, http.send))
    with httpx.Client(base_url=http.base_url, transport=transport) as faulty:
        assert problem in problem_in(checks.Submission(ROOT, faulty), check)
