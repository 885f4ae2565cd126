"""Sampling from a Llama model on a processor, where moving memory is most of the cost.

`generate` copies its cache at every token, holds the prompt once for each completion, and goes on
computing rows that have ended. This does none of the three.
"""

import torch
from torch.nn import functional
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb


def _times(layer, rows):
    """With few rows, the weights are read faster from the left."""
    return (layer.weight @ rows.T).T


class _Memory:
    """One layer's keys and values: those of a prompt, and those of its completions."""

    def __init__(self, cached, each, max_tokens):
        self.prompt_keys, self.prompt_values = cached.keys[0], cached.values[0]
        heads, _, width = self.prompt_keys.shape
        self.own = torch.empty(2, each, heads, max_tokens, width)

    def attend(self, query, key, value, step):
        rows, heads, _, width = key.shape
        self.own[:, :rows, :, step] = torch.stack([key, value])[:, :, :, 0]
        keys, values = self.own[:, :rows, :, : step + 1]
        query = query.reshape(rows, heads, -1, width) / width**0.5
        to_prompt = torch.einsum("rhqw,htw->rhqt", query, self.prompt_keys)
        weights = torch.cat([to_prompt, query @ keys.mT], -1).softmax(-1)
        shared, own = weights.tensor_split([to_prompt.shape[-1]], -1)
        from_prompt = torch.einsum("rhqt,htw->rhqw", shared, self.prompt_values)
        return (from_prompt + own @ values).flatten(1)

    def keep(self, rows, step):
        self.own[:, : len(rows), :, : step + 1] = self.own[:, rows, :, : step + 1]


def _next_logits(model, memories, tokens, position, step):
    base = model.base_model
    states = base.embed_tokens(tokens)
    turn = base.rotary_emb(states, torch.tensor([[position]]))
    for layer, memory in zip(base.layers, memories, strict=True):
        attention, mlp, normed = layer.self_attn, layer.mlp, layer.input_layernorm(states)
        query, key, value = (
            _times(part, normed).reshape(len(tokens), -1, 1, attention.head_dim)
            for part in (attention.q_proj, attention.k_proj, attention.v_proj)
        )
        read = memory.attend(*apply_rotary_pos_emb(query, key, *turn), value, step)
        states = states + _times(attention.o_proj, read)
        normed = layer.post_attention_layernorm(states)
        widened = functional.silu(_times(mlp.gate_proj, normed)) * _times(mlp.up_proj, normed)
        states = states + _times(mlp.down_proj, widened)
    return _times(model.lm_head, base.norm(states))


def _completions(model, end, prompt, each, max_tokens, temperature):
    cache = model.base_model(torch.tensor([prompt[:-1]]), use_cache=True).cache
    memories = [_Memory(layer, each, max_tokens) for layer in cache.layers]
    going = completions = [[] for _ in range(each)]
    tokens = torch.tensor([prompt[-1]] * each)
    for step in range(max_tokens):
        logits = _next_logits(model, memories, tokens, len(prompt) - 1 + step, step)
        sums = (logits / temperature).softmax(-1).cumsum(-1)
        tokens = torch.searchsorted(sums, torch.rand(len(sums), 1) * sums[:, -1:])[:, 0]
        for completion, token in zip(going, tokens.tolist(), strict=True):
            completion.append(token)
        rows = [row for row, completion in enumerate(going) if completion[-1] != end]
        if not rows:
            break
        if len(rows) < len(going):
            going, tokens = [going[row] for row in rows], tokens[rows]
            for memory in memories:
                memory.keep(rows, step)
    return completions


@torch.inference_mode()
def sample(model, tokenizer, prompts, each, *, max_tokens, temperature):
    """`each` completions of every prompt, prompt by prompt. Both are lists of token ids."""
    settings = each, max_tokens, temperature
    return [x for it in prompts for x in _completions(model, tokenizer.eos_token_id, it, *settings)]
