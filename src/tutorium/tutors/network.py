"""The trained tutor's network. NumPy runs it here, and torch runs the same lines in training.

Every topic passes through the same small layers, beside the mean of all topics. That gives each a
logit, and the chosen one a logit for each activity, level and strategy.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tutorium.tutors.features import FEATURES

Array = Any  # of NumPy or of torch
Layers = Mapping[str, Array]  # `NAME_weight` and `NAME_bias`

WIDTH = 32
_ACTIVITIES, _LEVELS, _STRATEGIES = slice(0, 4), slice(4, 7), slice(7, 10)
# Each layer's inputs and outputs.
SIZES = {
    "topic": (FEATURES, WIDTH),
    "context": (WIDTH, WIDTH),
    "mix": (WIDTH, WIDTH),
    "priority": (WIDTH, 1),
    "chosen": (FEATURES, 2 * WIDTH),
    "chosen_mix": (WIDTH, 2 * WIDTH),
    "method": (2 * WIDTH, _STRATEGIES.stop),
}


def rank_topics(layers: Layers, features: Array) -> tuple[Array, Array]:
    """From [episode, topic, feature]: each topic's logit, and its encoding."""
    alone = _relu(_linear(layers, "topic", features))
    context = _linear(layers, "context", alone.mean(1, keepdims=True)) + layers["mix_bias"]
    encodings = _relu(alone @ layers["mix_weight"] + context)
    return _linear(layers, "priority", encodings)[..., 0], encodings


def rank_methods(layers: Layers, features: Array, encoding: Array) -> Array:
    """From one topic an episode, as [episode, 1, feature]: a logit for each of its methods."""
    hidden = _relu(_linear(layers, "chosen", features) + _linear(layers, "chosen_mix", encoding))
    parts = _linear(layers, "method", hidden)[:, 0]
    pairs = parts[:, _ACTIVITIES, None] + parts[:, None, _LEVELS]
    return (pairs[..., None] + parts[:, None, None, _STRATEGIES]).reshape(len(parts), -1)


def _linear(layers: Layers, name: str, inputs: Array) -> Array:
    return inputs @ layers[f"{name}_weight"] + layers[f"{name}_bias"]


def _relu(values: Array) -> Array:
    # torch has `clip` too, but its gradient would double the time of an update.
    return values.clip(min=0) if isinstance(values, np.ndarray) else values.relu_()
