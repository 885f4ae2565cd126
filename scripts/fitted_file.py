"""What the commands that fit the grader share: a logistic regression, and writing fitted.json."""

import json
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from tutorium.explanation.fitted import WEIGHTS_FILE, Fitted

CREDIT = "Fitted to corpus/train, whose answers are model-written and model-labelled."


def logistic(rows: np.ndarray, labels: Sequence[bool], penalty: float) -> np.ndarray:
    """The weights of the columns as they are, and then the bias."""
    rows = rows.astype(np.float32)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    model = LogisticRegression(C=1 / penalty, max_iter=300, tol=1e-3).fit(
        (rows - mean) / spread, labels
    )
    weights = model.coef_[0].astype(float) / spread
    return np.append(weights, model.intercept_[0] - weights @ mean)


def save(fitted: Fitted) -> None:
    def short(value: float) -> float:
        return float(f"{value:.5g}")

    heads = {x: {n: short(v) for n, v in head.items()} for x, head in sorted(fitted.heads.items())}
    probes = [
        f"  {json.dumps(x)}: {json.dumps([*map(short, row)])}" for x, row in fitted.probes.items()
    ]
    readable = json.dumps({"credit": CREDIT, "heads": heads}, indent=1).removesuffix("\n}")
    text = readable + ',\n "probes": {\n' + ",\n".join(probes) + "\n }\n}\n"
    WEIGHTS_FILE.write_text(text, encoding="utf-8")
