"""The sentence embedder: the mean of MiniLM's token vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.runtime import Session, model_errors, spread
from tutorium.explanation.backends.tokens import Tokens, windows

_DIMENSIONS = 384
_ROOM = 254  # the model is made for 256 tokens, two of which mark the ends


class OnnxEmbedder:
    def __init__(self, directory: Path, threads: int) -> None:
        self._tokens = Tokens(directory / "tokenizer.json")
        self._session = Session((directory / "onnx/model.onnx").read_bytes(), {})
        self._threads = threads

    def embed(self, texts: Sequence[str]) -> Floats:
        with model_errors("run the embedder"):
            vectors = spread(self._embed_one, texts, self._threads)
        return np.array(vectors, np.float32).reshape(len(texts), _DIMENSIONS)

    def _embed_one(self, text: str) -> Floats:
        total = np.zeros(_DIMENSIONS, np.float32)
        for window in windows(self._tokens.encode(text), _ROOM):
            ids = np.array([[self._tokens.first, *window, self._tokens.separator]], np.int64)
            states = self._session(
                input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids)
            )
            total += states[0].sum(axis=0)
        total /= np.linalg.norm(total)
        return total
