"""Answers that the fit has not seen, and how well it predicts them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tutorium.fitting.model import Model, shuffled_students
from tutorium.fitting.regression import pfa
from tutorium.fitting.scores import score
from tutorium.student.state import Floats

ONE_STUDENT_IN = 5


class HeldOut(NamedTuple):
    chances: Floats  # an answer each
    scores: dict[str, Any] | None


def split_students(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training answers and held-out ones. With very few students, none is held out."""
    held = shuffled_students(answers) % ONE_STUDENT_IN == ONE_STUDENT_IN - 1
    return answers[~held], answers[held]


def earlier_answers(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """The training answers that certainly came before their student's first test answer."""
    known = train["seconds"].notna().any() or test["seconds"].notna().any()
    clock = "seconds" if known else "order"
    return train[train[clock] < train["student"].map(test.groupby("student")[clock].min())]


def predict_held_out(model: Model, train: pd.DataFrame, test: pd.DataFrame) -> HeldOut:
    earlier = earlier_answers(train, test)
    answers = pd.concat([earlier, test], ignore_index=True).sort_values("student", kind="stable")
    histories = model.histories(answers.reset_index(drop=True))
    tested = np.argsort(answers.index)[len(earlier) :]
    chances = model.predict(histories)[tested]
    usable = test["usable"].to_numpy(bool)
    if not usable.any():
        return HeldOut(chances, None)
    correct, students = (
        test["correct"].to_numpy()[usable],
        test["student"][usable].drop_duplicates(),
    )
    scores = {
        "students": len(students),
        "students_also_in_training": int(students.isin(train["student"]).sum()),
        "answers": len(correct),
        "fitted": score(correct, chances[usable]),
        "pfa": score(correct, pfa(model.training, histories)[tested][usable]),
    }
    return HeldOut(chances, scores)
