"""What the grader asks of its models. Anything with these methods can stand in for them."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LABELS = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = range(len(LABELS))
# Whose inputs the probes read, counted from the end.
STATE_LAYERS = (-4, -1)


class NliModel(Protocol):
    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (premise, hypothesis), a row of probabilities in the order of `LABELS`."""
        ...

    def read(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Those probabilities, followed by the hypothesis's mean state in `STATE_LAYERS`."""
        ...


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Floats:
        """For each text, a row of length 1."""
        ...
