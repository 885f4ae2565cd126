import json
import re

import pytest

from tests.dialogue.playing import KIOSK, say, write_rows
from tests.explanation.fakes import fake_models
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.cli import main
from tutorium.core import Setup, find_environment
from tutorium.dialogue.hosted import final_answer
from tutorium.dialogue.reader import reader
from tutorium.errors import InputError, ModelError

HINT = "Do the loose bottles add to the total?"


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "load_models", lambda *_, **__: fake_models())
    monkeypatch.setenv("OPENAI_API_KEY", "the tutor's")
    monkeypatch.chdir(tmp_path)


def student(request):
    """Solves a variant only after the hint."""
    *earlier, last = (message["content"] for message in request["messages"])
    if "new problem" not in last:
        return "<think>Hm.</think>I suppose they do."
    crates, each, loose = map(int, re.findall(r"\d+", last))
    return f"Answer: {crates * each + (loose if HINT in earlier else 0)} bottles"


def setup_for(server, folder):
    choices = {"problems": write_rows(folder, KIOSK), "student": "pupil", "student_url": server.url}
    return Setup(find_environment("dialogue-env"), "test", turns=2, **choices)


def test_the_model_answers_and_is_scored_on_new_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("TUTORIUM_STUDENT_KEY", "its-own")
    with OpenAIServer(student) as server:
        setup = setup_for(server, tmp_path)
        taught = setup.start(0)
        assert say(taught, HINT).observation["student"] == "I suppose they do."
        assert (taught.abandon(), setup.start(0).abandon()) == (1, 0)
    assert set(server.keys) == {"its-own"}
    assert KIOSK["question"] not in server.requests[-1]["messages"][-1]["content"]


def test_a_failed_student_is_no_score_and_the_step_can_be_repeated(tmp_path):
    with OpenAIServer(student) as server:
        episode = setup_for(server, tmp_path).start(0)
        say(episode, "Hello?")
        before = episode.state()
        server.script = lambda r: Failure(400) if "new problem" in str(r) else student(r)
        with pytest.raises(ModelError):
            say(episode, HINT)
        assert episode.state() == before
        server.script = student
        assert say(episode, HINT).info["score"] == 1


def test_eval_takes_both_models(tmp_path, capsys):
    with OpenAIServer(HINT) as tutor, OpenAIServer(student) as pupil:
        flags = f"--model m --base-url {tutor.url} --student p --student-url {pupil.url}"
        rest = ["--problems", str(write_rows(tmp_path, KIOSK)), "--episodes", "2", "--json"]
        assert main(["eval", "--task", "dialogue", *flags.split(), *rest]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["score"]["mean"], report["untaught_score"], report["student"]) == (1, 0, "p")
    assert "the tutor's" not in pupil.keys


def test_a_student_needs_its_endpoint():
    with pytest.raises(InputError, match="--student-url"):
        Setup(find_environment("dialogue-env"), "test", student="pupil")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("3 + 4 = 7.\n**Answer:** $1,250 for 2 days", 1250),
        ("Answer: 6 x 7 = 42", 42),
        ("So she has twelve left.", 12),
        ("I do not know.", None),
    ],
)
def test_the_final_answer_is_found(text, answer):
    assert final_answer(text) == answer
