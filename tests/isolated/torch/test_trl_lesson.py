"""`LessonEnv` inside the real trainer, whose model's tool calls are scripted."""

import asyncio
import runpy
import sys
import tomllib

import pytest
from trl import GRPOTrainer

from tests.isolated.torch.scripting import call, groups_of_four, say_in_turn
from tests.lesson.playing import TEACH_TIDES, action_on, tides_score
from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    EXAMPLES,
    ROOT,
    TIDES,
    breakable_models,
    write_course,
)
from tutorium.errors import ModelError
from tutorium.explanation import Grader
from tutorium.integrations import grading
from tutorium.integrations.trl import LessonEnv, lesson_dataset
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.teaching.batching import GradeQueue

CHOOSE, EXPLAIN = call("choose", **TEACH_TIDES), call("explain", explanation=ABOUT_TIDES)


@pytest.fixture(autouse=True)
def fakes(quiet, monkeypatch):
    queue = GradeQueue(Grader(breakable_models()))
    monkeypatch.setattr(grading, "shared_queue", lambda *_: queue)


def trainer_for(model, course):
    return GRPOTrainer(
        model=model,
        environment_factory=LessonEnv,
        train_dataset=lesson_dataset(1, seed=7, course=course, turns=2),
        args=groups_of_four(steps=1),
    )


def test_a_group_shares_its_lesson_and_only_teaching_pays(
    monkeypatch, tiny_tokenizer, tiny_model, tmp_path
):
    # The four tutors: teaches twice, quits half way, explains before choosing, quits at once.
    messages = [
        [CHOOSE, CHOOSE, EXPLAIN, "No."],
        [EXPLAIN, EXPLAIN, "Sorry."],
        [f"{CHOOSE}\n{EXPLAIN}", "Enough."],
        ["Done."],
    ]
    say_in_turn(monkeypatch, tiny_tokenizer, messages)
    course = write_course(tmp_path, TIDES)
    trainer = trainer_for(tiny_model, course)
    trainer.train()

    assert sorted(tool.__name__ for tool in trainer.tools) == ["choose", "explain"]
    rewards = [env.get_reward() for env in trainer.environments]
    assert rewards == [tides_score(course, 7, taught) for taught in (2, 1, 0, 0)]
    assert rewards[0] > rewards[1] > rewards[2]
    log = trainer.state.log_history[0]
    assert log["rewards/LessonEnv/mean"] == pytest.approx(sum(rewards) / 4)
    assert log["grad_norm"] > 0


def test_a_failure_of_the_grader_stops_training(monkeypatch, tiny_tokenizer, tiny_model, tmp_path):
    breaking = call("explain", explanation=BREAKS_THE_GRADER)
    say_in_turn(monkeypatch, tiny_tokenizer, [[CHOOSE, *["No."] * 3], [breaking], ["Done."]])
    with pytest.raises(ModelError, match="embedder broke"):
        trainer_for(tiny_model, write_course(tmp_path, TIDES)).train()


def test_the_example_scores_a_babbling_model_as_teaching_nothing(monkeypatch, tiny_model):
    flags = ["--model", tiny_model, "--steps", "1", "--group", "2", "--max-tokens", "4"]
    monkeypatch.setattr(sys, "argv", ["trl_lesson.py", *flags])
    trainer = runpy.run_path(str(EXAMPLES / "trl_lesson.py"))["trainer"]
    seed = trainer.environments[0]._chat.episode.state()["seed"]
    assert trainer.state.log_history[0]["reward"] == pytest.approx(LessonEpisode(seed=seed).score)


def test_a_whole_lesson_fits_the_examples_length(tokenizer):
    texts = tomllib.loads((ROOT / "benchmarks/lesson_explanations.toml").read_text("utf-8"))
    explanation = max((text for entry in texts.values() for text in entry["good"]), key=len)
    env, turns = LessonEnv(), []
    env.reset(seed=1)
    for turn in range(10):
        action = action_on(LessonEpisode(Lessons(), 1), turn % 5, difficulty=turn % 3)
        for tool, arguments in [("choose", action), ("explain", {"explanation": explanation})]:
            result = asyncio.run(getattr(env, tool)(**arguments))
            turns.append({"role": "assistant", "content": call(tool, **arguments)})
            turns.append({"role": "tool", "content": result})
    assert turns[-1]["content"] == "The episode is over."
    size = len(tokenizer(tokenizer.apply_chat_template(turns, tokenize=False)).input_ids)
    assert size < 10240
