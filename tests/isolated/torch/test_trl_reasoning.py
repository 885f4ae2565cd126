"""The reward inside the real trainer, for a model that reasons."""

from copy import deepcopy

import pytest
import torch
from transformers import LlamaForCausalLM
from trl import GRPOTrainer

from tests.explanation.fakes import fake_models
from tests.isolated.torch.scripting import groups_of_four
from tests.mocks.commands import ABOUT_TIDES, TIDES, write_course
from tutorium.explanation import Grader
from tutorium.integrations import grading
from tutorium.integrations.trl import ExplanationReward, teaching_dataset
from tutorium.teaching import Passages, grade_request
from tutorium.teaching.batching import GradeQueue

TEMPLATE = "{% for message in messages %}{{ message.content }}\n{% endfor %}Tutor: "


@pytest.mark.parametrize(
    ("opened", "special", "replies"),
    [
        (
            "<think>\n",
            [],
            ["{0}", "{0}{end}", "No.</think>{0}{end}", "No.</think>{0} Tides are not"],
        ),
        (
            "",
            ["[THINK]", "[/THINK]"],
            [
                "[THINK]{0}",
                "[THINK]{0}[/THINK]{end}",
                "[THINK]No.[/THINK]{0}{end}",
                "{0} Tides are",
            ],
        ),
    ],
)
def test_only_the_finished_sentences_of_the_answer_are_paid(
    quiet, monkeypatch, tmp_path, tiny_tokenizer, tiny_model, opened, special, replies
):
    grader, tokenizer = Grader(fake_models()), deepcopy(tiny_tokenizer)
    monkeypatch.setattr(grading, "shared_queue", lambda _: GradeQueue(grader))
    tokenizer.chat_template = TEMPLATE + opened
    tokenizer.response_template = tokenizer.response_schema = None
    tokenizer.add_tokens(special, special_tokens=True)
    model = LlamaForCausalLM.from_pretrained(tiny_model)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    rows = tokenizer([each.format(ABOUT_TIDES, end=tokenizer.eos_token) for each in replies])
    longest = max(map(len, rows.input_ids))
    [space] = tokenizer(" ").input_ids

    def generate(self, input_ids, **_):
        """Spaces come first, so that a reply with no end is cut off by the limit."""
        new = torch.tensor([[space] * (longest - len(ids)) + ids for ids in rows.input_ids])
        return torch.cat([input_ids, new], dim=1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)
    course = write_course(tmp_path, TIDES)
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        reward_funcs=ExplanationReward(),
        train_dataset=teaching_dataset(course),
        args=groups_of_four(steps=1),
    )
    trainer.train()
    [grade] = grader.grade_many([grade_request(*Passages(course), ABOUT_TIDES)])
    expected = [0, 0, grade.reward, grade.reward]
    assert list(trainer._logs["rewards"]["explanation_reward"]) == pytest.approx(expected)
    assert grade.reward > 0
