"""The reader's ratings: ridge regressions and a forest, turned into chances out of fold."""

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array, diags_array, eye_array
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression

from benchmarks.dialogue_data import Row, agreement, points
from tutorium.dialogue.reader.ratings import REVEALS, plain_features
from tutorium.dialogue.reader.weights import Array, Weights, chance, linear

Blocks = dict[str, Array]

# The spread that each block of features is scaled to.
SPREADS = {"states": 1.0, "words": 0.8, "signals": 0.8, "leaks": 0.25, "answer": 0.2}
PENALTY = 6.0
SHARED = 0.5  # of each weight, between replies to working and replies to bare answers
TREES, DEPTH = 60, 7
FOREST_SHARES = np.array([0.7, 0.7, 0.7, 0.3, 0.0, 0.0])  # beside 1 for the ridge, for each head
MISSED_REVEAL = 2.0  # how many false alarms it is as bad as, where there is no second look
EXPERT_LEAD = 0.3  # of the whole scale: how much better than a novice an expert is taken to be
ACROSS_DIALOGUES = 0.4  # the weight of a reply's own marks, beside its lead over its rivals


def fit_ratings(rows: list[Row], blocks: Blocks) -> Weights:
    """Heads for the five ratings and the reward. It prints how they do out of fold."""
    raw, plain, scale = np.hstack(list(blocks.values())), plain_features(blocks), _scale(blocks)
    scaled = np.column_stack([(raw - raw.mean(axis=0)) * scale, np.ones(len(rows))])
    folds, kinds = (np.array([row[key] for row in rows]) for key in ("fold", "shows_working"))
    is_marked, is_copy = (np.array([key in row for row in rows]) for key in ("marks", "copy"))
    marks = np.array([row.get("marks", [0] * 5) for row in rows])
    goals = np.column_stack([marks == 1, [points(each) / 5 for each in marks]])
    kernel = scaled @ scaled.T * np.where(kinds[:, None] == kinds, 1, SHARED)

    def fitted(kept: Array) -> tuple[Array, ExtraTreesRegressor]:
        """Each row's part in each head, and the forest."""
        duals, given = np.zeros(goals.shape), kept & ~is_copy
        rated, every = given & is_marked, kept & is_marked
        duals[rated, :REVEALS] = _ridge(kernel[np.ix_(rated, rated)], goals[rated, :REVEALS])
        # Only this head leans on the solution so much that it must learn to do without.
        duals[every, REVEALS] = _ridge(kernel[np.ix_(every, every)], goals[every, REVEALS])
        chosen = [rows[at] for at in np.flatnonzero(given)]
        duals[given, -1] = _ranker(chosen, kernel[np.ix_(given, given)], goals[given, -1])
        trees = ExtraTreesRegressor(
            TREES, max_depth=DEPTH, min_samples_leaf=8, max_features=0.3, random_state=0
        )
        return duals, trees.fit(plain[rated], goals[rated] * FOREST_SHARES)

    unseen = np.zeros(goals.shape)
    for fold in set(folds):
        duals, trees = fitted(folds != fold)
        unseen[folds == fold] = kernel[folds == fold] @ duals + trees.predict(plain[folds == fold])
    slopes, biases = np.array([*map(_calibration, unseen[is_marked].T, goals[is_marked].T)]).T
    biases[REVEALS] += np.log(MISSED_REVEAL)
    log_odds = slopes * unseen + biases
    evidence = np.column_stack([blocks["answer"], log_odds[:, REVEALS]])
    is_known = kinds & blocks["answer"].any(axis=1)
    for fold in set(folds):
        head, at = _revealer(rows, evidence, is_known & (folds != fold)), is_known & (folds == fold)
        log_odds[at, REVEALS] = linear(head, evidence[at])
    for name, figure in agreement(rows, chance(log_odds)).items():
        print(f"{name:45}{figure:.3f}")

    duals, trees = fitted(np.ones(len(rows), bool))
    heads = []
    for kind in (False, True):
        weights = (slopes * duals).T * np.where(kinds == kind, 1, SHARED) @ scaled
        own = weights[:, :-1] * scale
        heads.append(np.column_stack([own, biases + weights[:, -1] - own @ raw.mean(axis=0)]))
    forks, leaves = full_trees(trees)
    return {
        "ratings": np.array(heads),
        "forks": forks,
        "leaves": leaves * slopes,
        "reveals": _revealer(rows, evidence, is_known),
    }


def full_trees(trees: ExtraTreesRegressor) -> tuple[Array, Array]:
    """As `weights.forest` reads them. A leaf above the last level is both of its own children."""
    forks, leaves = [], []
    for tree in (each.tree_ for each in trees.estimators_):
        children = np.column_stack([tree.children_left, tree.children_right])
        children = np.where(children < 0, np.arange(tree.node_count)[:, None], children)
        levels = [np.array([0])]
        for _ in range(trees.max_depth):
            levels.append(children[levels[-1]].ravel())
        inner = np.concatenate(levels[:-1])
        forks.append(np.column_stack([tree.feature[inner].clip(0), tree.threshold[inner]]))
        leaves.append(tree.value[levels[-1], :, 0] / len(trees.estimators_))
    return np.array(forks), np.array(leaves)


def _scale(blocks: Blocks) -> Array:
    scales = []
    for name, block in blocks.items():
        each = np.ones(block.shape[1]) if name == "words" else 1 / (block.std(axis=0) + 0.02)
        scales.append(each * SPREADS[name] / np.sqrt((block * each).var(axis=0).sum()))
    return np.concatenate(scales)


def _ridge(kernel: Array, goals: Array) -> Array:
    return solve(kernel + PENALTY * np.eye(len(kernel)), goals, assume_a="pos")


def _ranker(rows: list[Row], kernel: Array, goal: Array) -> Array:
    """Mostly from the differences between replies at one moment of a dialogue."""
    is_marked = np.array(["marks" in row for row in rows])
    leads = [EXPERT_LEAD * row.get("rank", 0) for row in rows]
    goal = np.where(is_marked, goal - goal[is_marked].mean(), leads)
    moments = np.array([row["moment"] for row in rows])
    rivals = csr_array(moments[:, None] == moments, dtype=float)
    shares = (1 - ACROSS_DIALOGUES * is_marked) / rivals.sum(axis=1)
    lead = eye_array(len(rows)) - diags_array(shares) @ rivals  # it is symmetric
    return lead @ _ridge(lead @ (lead @ kernel).T, lead @ goal)


def _revealer(rows: list[Row], evidence: Array, kept: Array) -> Array:
    """A second look, for working with a known answer. The few reveals weigh as much as the rest."""
    labels = np.array([row.get("labels", {}).get("reveals", "") for row in rows])
    kept = kept & (labels != "") & (np.char.find(labels, "incorrect") < 0)
    model = LogisticRegression(C=10, max_iter=500).fit(evidence[kept], labels[kept] != "No")
    share = np.mean(labels[kept] != "No")
    return np.append(model.coef_, model.intercept_ + np.log((1 - share) / share))


def _calibration(scores: Array, goal: Array) -> tuple[float, float]:
    """A goal of 0.5 counts as half a yes and half a no."""
    model = LogisticRegression(C=1e4).fit(
        np.tile(scores, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        np.concatenate([goal, 1 - goal]),
    )
    return model.coef_.item(), model.intercept_.item()
