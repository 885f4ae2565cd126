import json

import pytest

from tests.explanation.fakes import fake_models
from tests.mocks.commands import TIDES, YEAST, write_course
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.cli import main
from tutorium.course import load_course

MYTH = "Bread and beaches stay exactly level."


def key_for(request, *more_facts):
    sentences = request["messages"][1]["content"].split(". ")
    return json.dumps({"facts": [*sentences, *more_facts], "misconceptions": [MYTH]})


def is_about_yeast(request):
    return "Yeast" in request["messages"][1]["content"]


@pytest.fixture
def ingest(tmp_path, monkeypatch):
    monkeypatch.setattr("tutorium.explanation.backends.load_models", lambda *_, **__: fake_models())
    notes, out = write_course(tmp_path, TIDES, YEAST), tmp_path / "keyed.jsonl"

    def run(server=None):
        flags = ["--keys", "mock", "--base-url", server.url, "--concurrency", "1"] if server else []
        status = main(["ingest", notes, "--out", str(out), *flags])
        return status, {row.id: row.key for row in load_course(out)} if out.exists() else None

    return run


def test_keys_are_written_once_and_outlive_a_run_without_them(ingest, tmp_path):
    with OpenAIServer(key_for) as server:
        status, keys = ingest(server)
        assert ingest(server) == ingest() == (status, keys)
    assert (status, len(server.requests)) == (0, 2)
    assert keys["yeast"].facts[0] == "Yeast feeds on the sugar in dough"
    assert not list(tmp_path.glob("*.partial"))


def test_a_fact_that_the_passage_contradicts_is_left_out_and_shown(ingest, capsys):
    wrong = "Yeast never feeds on the sugar."
    with OpenAIServer(lambda x: key_for(x, wrong) if is_about_yeast(x) else key_for(x)) as server:
        _, keys = ingest(server)
    assert wrong not in keys["yeast"].facts
    assert wrong in capsys.readouterr().out


@pytest.mark.parametrize("bad", ["No.", Failure(403), '{"facts": ["Yeast never feeds on sugar."]}'])
def test_an_excerpt_that_gets_no_key_is_named_and_asked_for_again(ingest, capsys, bad):
    with OpenAIServer(lambda x: bad if is_about_yeast(x) else key_for(x)) as server:
        status, keys = ingest(server)
    assert (status, keys["yeast"]) == (1, None)
    assert "no key for yeast" in capsys.readouterr().err
    with OpenAIServer(key_for) as server:
        assert all(ingest(server)[1].values())
    assert len(server.requests) == 1


def test_a_run_that_stops_goes_on_from_the_keys_that_it_has(ingest):
    with OpenAIServer(lambda x: Failure(401) if is_about_yeast(x) else key_for(x)) as server:
        assert ingest(server) == (1, None)
    with OpenAIServer(key_for) as server:
        assert ingest(server)[0] == 0
    assert [*map(is_about_yeast, server.requests)] == [True]


@pytest.mark.parametrize(("reply", "gives_up"), [(Failure(404), True), ("No.", False)])
def test_a_run_gives_up_on_an_endpoint_that_is_down(ingest, capsys, monkeypatch, reply, gives_up):
    monkeypatch.setattr("tutorium.course.key_writing.MAX_FAILURES_IN_A_ROW", 2)
    with OpenAIServer(reply) as server:
        assert ingest(server) == (1, None)
    assert ("2 requests in a row failed" in capsys.readouterr().err) == gives_up
