"""DeBERTa-v3's shape and weights, whichever back end runs it."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.backends.tokens import Tokens

HEAD_SIZE = 64
MAX_TOKENS = 512
BUCKETS = 256
EPSILON = 1e-7
# An attention score is the sum of three products: content with content, and each with position.
SCORE_SCALE = (3 * HEAD_SIZE) ** -0.5


class Weights:
    def __init__(self, directory: Path, changes: Path | None = None) -> None:
        """`changes` holds, for some matrices, two whose product is added to it."""
        self._changes = load_file(changes) if changes else {}
        self._path = directory / "model.safetensors"
        count = json.loads((directory / "config.json").read_bytes())["num_hidden_layers"]
        self.layers = [f"deberta.encoder.layer.{number}" for number in range(count)]
        self.tokens = Tokens(directory / "tokenizer.json")
        # Left on disk until sliced: a text needs few of its 128,100 rows.
        self.words = safe_open(self._path, "numpy").get_slice(  # type: ignore[no-untyped-call]
            "deberta.embeddings.word_embeddings.weight"
        )

    def positions(self) -> Floats:
        return self._read("deberta.encoder.rel_embeddings.weight")

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Floats:
        with safe_open(self._path, "numpy") as file:  # closing it releases the pages just read
            weight = file.get_tensor(name)
        if f"{name}.up" in self._changes:
            # In 64 bits, so that the result does not depend on the processor's BLAS.
            up, down = (self._changes[f"{name}.{side}"].astype(float) for side in ("up", "down"))
            weight = weight + up @ down
        return np.asarray(weight, np.float32)


def position_buckets() -> NDArray[np.uint16]:
    """For each distance from -511 to 511, its position: exact when near, logarithmic when far."""
    offset = np.arange(1 - MAX_TOKENS, MAX_TOKENS)
    near = BUCKETS // 2
    growth = np.log(np.maximum(abs(offset), near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = np.sign(offset) * (near + np.minimum(np.ceil(growth * (near - 1)), near - 1))
    return (np.where(abs(offset) <= near, offset, far) + BUCKETS).astype(np.uint16)
