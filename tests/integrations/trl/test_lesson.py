import asyncio
import json

import pytest

from tests.lesson.playing import TEACH_TIDES, tides_score
from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    TIDES,
    breakable_models,
    write_course,
)
from tests.server.harness import running, url_of
from tutorium.errors import InputError, ModelError
from tutorium.explanation import Grader
from tutorium.integrations import grading
from tutorium.integrations.trl import LessonEnv, lesson_dataset
from tutorium.teaching.batching import GradeQueue


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(grading, "shared_queue", lambda *_: GradeQueue(Grader(breakable_models())))
    return write_course(tmp_path, TIDES)


def play(env, course, *explanations):
    """All the calls at once, as TRL runs those of one message."""

    async def together():
        pairs = [(env.choose(**TEACH_TIDES), env.explain(text)) for text in explanations]
        return await asyncio.gather(*sum(pairs, ()), return_exceptions=True)

    env.reset(seed=3, choices=json.dumps({"course": course, "turns": 2}))
    return asyncio.run(together())


def test_calls_are_taken_in_order_and_those_after_the_end_do_nothing(course):
    env = LessonEnv()
    results = play(env, course, *[ABOUT_TIDES] * 3)
    assert TIDES["text"] in results[0]
    assert results[3] == "The episode is over."
    assert all(isinstance(late, InputError) for late in results[4:])
    assert env.get_reward() == tides_score(course, 3, taught=2)


def test_a_failure_of_the_grader_stops_training_and_does_not_outlive_a_reset(course):
    env = LessonEnv()
    play(env, course, BREAKS_THE_GRADER, ABOUT_TIDES)
    with pytest.raises(ModelError, match="embedder broke"):
        env.get_reward()
    play(env, course)
    assert env.get_reward() == tides_score(course, 3, taught=0)


def test_a_server_grades_as_this_process_does(course):
    with running() as http:
        env = LessonEnv(url=url_of(http))
        play(env, course, ABOUT_TIDES)
    assert env.get_reward() == tides_score(course, 3, taught=1)


def test_a_row_without_a_seed_is_refused():
    with pytest.raises(InputError, match="seed"):
        LessonEnv().reset()


def test_a_passage_that_cannot_be_graded_is_refused_before_training(tmp_path):
    with pytest.raises(InputError, match="'tides' cannot be graded"):
        lesson_dataset(course=write_course(tmp_path, TIDES | {"text": "Tides rise. " * 10_000}))
