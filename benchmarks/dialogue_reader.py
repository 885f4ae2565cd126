"""The reader against people's labels, on the folds that it was not fitted to. Needs scikit-learn.

python -m benchmarks.dialogue_reader DIALOGUES [--cache outputs.db]
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.dialogue_data import (
    HELD_OUT,
    CachedModels,
    agreement,
    exchanges,
    load,
    teachers_questions,
)
from tutorium.dialogue import Reader, grade_reply
from tutorium.dialogue.batch import NUMBERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, default=":memory:")
    options = parser.parse_args()
    sets = {
        name: [row for row in rows if row["fold"] in HELD_OUT]
        for name, rows in load(options.data).items()
    }
    print(", ".join(f"{len(rows)} rows of {name}" for name, rows in sets.items()))
    reader, rows = Reader(CachedModels(options.cache)), exchanges(sets)
    grades = [
        grade_reply(x["history"], x["reply"], x.get("problem"), x.get("solution"), reader=reader)
        for x in rows
    ]
    figures = agreement(rows, np.array([[getattr(g, name) for name in NUMBERS] for g in grades]))
    traced = [
        (reader.read(message, work).trace.chances, place)
        for message, work, place in teachers_questions(sets["mistakes"])
    ]
    figures |= {
        "questions traced to the marked step": np.mean(
            [x.any() and x.argmax() == at for x, at in traced]
        ),
        "to an earlier step": np.mean([x.any() and x.argmax() < at for x, at in traced]),
        "to none": np.mean([not x.any() for x, _ in traced]),
        "to the marked step, by chance": np.mean([1 / len(x) for x, _ in traced]),
    }
    for name, figure in figures.items():
        print(f"{name:40}{figure:.3f}")


if __name__ == "__main__":
    main()
