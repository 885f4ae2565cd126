"""`TutoringEnv` inside the real trainer, whose model's tool calls are scripted."""

import json
import runpy
import sys
from pathlib import Path

import pytest
import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from tutorium.integrations.trl import TutoringEnv, tutoring_dataset
from tutorium.tutoring import Episode, Scenario

EXAMPLE = Path(__file__).parents[3] / "examples" / "trl_tutoring.py"
LESSON = {
    "subject": "mathematics",
    "topic": "algebra",
    "activity_type": 1,
    "difficulty": 0,
    "strategy": 0,
}


@pytest.fixture(autouse=True)
def quiet(monkeypatch, tmp_path):
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def tokenizer():
    tokenizer = AutoTokenizer.from_pretrained(
        "HuggingFaceTB/SmolLM2-135M-Instruct", revision="12fd25f77366fa6b3b4b768ec3050bf629380bac"
    )
    tokenizer.chat_template = qwen2_5_chat_template  # SmolLM2's own has no tools
    return tokenizer


@pytest.fixture(scope="module")
def tiny_model(tokenizer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=4096,
        eos_token_id=tokenizer.eos_token_id,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def call(**arguments):
    return f"<tool_call>\n{json.dumps({'name': 'teach', 'arguments': arguments})}\n</tool_call>"


def say_in_turn(monkeypatch, tokenizer, turns):
    """Each turn lists the next message of every completion that is still going."""
    remaining = iter(turns)

    def generate(self, input_ids, **_):
        texts = [text + tokenizer.eos_token for text in next(remaining)]
        new = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt").input_ids
        return torch.cat([input_ids, new], dim=1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)


def offline_score(seed, lessons):
    episode = Episode(Scenario(max_steps=2), seed)
    for _ in range(lessons):
        episode.step(LESSON)
    return episode.abandon()


def test_a_group_shares_its_student_and_only_teaching_pays(monkeypatch, tokenizer, tiny_model):
    good, bad = call(**LESSON), call(**LESSON | {"topic": "astrology"})
    # The four tutors: teaches to the end, quits half way, calls wrongly, quits at once.
    one_step = [[good, good, bad, "No."], [good, "Enough.", "Sorry."], ["Done."]]
    say_in_turn(monkeypatch, tokenizer, one_step * 2)
    seen = []

    def watch(prompts, completions, environments, seed, **_):
        seen.append((prompts, completions, [env.get_reward() for env in environments], seed))
        return [0.0] * len(prompts)

    trainer = GRPOTrainer(
        model=tiny_model,
        reward_funcs=watch,
        environment_factory=TutoringEnv,
        train_dataset=tutoring_dataset(episodes=2, seed=7, max_steps=2),
        args=GRPOConfig(
            output_dir="out",
            max_steps=2,
            num_generations=4,
            per_device_train_batch_size=4,
            max_completion_length=512,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            use_cpu=True,
            bf16=False,
        ),
    )
    trainer.train()

    assert [tool.__name__ for tool in trainer.tools] == ["teach"]
    assert sorted(seeds for *_, seeds in seen) == [[7] * 4, [8] * 4]
    for (prompts, completions, rewards, seeds), log in zip(
        seen, trainer.state.log_history, strict=False
    ):
        assert len({prompt[1]["content"] for prompt in prompts}) == 1
        assert "algebra" in prompts[0][1]["content"]
        assert rewards == [offline_score(seeds[0], lessons) for lessons in (2, 1, 0, 0)]
        assert rewards[0] > rewards[1] > rewards[2]
        assert "choose from algebra" in completions[2][1]["content"]
        assert log["rewards/TutoringEnv/mean"] == pytest.approx(sum(rewards) / 4)
        assert log["tools/failure_frequency"] == pytest.approx(1 / 4)
        assert log["grad_norm"] > 0


def test_the_example_scores_a_babbling_model_as_teaching_nothing(monkeypatch, tiny_model):
    flags = ["--model", tiny_model, "--steps", "1", "--group", "2", "--max-tokens", "4"]
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), *flags])
    trainer = runpy.run_path(str(EXAMPLE))["trainer"]

    seed = trainer.environments[0]._episode.state()["seed"]
    untaught = Episode(seed=seed).abandon()
    assert trainer.state.log_history[0]["reward"] == pytest.approx(untaught)
    assert Path("outputs/tutor/model.safetensors").exists()


def test_a_whole_episode_of_the_first_task_fits_the_examples_length(tokenizer):
    [row] = tutoring_dataset(episodes=1)
    env = TutoringEnv()
    env.reset(**row)
    turns = []
    for _ in range(20):
        turns.append({"role": "assistant", "content": call(**LESSON)})
        turns.append({"role": "tool", "content": env.teach(**LESSON)})
    text = tokenizer.apply_chat_template(turns, tokenize=False)
    assert len(tokenizer(text).input_ids) < 4096
