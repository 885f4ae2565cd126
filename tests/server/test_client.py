import socket

import pytest

from tests.server.harness import ACTION, TEXT, ScriptedGrader, running, url_of
from tutorium.errors import EpisodeStateError, InputError, ModelError
from tutorium.integrations.openenv import ServerError, TeachingClient, TutoringClient
from tutorium.tutoring import TASKS, Action, Episode


@pytest.mark.parametrize("task", TASKS)
def test_typed_results_hold_all_that_the_episode_shows(http, task):
    local = Episode(task, 3)
    with TutoringClient(url_of(http)) as client:
        result = client.reset(task_id=task, seed=3)
        while not result.done:
            result = client.step(Action(**ACTION))
            assert result.model_dump(exclude_unset=True) == local.step(ACTION)._asdict()
            assert not result.observation.model_extra  # so the published schema is whole
        assert client.grade().score == result.observation.score
        assert client.state().step_count == local.steps
        assert client.curriculum(task).model_dump() == local.scenario.curriculum.model_dump()


def test_errors_are_those_of_the_local_environment():
    grader = ScriptedGrader()
    with running(grader) as http, TeachingClient(url_of(http) + "/explain/") as client:
        with pytest.raises(EpisodeStateError):
            client.step({"explanation": TEXT})
        with pytest.raises(InputError, match="physics"):
            client.reset(subject="cooking")
        assert client.reset(subject="physics").observation.subject == "physics"
        grader.broken = True
        with pytest.raises(ModelError):
            client.step({"explanation": TEXT})
        grader.broken = False
        result = client.step({"explanation": TEXT})
        assert result.observation.grade["reward"] == result.reward
        assert not result.observation.model_extra


def test_a_lost_session_fails_a_step_and_a_reset_replaces_it():
    with running(max_sessions=1) as http:
        with TutoringClient(url_of(http)) as client:
            client.reset()
            http.delete(f"/sessions/{client.session_id}")
            with pytest.raises(ServerError, match="expired"):
                client.step(ACTION)
            assert client.reset().observation.step == 0
        assert http.post("/sessions").status_code == 200


def test_the_token_comes_from_the_argument_or_the_environment(monkeypatch):
    with running(token="t") as http:
        monkeypatch.setenv("TUTORIUM_TOKEN", "t")
        with TutoringClient(url_of(http)) as client:
            assert [task.id for task in client.tasks()] == list(TASKS)
        with TutoringClient(url_of(http), token="x") as client, pytest.raises(ServerError):
            client.reset()


def test_an_absent_server_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with TutoringClient(url) as client, pytest.raises(ServerError, match=url):
            client.reset()
