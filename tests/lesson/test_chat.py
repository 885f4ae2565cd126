import asyncio
import json

import pytest

from tests.lesson.playing import FixedGrader, action_on
from tutorium.core import Chat, Setup
from tutorium.core.chat import UngradableError
from tutorium.errors import InputError
from tutorium.lesson.environment import LessonEnvironment
from tutorium.teaching import SYSTEM_PROMPT

SETUP = Setup(LessonEnvironment, "train", turns=3)
CHOICE = json.dumps(action_on(SETUP.start(1)))
OUTSIDE = CHOICE.replace("chemistry", "biology").replace("atomic_structure", "ecology")


@pytest.fixture
def graded():
    """The texts that reached the grader."""
    return []


@pytest.fixture
def chat(graded):
    async def grade(request):
        graded.append(request.response)
        return FixedGrader().grade

    return Chat(SETUP.environment, SETUP.start(1), grade)


def say(chat, *replies):
    for reply in replies:
        asyncio.run(chat.reply(reply))


def test_the_opening_has_the_shared_prompt_the_topics_and_their_links(chat):
    system, user = (message["content"] for message in chat.opening())
    assert SYSTEM_PROMPT in system
    assert "bonding needs atomic_structure" in user
    assert all(topic in user for _, topic in chat.episode.plan.topics)
    assert len(user) < 600


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Atoms are small.", "Atoms are small."),
        ('```json\n{"explanation": "Atoms\nare small."}\n```', "Atoms\nare small."),
        ('<think>Hm.</think>{"explanation": "Tiny.", "topic": "x"}', "Tiny."),
        ("{1, 2} is a set, like {3}", "{1, 2} is a set, like {3}"),
        ("", ""),
    ],
)
def test_an_explanation_may_be_plain_or_json(chat, graded, reply, text):
    say(chat, f"I pick:\n```json\n{CHOICE}\n```", reply)
    assert graded == [text]
    assert "Turn 2 of 3" in chat.message


@pytest.mark.parametrize(
    ("before", "wrong", "expected"),
    [
        ([], "Atoms are small.", "expected an action"),
        ([], OUTSIDE, "choose from atomic_structure"),
        ([CHOICE], CHOICE, "expected an explanation"),
    ],
)
def test_a_turns_first_unusable_reply_is_free_and_its_second_costs_it(
    chat, before, wrong, expected
):
    say(chat, *before)
    state = chat.episode.state()
    say(chat, wrong)
    assert expected in chat.message
    assert chat.episode.state() == state
    say(chat, wrong)
    assert "passed untaught" in chat.message
    assert (chat.episode.steps, chat.episode.total_reward) == (2, 0)
    assert chat.metrics()["unusable_replies"] == 2


def test_a_passage_that_the_grader_refuses_is_not_the_models_mistake():
    async def refuse(request):
        raise InputError("the source is too long")

    chat = Chat(SETUP.environment, SETUP.start(1), refuse)
    with pytest.raises(UngradableError, match="too long"):
        say(chat, CHOICE, "Atoms are small.")
    assert (chat.unusable_replies, chat.episode.expects) == (0, "explanation")
