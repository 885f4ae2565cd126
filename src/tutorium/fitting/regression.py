"""Performance factors analysis (PFA), the baseline that a fitted student is shown beside."""

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special

from tutorium.fitting.histories import Histories
from tutorium.fitting.sweep import Numbers
from tutorium.student.state import Floats


def earlier_counts(histories: Histories, rows: Numbers, key: Numbers) -> tuple[Floats, Floats]:
    """For each of `rows`, the student's earlier right answers and tries with the same `key`."""
    usable = histories.rows["usable"][rows].astype(float)
    own = pd.DataFrame({"right": histories.rows["correct"][rows] * usable, "tries": usable})
    earlier = own.groupby([histories.student_of_row[rows], key]).cumsum() - own
    return earlier["right"].to_numpy(), earlier["tries"].to_numpy()


def by_skill(histories: Histories, skills: int, weights: Floats) -> sparse.csr_array:
    """A column a skill, holding each link's weight. Skills past the first `skills` are left out."""
    topic = histories.links["topic"]
    known = topic < skills
    places = (histories.row_of_link[known], topic[known])
    return sparse.csr_array((weights[known], places), shape=(len(histories.rows), skills))


def pfa_features(histories: Histories, skills: int) -> sparse.csr_array:
    """For each skill: whether it is used, and log(1 + n) of the earlier successes and failures."""
    right, tries = earlier_counts(histories, histories.row_of_link, histories.links["topic"])
    columns = (np.ones(len(right)), np.log1p(right), np.log1p(tries - right))
    return sparse.hstack([by_skill(histories, skills, column) for column in columns], format="csr")


def logistic_regression(train: sparse.csr_array, correct: Floats, test: sparse.csr_array) -> Floats:
    """Predictions for `test`, with a standard normal prior on every weight but the intercept."""
    # Searching in units of each weight's own curvature takes far fewer iterations.
    scale = 1 / np.sqrt(1 + 0.2 * np.append(train.multiply(train).sum(axis=0), len(correct)))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights, intercept = (scaled * scale)[:-1], scaled[-1] * scale[-1]
        log_odds = train @ weights + intercept
        excess = special.expit(log_odds) - correct
        value = np.logaddexp(0, log_odds).sum() - correct @ log_odds + weights @ weights / 2
        return value, np.append(train.T @ excess + weights, excess.sum()) * scale

    options = {"maxiter": 500, "ftol": 1e-8}
    best = (
        optimize.minimize(loss, 0 * scale, jac=True, method="L-BFGS-B", options=options).x * scale
    )
    chances: Floats = special.expit(test @ best[:-1] + best[-1])
    return chances


def pfa(train: Histories, test: Histories) -> Floats:
    features = (pfa_features(histories, train.topics) for histories in (train, test))
    return logistic_regression(next(features), train.rows["correct"], next(features))
