"""Whether a sentence states something, gives an example, or only chats.

The weights come from scripts/fit_sentence_roles.py and belong to the pinned embedder.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.scales import Scores

ROLES = ("statement", "example", "chatter")
WEIGHTS_FILE = Path(__file__).with_name("roles.json")


@cache
def _weights() -> Scores:
    weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["weights"]
    return np.array([weights[role] for role in ROLES]).T


def role_chances(vectors: Floats) -> dict[str, Scores]:
    """For each role, the probability that each embedded sentence has it."""
    odds = np.exp(vectors @ _weights()[:-1] + _weights()[-1])
    return dict(zip(ROLES, (odds / odds.sum(axis=1, keepdims=True)).T, strict=True))
