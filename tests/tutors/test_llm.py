import json
from types import SimpleNamespace

import pytest

from tests.tutoring.reference import ACTION
from tutorium.student import load_curriculum
from tutorium.tutoring import Episode
from tutorium.tutors import LlmTutor, UnusableReplyError

TEXT = json.dumps(ACTION)


def action_in(reply):
    tutor = LlmTutor(SimpleNamespace(reply=lambda _: reply))
    tutor.reset("single_subject_mastery", load_curriculum(), 0)
    return tutor.act(Episode(seed=0).observation())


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
    assert action_in(reply) == ACTION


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
    with pytest.raises(UnusableReplyError, match=cause):
        action_in(reply)
