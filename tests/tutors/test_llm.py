import json

import pytest

from tests.tutoring.reference import ACTION
from tutorium.errors import InputError
from tutorium.student import load_curriculum
from tutorium.tutors import ChatModel
from tutorium.tutors.prompts import parse_action

TEXT = json.dumps(ACTION)


@pytest.mark.parametrize(
    "reply",
    [
        TEXT,
        f"Sure!\n```json\n{TEXT}\n```",
        json.dumps({"action": ACTION}),
        json.dumps(ACTION | {"reason": "weakest", "difficulty": "0"}),
        f"<think>{json.dumps(ACTION | {'topic': 'calculus'})}</think>{TEXT}",
    ],
)
def test_an_action_is_found_in_a_chatty_reply(reply):
    assert parse_action(reply, load_curriculum()).model_dump() == ACTION


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "no JSON"),
        (f"<think>{TEXT}", "no JSON"),
        ("{subject: maths}", "malformed"),
        (json.dumps(ACTION | {"topic": "optics"}), "belongs to physics"),
    ],
)
def test_an_unusable_reply_names_its_fault(reply, cause):
    with pytest.raises(InputError, match=cause):
        parse_action(reply, load_curriculum())


def test_the_openai_key_wins_and_is_never_shown(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hub-secret")
    monkeypatch.setenv("OPENAI_API_KEY", "openai-secret")
    model = ChatModel.from_environment()
    assert model.api_key == "openai-secret"
    assert "secret" not in repr(model)
    monkeypatch.setenv("OPENAI_API_KEY", "")
    assert ChatModel.from_environment().api_key == "hub-secret"
