"""Putting tool calls into a model's mouth, inside the real trainer."""

import json

import torch
from transformers import LlamaForCausalLM
from trl import GRPOConfig


def call(tool, **arguments):
    return f"<tool_call>\n{json.dumps({'name': tool, 'arguments': arguments})}\n</tool_call>"


def say_in_turn(monkeypatch, tokenizer, turns):
    """Each turn lists the next message of every completion that is still going."""
    remaining = iter(turns)

    def generate(self, input_ids, **_):
        texts = [text + tokenizer.eos_token for text in next(remaining)]
        new = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt").input_ids
        return torch.cat([input_ids, new], dim=1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)


def groups_of_four(steps):
    return GRPOConfig(
        output_dir="out",
        max_steps=steps,
        num_generations=4,
        per_device_train_batch_size=4,
        max_completion_length=2048,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
    )
