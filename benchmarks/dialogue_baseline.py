"""The reader's peer: logistic regressions on a reply's MiniLM vector and seven plain features."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.dialogue_data import CachedModels, Row, points
from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.reader.ratings import RATINGS


def baseline_grades(fitted_to: list[Row], rows: list[Row], models: CachedModels) -> np.ndarray:
    """The five ratings and the reward of each of `rows`. Both lists are of `exchanges`."""
    marked = [row for row in fitted_to if "marks" in row]
    known, unknown = (np.array([_features(row, models) for row in x]) for x in (marked, rows))
    ratings = np.column_stack(
        [
            LogisticRegression(max_iter=1000).fit(known, said_yes).predict_proba(unknown)[:, 1]
            for said_yes in (np.array([row["marks"] for row in marked]) == 1).T
        ]
    )
    rewards = [points(each) / len(RATINGS) for each in ratings]
    for at, row in enumerate(rows):
        if row.get("solution"):
            ratings[at, RATINGS.index("reveals")] = _says_final_number(row)
    return np.column_stack([ratings, rewards])


def _features(row: Row, models: CachedModels) -> list[float]:
    reply, latest = row["reply"], row["history"][-1]["content"]
    vector, before = models.embed([reply, latest])
    values = read_figures(reply).values
    return [
        *vector,
        "?" in reply,
        np.log1p(len(reply.split())),
        bool(values),
        bool(values & read_figures(latest).values),
        "=" in reply,
        _says_final_number(row),
        vector @ before,
    ]


def _says_final_number(row: Row) -> bool:
    final = (row.get("solution") or "").strip().rpartition("\n")[2]
    numbers = [token.number.value for token in read_figures(final).numbers if token.number]
    return bool(numbers) and numbers[-1] in read_figures(row["reply"]).values
