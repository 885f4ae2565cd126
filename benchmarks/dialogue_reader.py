"""The reader against people's labels, on the folds that it was not fitted to. Needs scikit-learn.

python -m benchmarks.dialogue_reader DIALOGUES [--cache outputs.db]
"""

import argparse
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.dialogue_baseline import baseline_grades
from benchmarks.dialogue_data import (
    HELD_OUT,
    CachedModels,
    Row,
    agreement,
    exchanges,
    load,
    teachers_questions,
    without_solutions,
)
from tutorium.dialogue import Reader, grade_reply
from tutorium.dialogue.batch import NUMBERS


def tracing(rows: list[Row], reader: Reader) -> dict[str, float]:
    traced = [
        (reader.read(message, work).trace.chances, place)
        for message, work, place in teachers_questions(rows)
    ]
    outcomes = {
        "questions traced to the marked step": [x.any() and x.argmax() == at for x, at in traced],
        "to an earlier step": [x.any() and x.argmax() < at for x, at in traced],
        "to none": [not x.any() for x, _ in traced],
        "to the marked step, by chance": [1 / len(x) for x, _ in traced],
    }
    return {name: float(np.mean(each)) for name, each in outcomes.items()}


def repeated_marks(rows: list[Row]) -> list[bool]:
    """For each two rows that have the same solution, whether the same step was marked."""
    marks = defaultdict(list)
    for row in rows:
        marks[row["group"], *row["student_incorrect_solution"]].append(row["incorrect_index"])
    return [one == other for each in marks.values() for one, other in combinations(each, 2)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, default=":memory:")
    options = parser.parse_args()
    whole, models = load(options.data), CachedModels(options.cache)
    held_out, fitted_to = (
        {name: [x for x in rows if (x["fold"] in HELD_OUT) == side] for name, rows in whole.items()}
        for side in (True, False)
    )
    print(", ".join(f"{len(rows)} rows of {name}" for name, rows in held_out.items()))
    reader, rows = Reader(models), exchanges(held_out)
    rows += without_solutions(rows)
    grades = [
        grade_reply(x["history"], x["reply"], x.get("problem"), x.get("solution"), reader=reader)
        for x in rows
    ]
    figures = agreement(rows, np.array([[getattr(g, name) for name in NUMBERS] for g in grades]))
    baseline = agreement(rows, baseline_grades(exchanges(fitted_to), rows, models))
    print(f"{'':40}reader  baseline")
    for name, figure in figures.items():
        print(f"{name:40}{figure:.3f}   {baseline[name]:.3f}")
    for name, figure in tracing(held_out["mistakes"], reader).items():
        print(f"{name:40}{figure:.3f}")
    agreed = repeated_marks(whole["mistakes"])
    print(f"Two marks of one solution agree in {np.mean(agreed):.3f} of {len(agreed)} pairs")


if __name__ == "__main__":
    main()
