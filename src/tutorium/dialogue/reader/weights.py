"""The reader's fitted models, which `python -m scripts.fit_reader` makes."""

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


def forest(forks: Array, leaves: Array, features: Array) -> Array:
    """The sum over full binary trees, stored level by level. A fork is a feature and a limit."""
    trees, at = np.arange(len(forks)), np.zeros(len(forks), int)
    while at[0] < forks.shape[1]:
        feature, limit = forks[trees, at].T
        at = 2 * at + 1 + (features[feature.astype(int)] > limit)
    total: Array = leaves[trees, at - forks.shape[1]].sum(axis=0)
    return total


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    shares: Array = odds / odds.sum()
    return shares
