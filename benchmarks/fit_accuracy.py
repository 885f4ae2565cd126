"""Held-out AUC of `tutorium fit`, beside PFA and the best logistic regression.

python -m benchmarks.fit_accuracy [DATA] [--rows N]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.best_regression import best_regression, split
from benchmarks.learner_logs import GENERATORS, synthetic_log
from tutorium.fitting import fit
from tutorium.fitting.scores import auc

# The 2009 ASSISTments export has no times either.
UNTIMED = ("skill builder",)


def logs(data: Path | None, rows: int) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    if data:
        train, test = (pd.read_csv(data / f"logs/forget_se_{x}.csv") for x in ("train", "test"))
        yield "FORGET-SE", train, test
    for name in GENERATORS:
        # The fit was developed on seed 0.
        log = synthetic_log(name, rows, seed=1)
        yield name, *split(log.drop(columns="timestamp") if name in UNTIMED else log)


def measure(train: pd.DataFrame, test: pd.DataFrame, folder: str) -> dict[str, object]:
    paths = Path(folder, "train.csv"), Path(folder, "test.csv")
    train.to_csv(paths[0], index=False)
    test.to_csv(paths[1], index=False)
    result, correct = fit(paths[0], test=paths[1]), test["correct"].to_numpy()
    return {noun: result.log[noun] for noun in ("students", "skills", "items")} | {
        "AUC": auc(correct, result.predictions),
        "regression": auc(correct, best_regression(train, test)),
        "PFA": result.held_out["pfa"]["auc"],
        "log loss": result.held_out["fitted"]["log_loss"],
        "calibration error": result.held_out["fitted"]["calibration_error"],
        "gap between curves": result.learning_curves["mean_gap"],
        "memory": result.population.memory,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="holds logs/forget_se_{train,test}.csv")
    parser.add_argument("--rows", type=int, default=280_000, help="of each synthetic log")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = {name: measure(*log, folder) for name, *log in logs(options.data, options.rows)}
    print(pd.DataFrame.from_dict(table, orient="index").to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
