"""The reader's fitted models, which `python -m scripts.fit_reader` makes. Each is linear."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

WEIGHTS_FILE = Path(__file__).with_name("weights.safetensors")

Array = NDArray[np.float64]
Weights = dict[str, Array]


@cache
def shipped() -> Weights:
    return {name: array.astype(float) for name, array in load_file(WEIGHTS_FILE).items()}


def linear(weights: Array, features: Array) -> Array:
    """The bias is the last weight."""
    result: Array = (weights[..., :-1] * features).sum(axis=-1) + weights[..., -1]
    return result


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    shares: Array = odds / odds.sum()
    return shares
