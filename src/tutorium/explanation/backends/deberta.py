"""DeBERTa-v3 as a classifier of pairs, written out for the processor.

It computes what the reference computes, with less work: the projections of the relative positions
are made once, only the distances that occur in an input are scored, and only the first token,
which is all that the classifier reads, passes through the last layer.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tutorium.explanation.backends.kernels import rows
from tutorium.explanation.backends.kernels.attention import Positions, Scratch, attend, scratch_for
from tutorium.explanation.backends.kernels.lanes import LANES
from tutorium.explanation.backends.kernels.products import Array, matrix, multiply_floats, panels
from tutorium.explanation.backends.protocols import LABELS, STATE_LAYERS, Floats
from tutorium.explanation.backends.quantization import IntegerLayer, rounded, rounded_gelu
from tutorium.explanation.backends.runtime import in_packs, model_errors, release_freed_memory
from tutorium.explanation.backends.tokens import IdPair, Tokens, judge_in_windows

HEAD_SIZE = 64
MAX_TOKENS = 512
BUCKETS = 256
EPSILON = 1e-7
# An attention score is the sum of three products: content with content, and each with position.
SCORE_SCALE = (3 * HEAD_SIZE) ** -0.5


class CpuNli:
    def __init__(self, network: "Deberta", threads: int) -> None:
        self._network = network
        self._threads = threads

    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self.read(pairs)[:, : len(LABELS)]

    def read(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        encode = self._network.tokens.encode
        with model_errors("run the NLI model"):
            encoded = [(encode(premise), encode(hypothesis)) for premise, hypothesis in pairs]
            return judge_in_windows(encoded, MAX_TOKENS - 3, self._outputs)

    def _outputs(self, pairs: Sequence[IdPair]) -> Floats:
        lengths = [len(premise) + len(hypothesis) + 3 for premise, hypothesis in pairs]
        return np.array(in_packs(self._network.outputs, pairs, lengths, self._threads))


class Deberta:
    def __init__(self, directory: Path) -> None:
        self.tokens = Tokens(directory / "tokenizer.json")
        weights = _Weights(directory)
        self._word_vectors = weights.word_vectors
        self._norm = np.array(weights.affine("deberta.embeddings.LayerNorm"))
        self._layers = [_Layer(weights, number) for number in range(weights.layers)]
        self._pooler = FloatLayer(*weights.affine("pooler.dense"))
        self._classifier = weights.affine("classifier")
        release_freed_memory()

    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        """For each pair, the logits and then the states."""
        first, separator = self.tokens.first, self.tokens.separator
        inputs = [[first, *pair[0], separator, *pair[1], separator] for pair in pairs]
        bounds = np.cumsum([0, *map(len, inputs)])
        hypotheses = [
            slice(end - len(pair[1]) - 1, end) for pair, end in zip(pairs, bounds[1:], strict=True)
        ]
        scratch = scratch_for(max(map(len, inputs)), HEAD_SIZE, 2 * BUCKETS)
        states = self._word_vectors([token for ids in inputs for token in ids])
        rows.normalize(states, self._norm, EPSILON)
        kept = []
        for number, layer in enumerate(self._layers, -len(self._layers)):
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


def position_buckets() -> NDArray[np.uint16]:
    """For each distance from -511 to 511, its position: exact when near, logarithmic when far."""
    offset = np.arange(1 - MAX_TOKENS, MAX_TOKENS)
    near = BUCKETS // 2
    growth = np.log(np.maximum(abs(offset), near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = np.sign(offset) * (near + np.minimum(np.ceil(growth * (near - 1)), near - 1))
    return (np.where(abs(offset) <= near, offset, far) + BUCKETS).astype(np.uint16)


class _Weights:
    def __init__(self, directory: Path) -> None:
        self.layers: int = json.loads((directory / "config.json").read_bytes())["num_hidden_layers"]
        self._path = directory / "model.safetensors"
        # Left on disk: a text needs few of its 128,100 rows.
        self._words = safe_open(self._path, "numpy").get_slice(  # type: ignore[no-untyped-call]
            "deberta.embeddings.word_embeddings.weight"
        )
        self.positions = _as_matrix(self._read("deberta.encoder.rel_embeddings.weight"))
        rows.normalize(self.positions, np.array(self.affine("deberta.encoder.LayerNorm")), EPSILON)

    def word_vectors(self, ids: Sequence[int]) -> Floats:
        return _as_matrix(np.concatenate([self._words[token : token + 1] for token in ids]))

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Floats:
        with safe_open(self._path, "numpy") as file:  # closing it releases the pages just read
            return np.asarray(file.get_tensor(name), np.float32)


class _Layer:
    def __init__(self, weights: _Weights, number: int) -> None:
        def affine(name: str) -> tuple[Floats, Floats]:
            return weights.affine(f"deberta.encoder.layer.{number}.{name}")

        query, key, value = (affine(f"attention.self.{x}_proj") for x in ("query", "key", "value"))
        query = SCORE_SCALE * query[0], SCORE_SCALE * query[1]
        self._to_heads = IntegerLayer(*map(np.concatenate, zip(query, key, value, strict=True)))
        keys, queries = (_projected(weights.positions, *part) for part in (key, query))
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
