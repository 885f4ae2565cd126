"""The best logistic regression of Gervet et al. (2020), the peer of `tutorium fit`.

Its features are the item, the skills, and log(1 + n) of the student's earlier tries and successes:
on each skill, on the item, and in all. Rows are taken in the frame's order.

python -m benchmarks.best_regression LOG.csv
"""

import sys

import numpy as np
import pandas as pd
from scipy import sparse

from tutorium.fitting.regression import logistic_regression
from tutorium.fitting.scores import auc


def split(log: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every fifth student is for testing."""
    tested = pd.factorize(log["student"])[0] % 5 == 4
    return log[~tested], log[tested]


def _counts(answers: pd.DataFrame, *keys: str) -> list[np.ndarray]:
    groups = answers.groupby(["student", *keys])["correct"]
    return [
        np.log1p(n.to_numpy()) for n in (groups.cumcount(), groups.cumsum() - answers["correct"])
    ]


def best_regression(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    answers = pd.concat([train, test], ignore_index=True)
    links = answers.assign(skill=answers["skill"].astype(str).str.split("~~")).explode("skill")
    by_skill = (links.index, pd.factorize(links["skill"])[0])
    ones = np.ones(len(answers))
    blocks = [
        sparse.csr_array((ones, (answers.index, pd.factorize(answers["item"])[0]))),
        sparse.csr_array(np.transpose([*_counts(answers), *_counts(answers, "item")])),
        *(
            sparse.csr_array((column, by_skill))
            for column in (np.ones(len(links)), *_counts(links, "skill"))
        ),
    ]
    features = sparse.hstack(blocks, format="csr")
    correct = train["correct"].to_numpy(float)
    return logistic_regression(features[: len(train)], correct, features[len(train) :])


if __name__ == "__main__":
    train, test = split(pd.read_csv(sys.argv[1]))
    print(auc(test["correct"].to_numpy(), best_regression(train, test)))
