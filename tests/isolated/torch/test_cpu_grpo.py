"""The trainer behind the published RL run must learn what TRL's own would."""

from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig
from trl import GRPOConfig, GRPOTrainer

from benchmarks.cpu_grpo import OnePromptTrainer
from benchmarks.cpu_sampling import sample
from benchmarks.rl_evidence import MODEL, REVISION
from tests.mocks.commands import TIDES, write_course
from tutorium.integrations.trl import teaching_dataset


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(MODEL, revision=REVISION)


def tiny_model(tokenizer):
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        intermediate_size=8,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.5,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return AutoModelForCausalLM.from_config(config)


def test_a_step_moves_the_weights_as_the_stock_trainer_does(tokenizer, tmp_path, monkeypatch):
    completions = [[50, 60, 70, 80], [90, tokenizer.eos_token_id], [55, 65, 75, 85]]
    moves = []
    for kind in (GRPOTrainer, OnePromptTrainer):
        monkeypatch.setattr(kind, "_generate_single_turn", lambda *_: (completions, None, None))
        model = tiny_model(tokenizer)
        start = torch.nn.utils.parameters_to_vector(model.parameters()).detach()
        kind(
            model=model,
            processing_class=tokenizer,
            reward_funcs=lambda **_: [0.1, 0.9, 0.3],
            train_dataset=teaching_dataset(write_course(tmp_path, TIDES)),
            args=GRPOConfig(
                output_dir=str(tmp_path),
                max_steps=1,
                num_generations=3,
                per_device_train_batch_size=3,
                temperature=0.7,
                optim="sgd",
                learning_rate=1.0,
                max_grad_norm=0,
                activation_checkpointing=False,
                save_strategy="no",
                report_to="none",
                use_cpu=True,
                bf16=False,
            ),
        ).train()
        moves.append(torch.nn.utils.parameters_to_vector(model.parameters()).detach() - start)
    assert moves[0].norm() > 0.1
    torch.testing.assert_close(*moves, atol=1e-4, rtol=1e-3)


def test_prompts_of_different_lengths_are_continued_as_each_would_be_alone(tokenizer):
    prompts = [[11, 12, 13, 14, 15], [21, 22]]
    model = tiny_model(tokenizer)
    alone = [
        model.generate(torch.tensor([prompt]), max_new_tokens=4)[0, len(prompt) :].tolist()
        for prompt in prompts
    ]
    together = sample(model, tokenizer, prompts, 2, max_tokens=4, temperature=1e-5)
    assert together == [alone[0], alone[0], alone[1], alone[1]]


def test_a_completion_that_ends_leaves_the_others_as_they_were(tokenizer, monkeypatch):
    model, prompt = tiny_model(tokenizer), [11, 12, 13]
    draws = torch.linspace(0.1, 0.9, 3)[:, None]
    monkeypatch.setattr(torch, "rand", lambda rows, _: draws[-rows:])
    whole = sample(model, tokenizer, [prompt], 3, max_tokens=6, temperature=1.0)
    ending = SimpleNamespace(eos_token_id=whole[0][1])
    cut = sample(model, ending, [prompt], 3, max_tokens=6, temperature=1.0)
    assert cut == [whole[0][:2], *whole[1:]]
