"""The built-in DeBERTa models on torch, with the savings of `deberta.py`.

Unlike transformers' version, it never waits for the device, so the next batch is queued while this
one runs. Matrix products are in `dtype`; the states between them and their norms keep 32 bits.
Gradients pass through it, to whatever a caller puts in a layer's `dense`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from tutorium.explanation.backends.deberta_weights import (
    EPSILON,
    HEAD_SIZE,
    MAX_TOKENS,
    SCORE_SCALE,
    Weights,
    position_buckets,
)
from tutorium.explanation.backends.protocols import STATE_LAYERS

Tensor = Any
Step = Callable[[Tensor], Tensor]

_HEADS = _QUERY, _KEY, _ = [f"attention.self.{x}_proj" for x in ("query", "key", "value")]
_REST = _MIX, _WIDEN, _NARROW = "attention.output.dense", "intermediate.dense", "output.dense"


class TorchDeberta:
    def __init__(self, weights: Weights, device: Any = "cpu", dtype: Any = torch.float32) -> None:
        def affine(name: str, kind: Any) -> dict[str, Tensor]:
            weight, bias = (torch.from_numpy(x).to(device, kind) for x in weights.affine(name))
            return {"weight": weight, "bias": bias}

        def dense(name: str, kind: Any = dtype) -> Step:
            return partial(functional.linear, **affine(name, kind))

        def norm(name: str) -> Step:
            terms = affine(f"{name}.LayerNorm", torch.float32)
            return lambda x: functional.layer_norm(x, x.shape[-1:], **terms, eps=EPSILON)

        self._buckets = torch.from_numpy(position_buckets().astype(int))
        place = torch.arange(MAX_TOKENS)
        self._bucket_grid = self._buckets[place[:, None] - place + MAX_TOKENS - 1].to(device)
        self._words = torch.from_numpy(weights.words[:]).to(device)
        self._norm = norm("deberta.embeddings")
        positions = torch.from_numpy(weights.positions()).to(device)
        self._positions = norm("deberta.encoder")(positions).to(dtype)
        self.layers = [Layer(name, dense, norm) for name in weights.layers]
        self._pooler = dense("pooler.dense", torch.float32)
        self._classifier = dense("classifier", torch.float32)

    def __call__(self, input_ids: Tensor, attention_mask: Tensor, hypothesis: Tensor) -> Tensor:
        """The logits, and then the mean states of the tokens where `hypothesis` is 1."""
        states = self._norm(functional.embedding(input_ids, self._words).float())
        return self.from_layer(0, states, attention_mask, hypothesis)

    def from_layer(self, first: int, states: Tensor, mask: Tensor, hypothesis: Tensor) -> Tensor:
        """The same, from the states that reach layer `first`."""
        length = states.shape[1]
        low, high = (int(self._buckets[MAX_TOKENS - 1 + x]) for x in (1 - length, length - 1))
        positions = self._positions[low : high + 1]
        buckets = self._bucket_grid[:length, :length] - low
        padding = (mask == 0)[:, None, None, :]
        shares = (hypothesis / hypothesis.sum(dim=1, keepdim=True))[..., None]
        kept = []
        for number in range(first - len(self.layers), 0):
            if number in STATE_LAYERS:
                kept.append((states * shares).sum(dim=1))
            asking = buckets[:1] if number == -1 else buckets
            states = self.layers[number](states, padding, positions, asking)
        logits = self._classifier(functional.gelu(self._pooler(states[:, 0])))
        return torch.cat([logits, *kept], dim=1)


class Layer:
    def __init__(self, name: str, dense: Callable[[str], Step], norm: Callable[[str], Step]):
        self.name = name
        self.dense = {part: dense(f"{name}.{part}") for part in (*_HEADS, *_REST)}
        self._norms = norm(f"{name}.attention.output"), norm(f"{name}.output")

    def __call__(self, states: Tensor, mask: Tensor, positions: Tensor, buckets: Tensor) -> Tensor:
        """The new states of as many tokens as `buckets` has rows. `mask` is true for padding."""

        def heads(part: str, rows: Tensor) -> Tensor:
            return self.dense[part](rows).unflatten(-1, (-1, HEAD_SIZE)).transpose(-3, -2)

        rows, states = states.to(positions.dtype), states[:, : len(buckets)]
        query, key, value = map(heads, _HEADS, (rows[:, : len(buckets)], rows, rows))
        queries, keys = (heads(part, positions) * SCORE_SCALE for part in (_QUERY, _KEY))
        buckets = buckets.expand(*query.shape[:2], -1, -1)
        bias = torch.einsum("bhqd,hpd->bhqp", query, keys).gather(3, buckets)
        bias = bias + torch.einsum("bhkd,hpd->bhpk", key, queries).gather(2, buckets)
        context = functional.scaled_dot_product_attention(
            query, key, value, bias.masked_fill_(mask, -torch.inf), scale=SCORE_SCALE
        )
        states = self._norms[0](states + self.dense[_MIX](context.transpose(1, 2).flatten(2)))
        inner = functional.gelu(self.dense[_WIDEN](states.to(positions.dtype)))
        return self._norms[1](states + self.dense[_NARROW](inner))
