"""The sentence embedder: the mean of MiniLM's token vectors."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.runtime import Session, model_errors, spread
from tutorium.explanation.backends.tokens import Ids, Tokens, windows

_DIMENSIONS = 384
_ROOM = 254  # the model is made for 256 tokens, two of which mark the ends
_LENGTH_STEP = 4
_BATCH_TOKENS = 256


class OnnxEmbedder:
    def __init__(self, network: "MiniLm", threads: int) -> None:
        self._network = network
        self._threads = threads

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_in_windows(texts, self._network.tokens, self._sums)

    def _sums(self, inputs: Sequence[Ids]) -> Floats:
        """Inputs of like length run together, so that the weights are fetched once for them all."""
        alike = defaultdict(list)
        for number, ids in enumerate(inputs):
            alike[_padded_length(ids)].append(number)
        batches = [
            batch
            for length, numbers in alike.items()
            for batch in windows(numbers, max(1, _BATCH_TOKENS // length))
        ]
        rows = [[inputs[number] for number in batch] for batch in batches]
        sums = np.concatenate(spread(self._network.summed_states, rows, self._threads))
        return sums[np.argsort(np.concatenate(batches))]


class MiniLm:
    def __init__(self, directory: Path) -> None:
        self.tokens = Tokens(directory / "tokenizer.json")
        self._session = Session(directory / "onnx/model.onnx")

    def summed_states(self, inputs: Sequence[Ids]) -> Floats:
        length = _padded_length(inputs[0])
        rows = np.array([ids + [0] * (length - len(ids)) for ids in inputs], np.int64)
        mask = np.array([np.arange(length) < len(ids) for ids in inputs], np.int64)
        states = self._session(input_ids=rows, attention_mask=mask, token_type_ids=0 * rows)
        return np.array(
            [own[: len(ids)].sum(axis=0) for own, ids in zip(states, inputs, strict=True)]
        )


def _padded_length(ids: Ids) -> int:
    """It depends on the input alone, so that batch mates change no bit."""
    return len(ids) + -len(ids) % _LENGTH_STEP


def embed_in_windows(
    texts: Sequence[str], tokens: Tokens, sums_of: Callable[[Sequence[Ids]], Floats]
) -> Floats:
    """Unit vectors for texts of any length, from the sum of the token vectors of each window."""
    vectors = np.zeros((len(texts), _DIMENSIONS), np.float32)
    if not texts:
        return vectors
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
