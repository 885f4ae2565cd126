"""TRL's GRPO with the work that a processor cannot afford left out. The update is the same.

A step has one prompt. The stock trainer reads it once for each completion, both to sample and to
learn, and runs the output layer on it and on the padding too. This one reads it once.
"""

import copy

import torch
from trl import GRPOConfig, GRPOTrainer

from benchmarks.cpu_sampling import sample


def one_prompt_config(folder, group_size, **options):
    return GRPOConfig(
        output_dir=str(folder),
        num_generations=group_size,
        per_device_train_batch_size=group_size,
        beta=0.0,
        lr_scheduler_type="constant_with_warmup",
        warmup_steps=3,
        use_cpu=True,
        bf16=False,  # many processors have no bfloat16
        activation_checkpointing=False,
        disable_tqdm=True,
        save_strategy="no",
        report_to="none",
        **options,
    )


class OnePromptTrainer(GRPOTrainer):
    """For a batch that is one group. It replaces two private methods of TRL 1.20."""

    def _generate_single_turn(self, prompt_ids, *_):
        [prompt] = set(map(tuple, prompt_ids))
        completions = sample(
            self.model,
            self.processing_class,
            [list(prompt)],
            len(prompt_ids),
            max_tokens=self.args.max_completion_length,
            temperature=self.temperature,
        )
        return completions, None, None

    def _get_per_token_logps_and_entropies(self, model, input_ids, mask, logits_to_keep, **_):
        start = input_ids.shape[1] - logits_to_keep - 1
        shared = model.base_model(input_ids[:1, :start], use_cache=True).cache
        chosen, entropies = (torch.zeros(len(input_ids), logits_to_keep) for _ in range(2))
        for row, end in enumerate(mask.sum(1)):
            # Each row extends a cache of its own, over the same tensors of the prompt.
            own, cache = input_ids[row, start:end], copy.copy(shared)
            cache.layers = [*map(copy.copy, shared.layers)]
            hidden = model.base_model(own[None, :-1], cache=cache).last_hidden_state[0]
            log_probs = model.lm_head(hidden / self.temperature).log_softmax(-1)
            chosen[row, : len(hidden)] = log_probs.gather(-1, own[1:, None]).squeeze(-1)
            with torch.no_grad():
                entropies[row, : len(hidden)] = -(log_probs.exp() * log_probs).sum(-1)
        return chosen, entropies, None
