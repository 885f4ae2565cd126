"""How well predicted chances match answers."""

from typing import Any

import numpy as np
import pandas as pd

from tutorium.student.state import Floats

CALIBRATION_BINS = 10


def auc(correct: Floats, chances: Floats) -> float | None:
    """The area under the ROC curve. It has no value when all answers are alike."""
    right, wrong = correct.sum(), (1 - correct).sum()
    if not right or not wrong:
        return None
    ranks = pd.Series(chances).rank().to_numpy()
    return float((ranks @ correct - right * (right + 1) / 2) / (right * wrong))


def log_loss(correct: Floats, chances: Floats) -> float:
    return float(-np.log(np.where(correct == 1, chances, 1 - chances).clip(1e-12)).mean())


def score(correct: Floats, chances: Floats) -> dict[str, Any]:
    """`calibration_error` is the mean gap between predicted and observed over equally full bins."""
    order = np.argsort(chances, kind="stable")
    bins = [
        {
            "predicted": float(chances[part].mean()),
            "observed": float(correct[part].mean()),
            "answers": len(part),
        }
        for part in np.array_split(order, min(CALIBRATION_BINS, len(order)))
    ]
    gaps = sum(abs(each["predicted"] - each["observed"]) * each["answers"] for each in bins)
    return {
        "auc": auc(correct, chances),
        "log_loss": log_loss(correct, chances),
        "calibration_error": gaps / len(order),
        "calibration": bins,
    }
