"""DeBERTa-v3 as a classifier of pairs, written out for ONNX Runtime.

It computes what the reference computes, with less work: the projections of the relative positions
are made once, only the distances that occur in an input are scored, and only the first token,
which is all that the classifier reads, passes through the last layer.
"""

import json
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tutorium.explanation.backends.graph import Graph
from tutorium.explanation.backends.protocols import LABELS, STATE_LAYERS, Floats
from tutorium.explanation.backends.quantization import IntegerLayers
from tutorium.explanation.backends.runtime import (
    Session,
    model_errors,
    release_freed_memory,
    spread,
)
from tutorium.explanation.backends.tokens import IdPair, Tokens, judge_in_windows

HEAD_SIZE = 64
MAX_TOKENS = 512
BUCKETS = 256
EPSILON = 1e-7
# An attention score is the sum of three products: content with content, and each with position.
SCORE_SCALE = (3 * HEAD_SIZE) ** -0.5

# Attention's memory grows with the square of the length, to over 100 MB an input.
_LONG_INPUT = 256
_LONG_INPUTS_AT_ONCE = 4


class OnnxNli:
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
        return np.array(spread(self._network.outputs, pairs, self._threads))


class Deberta:
    """The loaded network. A graph for each layer keeps loading from needing twice the memory."""

    def __init__(self, directory: Path) -> None:
        self.tokens = Tokens(directory / "tokenizer.json")
        weights = _Weights(directory)
        self._word_vectors = weights.word_vectors
        self._heads = weights.heads
        self._buckets = position_buckets()
        self._layers = []
        for number in range(weights.layers):
            self._layers.append(_Layer(weights).build(number))
            release_freed_memory()
        self._long_inputs = threading.Semaphore(_LONG_INPUTS_AT_ONCE)

    def outputs(self, pair: IdPair) -> Floats:
        """The logits, and then the states."""
        separator = self.tokens.separator
        ids = [self.tokens.first, *pair[0], separator, *pair[1], separator]
        with self._long_inputs if len(ids) > _LONG_INPUT else nullcontext():
            return self._forward(ids, len(pair[1]) + 1)

    def _forward(self, ids: Sequence[int], hypothesis_length: int) -> Floats:
        buckets = self._buckets[: len(ids), : len(ids)]
        low, high = buckets[0, -1], buckets[-1, 0]
        positions = {
            "buckets": np.tile(buckets - low, (self._heads, 1, 1)),
            "start": np.array([low], np.int64),
            "stop": np.array([high + 1], np.int64),
        }
        states = self._word_vectors(ids)
        kept = []
        for number, layer in enumerate(self._layers, -len(self._layers)):
            if number in STATE_LAYERS:
                kept.append(states[-hypothesis_length:].mean(axis=0))
            states = layer(states=states, **positions)
        return np.concatenate([states[0], *kept])


def position_buckets() -> NDArray[np.int32]:
    """For each query and key, the row of their distance: exact when near, logarithmic when far."""
    position = np.arange(MAX_TOKENS)
    offset = position[:, None] - position[None, :]
    near = BUCKETS // 2
    growth = np.log(np.maximum(abs(offset), near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = np.sign(offset) * (near + np.ceil(growth * (near - 1)))
    return (np.where(abs(offset) <= near, offset, far) + BUCKETS).astype(np.int32)


class _Weights:
    def __init__(self, directory: Path) -> None:
        config = json.loads((directory / "config.json").read_bytes())
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self._path = directory / "model.safetensors"
        # Left on disk: a text needs few of its 128,100 rows.
        self._words = safe_open(self._path, "numpy").get_slice(  # type: ignore[no-untyped-call]
            "deberta.embeddings.word_embeddings.weight"
        )
        # In 64 bits, so that the last bit of a projection does not depend on the processor's BLAS.
        rows = self._read("deberta.encoder.rel_embeddings.weight").astype(np.float64)
        rows -= rows.mean(axis=1, keepdims=True)
        rows /= np.sqrt(rows.var(axis=1, keepdims=True) + EPSILON)
        gain, shift = self.affine("deberta.encoder.LayerNorm")
        self.positions = rows * gain + shift

    def word_vectors(self, ids: Sequence[int]) -> Floats:
        return np.concatenate([self._words[token : token + 1] for token in ids], dtype=np.float32)

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Floats:
        with safe_open(self._path, "numpy") as file:  # closing it releases the pages just read
            return np.asarray(file.get_tensor(name), np.float32)


class _Layer:
    """One layer's graph. The first also norms the word vectors, and the last also classifies."""

    def __init__(self, weights: _Weights) -> None:
        self._weights = weights
        self._graph = graph = Graph()
        self._dense = IntegerLayers(graph).dense
        self._states = graph.input("states", np.float32, "tokens", weights.width)
        self._buckets = graph.input("buckets", np.int32, weights.heads, "tokens", "tokens")
        self._span = graph.input("start", np.int64, 1), graph.input("stop", np.int64, 1)

    def build(self, number: int) -> Session:
        op, affine = self._graph.op, self._weights.affine
        name = f"deberta.encoder.layer.{number}"
        last = number == self._weights.layers - 1
        states = self._states
        if number == 0:
            states = self._norm(states, "deberta.embeddings.LayerNorm")
        asking = self._first(states, axis=0) if last else states
        buckets = self._first(self._buckets, axis=1) if last else self._buckets
        context = self._attention(asking, states, buckets, f"{name}.attention.self")
        states = self._residual(asking, context, f"{name}.attention.output")
        inner = op("Gelu", self._dense(states, *affine(f"{name}.intermediate.dense")))
        states = self._residual(states, inner, f"{name}.output")
        if last:
            pooled = op("Gelu", self._exact_dense(states, *affine("pooler.dense")))
            states = self._exact_dense(pooled, *affine("classifier"))
        return self._graph.session(states)

    def _attention(self, asking: str, states: str, buckets: str, name: str) -> str:
        op, affine = self._graph.op, self._weights.affine
        to_query = [SCORE_SCALE * part for part in affine(f"{name}.query_proj")]
        to_key = affine(f"{name}.key_proj")
        query = self._heads(self._dense(asking, *to_query), [1, 0, 2])
        key = self._heads(self._dense(states, *to_key), [1, 2, 0])
        value = self._heads(self._dense(states, *affine(f"{name}.value_proj")), [1, 0, 2])
        position_key = op("Transpose", self._projected_positions(*to_key), perm=[0, 2, 1])
        to_position = op("MatMul", query, position_key)
        from_position = op("MatMul", self._projected_positions(*to_query), key)
        scores = op(
            "Sum",
            op("MatMul", query, key),
            op("GatherElements", to_position, buckets, axis=2),
            op("GatherElements", from_position, buckets, axis=1),
        )
        context = op("MatMul", op("Softmax", scores), value)
        joined = op("Transpose", context, perm=[1, 0, 2])
        return op("Reshape", joined, self._graph.integers(-1, self._weights.width))

    def _projected_positions(self, weight: Floats, bias: Floats) -> str:
        graph = self._graph
        rows = (self._weights.positions @ weight.T + bias).astype(np.float32)
        table = rows.reshape(len(rows), -1, HEAD_SIZE).swapaxes(0, 1)
        return graph.op("Slice", graph.weight(table), *self._span, graph.integers(1))

    def _heads(self, values: str, order: list[int]) -> str:
        shape = self._graph.integers(-1, self._weights.heads, HEAD_SIZE)
        return self._graph.op("Transpose", self._graph.op("Reshape", values, shape), perm=order)

    def _first(self, values: str, axis: int) -> str:
        return self._graph.op("Gather", values, self._graph.integers(0), axis=axis)

    def _residual(self, states: str, update: str, name: str) -> str:
        change = self._dense(update, *self._weights.affine(f"{name}.dense"))
        return self._norm(self._graph.op("Add", states, change), f"{name}.LayerNorm")

    def _norm(self, values: str, name: str) -> str:
        parameters = map(self._graph.weight, self._weights.affine(name))
        return self._graph.op("LayerNormalization", values, *parameters, epsilon=EPSILON)

    def _exact_dense(self, values: str, weight: Floats, bias: Floats) -> str:
        graph = self._graph
        return graph.op("Gemm", values, graph.weight(weight), graph.weight(bias), transB=1)
