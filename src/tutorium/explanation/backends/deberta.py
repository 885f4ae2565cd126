"""DeBERTa-v3-base (He, Gao and Chen, 2021) as a classifier, written out for ONNX Runtime.

It computes what the reference computes, with less work: the projections of the relative positions
are made once, only the distances that occur in an input are scored, and only the first token,
which is all that the classifier reads, passes through the last layer.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tutorium.explanation.backends.graph import Graph
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.runtime import Session, model_errors, spread
from tutorium.explanation.backends.tokens import IdPair, Tokens, judge_in_windows

LAYERS = 12
HEADS = 12
HEAD_SIZE = 64
WIDTH = HEADS * HEAD_SIZE
MAX_TOKENS = 512
BUCKETS = 256
EPSILON = 1e-7
# An attention score is the sum of three products: content with content, and each with position.
SCORE_SCALE = (3 * HEAD_SIZE) ** -0.5


class OnnxNli:
    def __init__(self, directory: Path, threads: int) -> None:
        self._tokens = Tokens(directory / "tokenizer.json")
        self._threads = threads
        self._buckets = position_buckets()
        network = _Network(directory / "model.safetensors")
        self._words = network.stored("deberta.embeddings.word_embeddings.weight")
        self._session = network.build()

    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        encode = self._tokens.encode
        with model_errors("run the NLI model"):
            encoded = [(encode(premise), encode(hypothesis)) for premise, hypothesis in pairs]
            return judge_in_windows(encoded, MAX_TOKENS - 3, self._logits)

    def _logits(self, pairs: Sequence[IdPair]) -> Floats:
        return np.concatenate(spread(self._run, pairs, self._threads))

    def _run(self, pair: IdPair) -> Floats:
        separator = self._tokens.separator
        ids = [self._tokens.first, *pair[0], separator, *pair[1], separator]
        buckets = self._buckets[: len(ids), : len(ids)]
        low, high = buckets[0, -1], buckets[-1, 0]
        return self._session(
            words=self._words[ids].astype(np.float32),
            buckets=np.tile(buckets - low, (HEADS, 1, 1)),
            start=np.array([low]),
            stop=np.array([high + 1]),
        )


def position_buckets() -> NDArray[np.int32]:
    """For each query and key, the row of their distance: exact when near, logarithmic when far."""
    position = np.arange(MAX_TOKENS)
    offset = position[:, None] - position[None, :]
    near = BUCKETS // 2
    growth = np.log(np.maximum(abs(offset), near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = np.sign(offset) * (near + np.ceil(growth * (near - 1)))
    return (np.where(abs(offset) <= near, offset, far) + BUCKETS).astype(np.int32)


class _Network:
    def __init__(self, weights: Path) -> None:
        self._path = weights
        self._graph = graph = Graph()
        self._words = graph.input("words", np.float32, "tokens", WIDTH)
        self._buckets = graph.input("buckets", np.int32, HEADS, "tokens", "tokens")
        self._span = graph.input("start", np.int32, 1), graph.input("stop", np.int32, 1)
        self._span_axis = graph.weight(np.array([1], np.int32))
        rows = self._floats("deberta.encoder.rel_embeddings.weight")
        rows -= rows.mean(axis=1, keepdims=True)
        rows /= np.sqrt(rows.var(axis=1, keepdims=True) + EPSILON)
        gain, shift = self._affine("deberta.encoder.LayerNorm")
        self._positions = rows * gain + shift

    def stored(self, name: str) -> NDArray[np.float16]:
        with safe_open(self._path, "numpy") as file:
            tensor: NDArray[np.float16] = file.get_tensor(name)
        return tensor

    def build(self) -> Session:
        op = self._graph.op
        states = self._norm(self._words, "deberta.embeddings.LayerNorm")
        for layer in range(LAYERS):
            states = self._layer(states, layer)
        pooled = op("Gelu", self._dense(states, *self._affine("pooler.dense")))
        return self._graph.session(self._dense(pooled, *self._affine("classifier")))

    def _layer(self, states: str, layer: int) -> str:
        op = self._graph.op
        name = f"deberta.encoder.layer.{layer}"
        asking, buckets = states, self._buckets
        if layer == LAYERS - 1:
            asking, buckets = self._first(states, axis=0), self._first(buckets, axis=1)
        context = self._attention(asking, states, buckets, f"{name}.attention.self")
        states = self._residual(asking, context, f"{name}.attention.output")
        inner = op("Gelu", self._dense(states, *self._affine(f"{name}.intermediate.dense")))
        return self._residual(states, inner, f"{name}.output")

    def _attention(self, asking: str, states: str, buckets: str, name: str) -> str:
        op = self._graph.op
        to_query = [SCORE_SCALE * part for part in self._affine(f"{name}.query_proj")]
        to_key = self._affine(f"{name}.key_proj")
        query = self._heads(self._dense(asking, *to_query), [1, 0, 2])
        key = self._heads(self._dense(states, *to_key), [1, 2, 0])
        value = self._heads(self._dense(states, *self._affine(f"{name}.value_proj")), [1, 0, 2])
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
        return op("Reshape", joined, self._graph.integers(-1, WIDTH))

    def _projected_positions(self, weight: Floats, bias: Floats) -> str:
        table = (self._positions @ weight.T + bias).reshape(-1, HEADS, HEAD_SIZE).swapaxes(0, 1)
        return self._graph.op("Slice", self._graph.weight(table), *self._span, self._span_axis)

    def _heads(self, values: str, order: list[int]) -> str:
        split = self._graph.op("Reshape", values, self._graph.integers(-1, HEADS, HEAD_SIZE))
        return self._graph.op("Transpose", split, perm=order)

    def _first(self, values: str, axis: int) -> str:
        return self._graph.op("Gather", values, self._graph.integers(0), axis=axis)

    def _residual(self, states: str, update: str, name: str) -> str:
        change = self._dense(update, *self._affine(f"{name}.dense"))
        return self._norm(self._graph.op("Add", states, change), f"{name}.LayerNorm")

    def _norm(self, values: str, name: str) -> str:
        parameters = map(self._graph.weight, self._affine(name))
        return self._graph.op("LayerNormalization", values, *parameters, epsilon=EPSILON)

    def _dense(self, values: str, weight: Floats, bias: Floats) -> str:
        graph = self._graph
        return graph.op("Gemm", values, graph.weight(weight), graph.weight(bias), transB=1)

    def _affine(self, name: str) -> tuple[Floats, Floats]:
        return self._floats(f"{name}.weight"), self._floats(f"{name}.bias")

    def _floats(self, name: str) -> Floats:
        return self.stored(name).astype(np.float32)
