"""Real GRPO steps with a real chat model, on the CPU."""

import runpy
import sys

import pytest
import torch
from transformers import AutoModelForCausalLM

from tests.mocks.commands import EXAMPLES, TIDES, YEAST, write_course
from tutorium.explanation import METRICS, Grader
from tutorium.integrations.trl import teaching_dataset
from tutorium.support.answers import answer_of
from tutorium.teaching import Passages, messages_for


@pytest.mark.slow
def test_the_example_trains_smollm2_on_the_real_reward(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    example = str(EXAMPLES / "trl_explain.py")
    flags = ["--steps", "2", "--group", "2", "--max-tokens", "48", "--nli", "base"]
    course = write_course(tmp_path, TIDES, YEAST)
    monkeypatch.setattr(sys, "argv", [example, *flags, "--course", course])
    trainer = runpy.run_path(example)["trainer"]

    steps = trainer.state.log_history[:2]
    for step in steps:
        assert 0 <= step["rewards/explanation_reward/mean"] < 1
        assert all(f"explanation/{name}" in step for name in METRICS)
    assert any(step["grad_norm"] > 0 for step in steps)

    grader = Grader(nli="base")
    replies = [message["content"] for [message] in trainer._logs["completion"]]
    answers = [answer_of(reply, cut_off=True) for reply in replies]
    rewards = [grader.grade(YEAST["text"], answer).reward for answer in answers]
    assert steps[1]["reward"] == pytest.approx(sum(rewards) / 2)

    start = AutoModelForCausalLM.from_pretrained(trainer.model.name_or_path, dtype=torch.float32)
    trained = AutoModelForCausalLM.from_pretrained("outputs/explainer", dtype=torch.float32)
    assert not torch.equal(start.lm_head.weight, trained.lm_head.weight)


def test_the_dataset_keeps_each_rows_graph_or_its_absence(tmp_path):
    rows = {row["id"]: row for row in teaching_dataset(write_course(tmp_path, TIDES, YEAST), None)}
    for row in (TIDES, YEAST):
        assert rows[row["id"]] == {
            "prompt": messages_for(row["text"]),
            "source": row["text"],
            **{
                name: row.get(name)
                for name in ("id", "subject", "concepts", "prerequisites", "key")
            },
        }


def test_the_default_dataset_holds_no_test_passage():
    held_out = {excerpt.id for excerpt in Passages(split="test")}
    assert (
        set(teaching_dataset()["id"])
        == {excerpt.id for excerpt in Passages(split="all")} - held_out
    )
