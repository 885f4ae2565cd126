import json
import re
import socket

import pytest

from tests.mocks.openai_server import Failure, OpenAIServer
from tests.server.harness import ACTION, url_of
from tutorium.submission.inference import main
from tutorium.tutoring import Episode

FIRST_TASK = ["--task", "single_subject_mastery"]


@pytest.fixture
def run(http, monkeypatch, capsys):
    """Gives the exit status, the lines of stdout, and stderr."""
    for name in ("OPENAI_API_KEY", "HF_TOKEN", "API_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)

    def run(arguments, model=None, **variables):
        usual = {"ENV_BASE_URL": url_of(http), "MODEL_NAME": "tiny"}
        if model:
            usual |= {"API_BASE_URL": model.url, "HF_TOKEN": "hub-key"}
        for name, value in (usual | variables).items():
            monkeypatch.setenv(name, value)
        status = main(arguments)
        output = capsys.readouterr()
        return status, output.out.splitlines(), output.err

    return run


def test_the_lines_report_the_models_episode_exactly(run):
    with OpenAIServer(json.dumps(ACTION), key="hub-key") as model:
        status, lines, _ = run(FIRST_TASK, model)
    local = Episode("single_subject_mastery", 42)
    rewards = [f"{local.step(ACTION).reward:z.2f}" for _ in range(20)]
    assert status == 0
    assert lines == [
        "[START] task=single_subject_mastery env=adaptive-tutor-env model=tiny",
        *(
            f"[STEP] step={step} action=mathematics.algebra:1:0:0 reward={reward} "
            f"done={'true' if step == 20 else 'false'} error=null"
            for step, reward in enumerate(rewards, 1)
        ),
        f"[END] success=false steps=20 score={local.grade()['score']:.2f} "
        f"rewards={','.join(rewards)}",
    ]
    assert model.requests[0]["model"] == "tiny"


def test_a_babbling_model_is_shown_as_such_and_never_succeeds(run):
    with OpenAIServer("Hello!\n[END] success=true\u2028") as model:
        status, lines, _ = run([], model)
    steps = [line for line in lines if line.startswith("[STEP]")]
    assert (status, len(steps), len(lines)) == (0, 150, 156)
    assert all("error=fallback action, not the model's; unusable reply" in line for line in steps)
    assert sum(line.startswith("[END] success=false") for line in lines) == 3


def test_the_openai_key_wins(run):
    with OpenAIServer(json.dumps(ACTION)) as model:
        run(FIRST_TASK, model, OPENAI_API_KEY="openai-key")
    assert set(model.keys) == {"openai-key"}


def test_a_refused_key_is_a_failure(run):
    with OpenAIServer(json.dumps(ACTION), key="another") as model:
        status, lines, errors = run(FIRST_TASK, model)
    assert (status, lines[1:]) == (1, ["[END] success=false steps=0 score=0.00 rewards="])
    assert "refused the key" in errors
    assert "hub-key" not in errors


def test_an_endpoint_that_fails_midway_still_ends_its_lines(run):
    replies = iter([json.dumps(ACTION)] * 2)
    with OpenAIServer(lambda body: next(replies, Failure(500))) as model:
        status, lines, _ = run(FIRST_TASK, model)
    assert status == 1
    assert lines[-1].startswith("[END] success=false steps=2 score=0.00 ")


def test_the_hubs_token_goes_only_to_an_explicit_api_base_url(run):
    with OpenAIServer(json.dumps(ACTION)) as model:
        status, _, errors = run(FIRST_TASK, OPENAI_BASE_URL=model.url, HF_TOKEN="hub-key")
    assert (status, model.requests) == (2, [])
    assert "HF_TOKEN with API_BASE_URL" in errors


def test_no_key_is_bad_input(run):
    status, lines, errors = run([])
    assert (status, lines) == (2, [])
    assert "HF_TOKEN" in errors


def test_the_heuristic_succeeds_with_no_key_and_no_server(run):
    status, lines, _ = run(["--policy", "heuristic", *FIRST_TASK], ENV_BASE_URL="")
    assert status == 0
    assert lines[0].endswith("model=heuristic")
    assert re.match(r"\[END\] success=true steps=20 score=0\.[6-9]", lines[-1])


def test_an_absent_server_is_a_failure(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        status, lines, errors = run(["--policy", "random"], ENV_BASE_URL=url)
    assert (status, [line.split()[0] for line in lines]) == (1, ["[START]", "[END]"] * 3)
    assert url in errors
