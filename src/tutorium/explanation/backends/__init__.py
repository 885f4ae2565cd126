"""The models behind the grader: an NLI model and a sentence embedder."""

from tutorium.explanation.backends.models import Models, load_models
from tutorium.explanation.backends.protocols import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    Embedder,
    NliModel,
)

__all__ = [
    "CONTRADICTION",
    "ENTAILMENT",
    "NEUTRAL",
    "Embedder",
    "Models",
    "NliModel",
    "load_models",
]
