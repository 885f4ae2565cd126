"""The sentence embedder: the mean of MiniLM's token vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.runtime import Session, model_errors, spread
from tutorium.explanation.backends.tokens import Ids, Tokens, windows

_DIMENSIONS = 384
_ROOM = 254  # the model is made for 256 tokens, two of which mark the ends


class OnnxEmbedder:
    def __init__(self, network: "MiniLm", threads: int) -> None:
        self._network = network
        self._threads = threads

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_in_windows(texts, self._network.tokens, self._sums)

    def _sums(self, inputs: Sequence[Ids]) -> Sequence[Floats]:
        return spread(self._network.summed_states, inputs, self._threads)


class MiniLm:
    def __init__(self, directory: Path) -> None:
        self.tokens = Tokens(directory / "tokenizer.json")
        self._session = Session(directory / "onnx/model.onnx")

    def summed_states(self, ids: Ids) -> Floats:
        row = np.array([ids], np.int64)
        states = self._session(
            input_ids=row, attention_mask=np.ones_like(row), token_type_ids=np.zeros_like(row)
        )
        total: Floats = states[0].sum(axis=0)
        return total


def embed_in_windows(
    texts: Sequence[str], tokens: Tokens, sums_of: Callable[[Sequence[Ids]], Sequence[Floats]]
) -> Floats:
    """Unit vectors for texts of any length, from the sum of the token vectors of each window."""
    vectors = np.zeros((len(texts), _DIMENSIONS), np.float32)
    with model_errors("run the embedder"):
        owners, inputs = [], []
        for owner, text in enumerate(texts):
            for window in windows(tokens.encode(text), _ROOM):
                owners.append(owner)
                inputs.append([tokens.first, *window, tokens.separator])
        for owner, total in zip(owners, sums_of(inputs), strict=True):
            vectors[owner] += total
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
