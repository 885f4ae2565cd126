"""What the grader asks of its models. Anything with these methods can stand in for them."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LABELS = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = range(len(LABELS))


class NliModel(Protocol):
    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (premise, hypothesis), a row of probabilities in the order of `LABELS`."""
        ...


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Floats:
        """For each text, a row of length 1."""
        ...
