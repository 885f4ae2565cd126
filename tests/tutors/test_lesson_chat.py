import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lesson.playing import FixedGrader, action_on
from tutorium.errors import InputError
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.teaching import SYSTEM_PROMPT
from tutorium.tutors.lesson_chat import MOST_REPLIES_A_TURN, OVER, LessonChat

LESSONS = Lessons(turns=3)
CHOICE = json.dumps(action_on(LessonEpisode(LESSONS, 1)))
OUTSIDE = CHOICE.replace("chemistry", "biology").replace("atomic_structure", "ecology")


@pytest.fixture
def chat():
    return LessonChat(LessonEpisode(LESSONS, 1))


def say(chat, *replies):
    """The texts that reached the grader."""
    graded = []

    async def grade(request):
        graded.append(request.response)
        return FixedGrader().grade

    for reply in replies:
        asyncio.run(chat.answer(reply, grade))
    return graded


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
def test_an_explanation_may_be_plain_or_json(chat, reply, text):
    assert say(chat, f"I pick:\n```json\n{CHOICE}\n```", reply) == [text]
    assert "Turn 2 of 3" in chat.message


@pytest.mark.parametrize(
    ("before", "wrong", "expected"),
    [
        ([], "Atoms are small.", "expected an action"),
        ([], OUTSIDE, "choose from chemistry"),
        ([CHOICE], CHOICE, "expected an explanation"),
    ],
)
def test_a_turns_first_unusable_reply_is_free_and_its_second_costs_it(
    chat, before, wrong, expected
):
    say(chat, *before)
    state = chat.episode.state()
    assert say(chat, wrong) == []
    assert expected in chat.message
    assert chat.episode.state() == state
    say(chat, wrong)
    assert "passed untaught" in chat.message
    assert (chat.episode.steps, chat.episode.total_reward) == (2, 0)
    assert chat.metrics()["unusable_replies"] == 2


@given(st.data())
def test_whatever_is_said_the_lesson_ends(data):
    chat = LessonChat(LessonEpisode(LESSONS, 1))
    replies = st.sampled_from([CHOICE, OUTSIDE, '{"explanation": 5}', "{"]) | st.text(max_size=30)
    say(chat, *(data.draw(replies) for _ in range(MOST_REPLIES_A_TURN * LESSONS.turns)))
    assert chat.episode.done
    assert chat.message == OVER


def test_a_passage_that_the_grader_refuses_is_not_the_models_mistake(chat):
    async def refuse(request):
        raise InputError("the source is too long")

    say(chat, CHOICE)
    with pytest.raises(InputError, match="too long"):
        asyncio.run(chat.answer("Atoms are small.", refuse))
    assert (chat.unusable_replies, chat.episode.expects) == (0, "explanation")
