"""The grader's small fitted models, which `python -m scripts.fit_grader` makes from corpus/.

Each is a logistic regression. A probe reads a model's hidden state, and a head reads named signals.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tutorium.explanation.scales import Scores, chance

WEIGHTS_FILE = Path(__file__).with_name("fitted.json")

Signals = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Fitted:
    probes: dict[str, Scores] = field(default_factory=dict)
    """A weight for each column of the state, and then the bias."""
    heads: dict[str, dict[str, float]] = field(default_factory=dict)
    """A weight for each signal, and the "bias"."""

    def probe(self, name: str, states: Scores) -> Scores:
        """In log-odds, for each row. A matrix product would round by the number of rows."""
        weights = self.probes[name]
        odds: Scores = (states * weights[:-1]).sum(axis=1) + weights[-1]
        return odds

    def odds(self, name: str, signals: Signals) -> Scores:
        """A head's log-odds, in the shape of the signals."""
        values = {"bias": 1.0, **signals}
        terms = (np.multiply(weight, values[x]) for x, weight in self.heads[name].items())
        return np.asarray(sum(terms), float)

    def head(self, name: str, signals: Signals) -> Scores:
        return chance(self.odds(name, signals))


@cache
def shipped() -> Fitted:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return Fitted({name: np.array(row) for name, row in stored["probes"].items()}, stored["heads"])
