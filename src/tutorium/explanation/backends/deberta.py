"""DeBERTa-v3 as a classifier of pairs, written out for the processor.

It computes what the reference computes, with less work: the projections of the relative positions
are made once, only the distances that occur in an input are scored, and only the first token,
which is all that the classifier reads, passes through the last layer.
"""

from collections.abc import Sequence

import numpy as np

from tutorium.explanation.backends.deberta_weights import (
    BUCKETS,
    EPSILON,
    HEAD_SIZE,
    MAX_TOKENS,
    SCORE_SCALE,
    Weights,
    position_buckets,
)
from tutorium.explanation.backends.kernels import rows
from tutorium.explanation.backends.kernels.attention import Positions, Scratch, attend, scratch_for
from tutorium.explanation.backends.kernels.lanes import LANES
from tutorium.explanation.backends.kernels.products import Array, matrix, multiply_floats, panels
from tutorium.explanation.backends.protocols import STATE_LAYERS, Floats
from tutorium.explanation.backends.quantization import IntegerLayer, rounded, rounded_gelu
from tutorium.explanation.backends.runtime import in_packs, release_freed_memory
from tutorium.explanation.backends.tokens import IdPair, PairReader


class CpuNli(PairReader):
    def __init__(self, network: "Deberta", threads: int) -> None:
        super().__init__(network.tokens.encode, MAX_TOKENS - 3)
        self._network = network
        self._threads = threads

    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        lengths = [len(premise) + len(hypothesis) + 3 for premise, hypothesis in pairs]
        return np.array(in_packs(self._network.outputs, pairs, lengths, self._threads))


class Deberta:
    def __init__(self, weights: Weights) -> None:
        self.tokens, self._words = weights.tokens, weights.words
        positions = _as_matrix(weights.positions())
        rows.normalize(positions, np.array(weights.affine("deberta.encoder.LayerNorm")), EPSILON)
        self._norm = np.array(weights.affine("deberta.embeddings.LayerNorm"))
        self.layers = [_Layer(weights, name, positions) for name in weights.layers]
        self._pooler = FloatLayer(*weights.affine("pooler.dense"))
        self._classifier = weights.affine("classifier")
        release_freed_memory()

    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        """For each pair, the logits and then the states."""
        inputs = [self.tokens.joined(*pair) for pair in pairs]
        bounds = np.cumsum([0, *map(len, inputs)])
        hypotheses = [
            slice(end - len(pair[1]) - 1, end) for pair, end in zip(pairs, bounds[1:], strict=True)
        ]
        scratch = scratch_for(max(map(len, inputs)), HEAD_SIZE, 2 * BUCKETS)
        states = _as_matrix(np.concatenate([self._words[x : x + 1] for ids in inputs for x in ids]))
        rows.normalize(states, self._norm, EPSILON)
        kept = []
        for number, layer in enumerate(self.layers, -len(self.layers)):
            if number in STATE_LAYERS:
                kept.append([states[tokens].mean(axis=0) for tokens in hypotheses])
            states = layer(states, bounds, scratch, first_only=number == -1)
        rows.gelu(self._pooler(states), states)
        weight, bias = self._classifier
        return np.hstack([(states[:, None] * weight).sum(axis=2) + bias, *kept])


class FloatLayer:
    def __init__(self, weight: Floats, bias: Floats) -> None:
        self._right = panels(weight, LANES)
        self._terms = np.array([np.ones_like(bias), np.zeros_like(bias), bias])

    def __call__(self, inputs: Floats) -> rows.Sums:
        out = matrix(len(inputs), self._terms.shape[1])
        multiply_floats(inputs, self._right, out)
        return rows.Sums(out, np.ones(len(inputs), np.float32), self._terms)


class _Layer:
    def __init__(self, weights: Weights, layer: str, positions: Floats) -> None:
        def affine(name: str) -> tuple[Floats, Floats]:
            return weights.affine(f"{layer}.{name}")

        query, key, value = (affine(f"attention.self.{x}_proj") for x in ("query", "key", "value"))
        query = SCORE_SCALE * query[0], SCORE_SCALE * query[1]
        self._to_heads = IntegerLayer(*map(np.concatenate, zip(query, key, value, strict=True)))
        keys, queries = (_projected(positions, *part) for part in (key, query))
        self._positions = Positions(keys, queries, position_buckets())
        self._from_heads = IntegerLayer(*affine("attention.output.dense"))
        self._attention_norm = np.array(affine("attention.output.LayerNorm"))
        self._widen = IntegerLayer(*affine("intermediate.dense"))
        self._narrow = IntegerLayer(*affine("output.dense"))
        self._output_norm = np.array(affine("output.LayerNorm"))

    def __call__(self, states: Floats, bounds: Array, scratch: Scratch, first_only: bool) -> Floats:
        """Overwrites `states`, in which input n has the rows from `bounds[n]` to the next."""
        heads = self._to_heads(rounded(states))
        if first_only:
            states = _as_matrix(states[bounds[:-1]])
        context = matrix(*states.shape)
        attend(heads, bounds, self._positions, first_only, scratch, context)
        rows.add(self._from_heads(rounded(context)), states)
        rows.normalize(states, self._attention_norm, EPSILON)
        rows.add(self._narrow(rounded_gelu(self._widen(rounded(states)))), states)
        rows.normalize(states, self._output_norm, EPSILON)
        return states


def _projected(positions: Floats, weight: Floats, bias: Floats) -> Floats:
    table = FloatLayer(weight, bias)(positions).values + bias
    by_head = table.reshape(len(table), -1, HEAD_SIZE).swapaxes(0, 1).reshape(-1, HEAD_SIZE)
    return panels(by_head, LANES).reshape(len(bias) // HEAD_SIZE, -1, HEAD_SIZE, LANES)


def _as_matrix(values: Array) -> Floats:
    copy = matrix(*values.shape)
    copy[:] = values
    return copy
