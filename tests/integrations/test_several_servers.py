import asyncio
import pickle
import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace

import pytest

from tests.explanation.fakes import fake_models
from tests.server.harness import SOURCE, TEXT, ScriptedGrader, running, url_of
from tutorium.errors import InputError, ModelError
from tutorium.explanation import AnswerKey, Grader, GradeRequest
from tutorium.integrations import remote
from tutorium.integrations.remote import RemoteGrader
from tutorium.server.grade_batch import BatchItem

WORDS = TEXT.split()
STEP = [GradeRequest(SOURCE, " ".join(WORDS[:count]) + " \ud83d") for count in range(4, 20)]


@pytest.fixture(autouse=True)
def little_waiting(monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", (0, 0))
    monkeypatch.delenv("TUTORIUM_TOKEN", raising=False)


@pytest.fixture(scope="module")
def expected():
    return [grade.reward for grade in Grader(fake_models()).grade_many(STEP)]


@pytest.fixture(scope="module")
def pair():
    graders = [ScriptedGrader(), ScriptedGrader()]
    with ExitStack() as stack:
        yield graders, [url_of(stack.enter_context(running(grader))) for grader in graders]


def rewards(url):
    return [grade["reward"] for grade in RemoteGrader(url).grade_items(STEP)]


@contextmanager
def port(*, listening):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        if listening:
            bound.listen()
        yield bound, f"http://127.0.0.1:{bound.getsockname()[1]}"


@pytest.mark.parametrize("given", [list, ", ".join])
def test_a_step_is_shared_graded_once_and_comes_back_in_order(pair, expected, given):
    graders, urls = pair
    for grader in graders:
        grader.batches.clear()
    assert rewards(given(urls)) == expected
    counts = [sum(grader.batches) for grader in graders]
    assert (sum(counts), all(counts)) == (len(STEP), True)


def test_a_server_that_is_down_costs_no_grade_and_no_pause(pair, expected, monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", (3600,))
    with port(listening=False) as (_, down):
        assert rewards([down, pair[1][0]]) == expected


def test_the_part_of_a_server_that_dies_with_it_goes_to_another(pair, expected):
    def take_a_part_and_die():
        with listener.accept()[0] as connection:
            connection.recv(100)
        listener.close()

    with port(listening=True) as (listener, dying):
        server = threading.Thread(target=take_a_part_and_die)
        server.start()
        assert rewards([dying, pair[1][0]]) == expected
        server.join()


def test_the_part_of_a_server_that_falls_silent_goes_to_another(pair, expected, monkeypatch):
    monkeypatch.setattr(remote, "_SECONDS_BETWEEN_PROBES", 0.5)
    monkeypatch.setattr(remote, "_SECONDS_FOR_A_PROBE", 1)
    with port(listening=True) as (_, silent):
        assert rewards([silent, pair[1][0]]) == expected


def test_a_broken_server_rejoins_and_the_loss_of_all_raises(pair, expected, monkeypatch):
    (first, second), urls = pair
    grader = RemoteGrader(urls)
    monkeypatch.setattr(first, "broken", True)
    assert [grade["reward"] for grade in grader.grade_items(STEP)] == expected
    monkeypatch.setattr(second, "broken", True)
    with pytest.raises(ModelError) as failure:
        grader.grade_items(STEP)
    assert all(url in str(failure.value) for url in urls)
    first.broken = False
    assert len(pickle.loads(pickle.dumps(grader)).grade_items(STEP)) == len(STEP)


def test_servers_with_different_models_are_refused(pair, monkeypatch):
    (first, _), urls = pair
    monkeypatch.setattr(first, "versions", lambda: {"nli": "another"})
    with pytest.raises(ModelError, match="differently"):
        rewards(urls)


def test_a_bad_item_is_the_callers_fault_and_is_located(pair):
    with pytest.raises(InputError, match=r"from number 14 on.*items\.1"):
        RemoteGrader(pair[1]).grade_items([*STEP[:15], GradeRequest(" ", TEXT)])


@pytest.mark.parametrize("given", [dict, AnswerKey.model_validate])
def test_every_field_of_a_request_reaches_the_grader(pair, monkeypatch, given):
    (grader, _), (url, _) = pair
    key, seen, grade_many = {"facts": ["A seesaw is a lever."]}, [], grader.grade_many
    monkeypatch.setattr(grader, "grade_many", lambda some: seen.extend(some) or grade_many(some))
    request = GradeRequest(SOURCE, TEXT, "physics", ["pivot", "lever"], [("pivot", "lever")])
    RemoteGrader(url).grade_items([replace(request, key=given(key))])
    assert seen == [replace(request, key=AnswerKey(**key))]
    assert set(BatchItem.model_fields) == {field.name for field in fields(GradeRequest)}


def test_it_works_inside_a_running_loop(pair, expected):
    async def in_a_notebook():
        return rewards(pair[1])

    assert asyncio.run(in_a_notebook()) == expected


@pytest.mark.parametrize("url", [[], "", [None], 7860, "http://127.0.0.1,other"])
def test_a_bad_list_is_refused(url):
    with pytest.raises(InputError):
        RemoteGrader(url)
