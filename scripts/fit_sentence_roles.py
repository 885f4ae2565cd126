"""Fit the classifier that tells statements, examples and chatter apart.

    python scripts/fit_sentence_roles.py

It is a logistic regression on sentence embeddings. All of its training text is model-written and
model-labelled: the lists in scripts/sentence_roles, and the course's training passages.
"""

import json
import random
import re
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from tutorium.course import load_course
from tutorium.explanation.backends import load_models
from tutorium.explanation.roles import ROLES, WEIGHTS_FILE
from tutorium.explanation.sentences import split_sentences

LISTS = Path(__file__).parent / "sentence_roles"
PENALTY = 0.05
FOLDS = 5
EXAMPLE_OPENING = re.compile(r"(Suppose|Imagine|Consider|Picture|For example|For instance)\b")


def labelled_sentences() -> dict[str, str]:
    labels = {}
    for excerpt in load_course(split="train"):
        sentences = split_sentences(excerpt.text)
        # A passage opens with general statements; its examples come later.
        labels |= {text: "statement" for text in sentences[:3] if not re.search(r"\d", text)}
        labels |= {text: "example" for text in sentences if EXAMPLE_OPENING.match(text)}
    for role in ROLES:
        labels |= dict.fromkeys((LISTS / f"{role}.txt").read_text("utf-8").splitlines(), role)
    return labels


def fit(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    targets = np.eye(len(ROLES))[labels]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(ROLES))
        log_chances = log_softmax(features @ weights, axis=1)
        gradient = features.T @ (np.exp(log_chances) - targets) + PENALTY * weights
        return PENALTY / 2 * flat @ flat - (targets * log_chances).sum(), gradient.ravel()

    start = np.zeros(features.shape[1] * len(ROLES))
    return minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, len(ROLES))


def main() -> None:
    rows = sorted(labelled_sentences().items())
    random.Random(0).shuffle(rows)
    vectors = load_models().embedder.embed([text for text, _ in rows])
    features = np.column_stack([vectors, np.ones(len(rows))])
    labels = np.array([ROLES.index(role) for _, role in rows])
    guesses = np.empty_like(labels)
    for fold in range(FOLDS):
        held = np.arange(len(rows)) % FOLDS == fold
        guesses[held] = (features[held] @ fit(features[~held], labels[~held])).argmax(axis=1)
    for index, role in enumerate(ROLES):
        right = guesses[labels == index] == index
        print(f"{role}: {right.mean():.0%} of {len(right)} found in cross-validation")
    weights = fit(features, labels).round(3)
    fitted = {"format": 1, "weights": dict(zip(ROLES, weights.T.tolist(), strict=True))}
    WEIGHTS_FILE.write_text(json.dumps(fitted) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
