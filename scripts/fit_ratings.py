"""The reader's ratings: ridge regressions on people's marks, turned into chances out of fold."""

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from benchmarks.dialogue_data import Row, points
from tutorium.dialogue.reader.ratings import RATINGS
from tutorium.dialogue.reader.weights import Array

Blocks = dict[str, Array]

# The spread that each block of features is scaled to.
SPREADS = {"states": 1.0, "meaning": 0.5, "words": 0.5, "signals": 0.7, "leaks": 0.3}
PENALTY = 3.0
COMPONENTS = 800
MISSED_REVEAL = 3.0  # how many false alarms it is as bad as
EXPERT_LEAD = 0.3  # of the whole scale: how much better than a novice an expert is taken to be
ACROSS_DIALOGUES = 0.4  # the weight of a reply's own marks, beside its lead over its rivals


def fit_ratings(rows: list[Row], blocks: Blocks) -> Array:
    """A row of weights for each of the five ratings, and one for the reward."""
    raw = np.hstack(list(blocks.values()))
    folds = np.array([row["fold"] for row in rows])
    is_marked = np.array(["marks" in row for row in rows])
    marks = np.array([row.get("marks", [0] * 5) for row in rows])
    goals = np.column_stack([marks, [points(each) / 5 for each in marks]])
    scale = _scale(blocks)
    # The penalty leaves little of the lesser components, and the fits are quicker without them.
    scaled = (raw - raw.mean(axis=0)) * scale
    sizes, axes = np.linalg.eigh(scaled @ scaled.T)
    basis = scaled.T @ (axes[:, -COMPONENTS:] / np.sqrt(sizes[-COMPONENTS:]))
    features = scaled @ basis
    heads = []
    for head, goal in enumerate(goals.T):
        fit = _ranker if head == len(RATINGS) else _rater
        unseen = np.zeros(len(rows))
        for fold in set(folds):
            kept = np.flatnonzero(folds != fold)
            weights = fit([rows[at] for at in kept], features[kept], goal[kept])
            unseen[folds == fold] = features[folds == fold] @ weights
        slope, bias = _calibration(unseen[is_marked], goal[is_marked])
        bias += np.log(MISSED_REVEAL) * (head == RATINGS.index("reveals"))
        weights = slope * basis @ fit(rows, features, goal) * scale
        heads.append([*weights, bias - weights @ raw.mean(axis=0)])
    return np.array(heads)


def _scale(blocks: Blocks) -> Array:
    scales = []
    for name, block in blocks.items():
        each = np.ones(block.shape[1]) if name == "words" else 1 / (block.std(axis=0) + 0.02)
        scales.append(each * SPREADS[name] / np.sqrt((block * each).var(axis=0).sum()))
    return np.concatenate(scales)


def _rater(rows: list[Row], features: Array, goal: Array) -> Array:
    is_marked = ["marks" in row for row in rows]
    return Ridge(PENALTY).fit(features[is_marked], goal[is_marked]).coef_


def _ranker(rows: list[Row], features: Array, goal: Array) -> Array:
    """Mostly from the differences between replies at one moment of a dialogue."""
    is_marked = np.array(["marks" in row for row in rows])
    goal = np.where(is_marked, goal, [EXPERT_LEAD * row.get("rank", 0) for row in rows])
    both = np.column_stack([features, goal])
    both[is_marked] -= both[is_marked].mean(axis=0)
    moments = np.array([row["moment"] for row in rows])
    for moment in set(moments):
        kept = ACROSS_DIALOGUES * is_marked[moments == moment][0]
        both[moments == moment] -= (1 - kept) * both[moments == moment].mean(axis=0)
    return Ridge(PENALTY, fit_intercept=False).fit(both[:, :-1], both[:, -1]).coef_


def _calibration(scores: Array, goal: Array) -> tuple[float, float]:
    """A mark of 0.5 counts as half a yes and half a no."""
    model = LogisticRegression(C=1e4).fit(
        np.tile(scores, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        np.concatenate([goal, 1 - goal]),
    )
    return model.coef_.item(), model.intercept_.item()
