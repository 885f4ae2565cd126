"""TRL's GRPO with the work that a processor cannot afford left out. The update is the same.

A step has one prompt. The stock trainer reads it once for each completion, both to sample and to
learn, and runs the output layer on it too. This one reads it once.
"""

import copy

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask
from trl import GRPOConfig, GRPOTrainer

ATTENTION = "grouped"


def grouped_attention(module, query, key, value, attention_mask, scaling, **_):
    """Plain matrix products: in bfloat16 on a processor, torch's fused kernel is the slower."""
    batch, heads, length, width = query.shape
    scores = (query * scaling).reshape(batch, key.shape[1], -1, width) @ key.mT
    by_head = scores.view(batch, heads, length, -1)
    if attention_mask is not None:
        by_head = by_head + attention_mask
    weights = by_head.softmax(-1).to(value.dtype).view_as(scores)
    return (weights @ value).view(batch, heads, length, width).transpose(1, 2), None


AttentionInterface.register(ATTENTION, grouped_attention)
AttentionMaskInterface.register(ATTENTION, eager_mask)


@torch.inference_mode()
def sample(model, tokenizer, prompts, each, *, max_tokens, temperature):
    """`each` completions of every prompt, prompt by prompt. Both are lists of token ids."""
    padded = tokenizer.pad({"input_ids": prompts}, padding_side="left", return_tensors="pt")
    ids, mask = padded.input_ids, padded.attention_mask
    positions = (mask.cumsum(1) - 1).clamp(min=0)
    cache = model.base_model(ids[:, :-1], mask[:, :-1], positions[:, :-1], use_cache=True).cache
    cache.batch_repeat_interleave(each)
    rows = model.generate(
        ids.repeat_interleave(each, 0),
        attention_mask=mask.repeat_interleave(each, 0),
        cache=cache,
        do_sample=True,
        temperature=temperature,
        top_k=0,
        max_new_tokens=max_tokens,
    )[:, ids.shape[1] :].tolist()
    end = tokenizer.eos_token_id
    return [row[: row.index(end) + 1] if end in row else row for row in rows]


def one_prompt_config(folder, group_size, **options):
    return GRPOConfig(
        output_dir=str(folder),
        num_generations=group_size,
        per_device_train_batch_size=group_size,
        beta=0.0,
        lr_scheduler_type="constant_with_warmup",
        warmup_steps=3,
        use_cpu=True,
        activation_checkpointing=False,
        disable_tqdm=True,
        save_strategy="no",
        report_to="none",
        **options,
    )


class OnePromptTrainer(GRPOTrainer):
    """For a batch that is one group. It replaces two private methods of TRL 1.20."""

    def __init__(self, model, *, args, **options):
        # Copied first: TRL patches `forward`, and a later copy would still run the original.
        self._sampler = copy.deepcopy(model).to(torch.bfloat16 if args.bf16 else model.dtype).eval()
        super().__init__(model, args=args, **options)

    def _generate_single_turn(self, prompt_ids, *_):
        [prompt] = set(map(tuple, prompt_ids))
        self._sampler.load_state_dict(self.model.state_dict())
        completions = sample(
            self._sampler,
            self.processing_class,
            [list(prompt)],
            len(prompt_ids),
            max_tokens=self.args.max_completion_length,
            temperature=self.temperature,
        )
        return completions, None, None

    def _get_per_token_logps_and_entropies(self, model, input_ids, _mask, logits_to_keep, **_):
        # Only the completions' ends are padded, and no real token attends to what follows it.
        shared, own = input_ids[:1, : -logits_to_keep - 1], input_ids[:, -logits_to_keep - 1 :]
        with self.accelerator.autocast():
            cache = model.base_model(shared, use_cache=True).cache
            cache.batch_repeat_interleave(len(own))
            hidden = model.base_model(own[:, :-1], cache=cache).last_hidden_state
            logits = model.lm_head(hidden / self.temperature)
        log_probs = logits.log_softmax(-1, dtype=torch.float32)
        with torch.no_grad():
            entropies = -(log_probs.exp() * log_probs).sum(-1)
        return log_probs.gather(-1, own[:, 1:, None]).squeeze(-1), entropies, None
