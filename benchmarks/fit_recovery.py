"""Does `tutorium fit` recover a known population from the log that the simulator gives for it?"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tutorium.fitting import fit
from tutorium.fitting.curves import simulate_answers
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.student import Curriculum, Population
from tutorium.tutoring.actions import encode

TOPICS = [f"t{number}" for number in range(8)]
STEP_SECONDS = 600
KNOWN = {
    "like real students": Population(
        difficulties=(-0.8, 0.0, 0.8),
        initial_ability=0.0,
        ability_spread=0.5,
        topic_spread=0.4,
        learning_rate=0.2,
        learning_spread=0.3,
        learning_noise=0.1,
        miss_learning=0.6,
        confusion=0.03,
        memory=300.0,
        untaught_forgetting=0.2,
        form_spread=0.4,
        form_persistence=0.8,
    ),
    "the standard student": Population(),
    "never forgets": Population(
        initial_ability=-0.8, ability_spread=0.3, learning_rate=0.4, memory=None
    ),
}
SHOWN = (
    "initial_ability",
    "ability_spread",
    "topic_spread",
    "learning_rate",
    "learning_spread",
    "learning_noise",
    "miss_learning",
    "zone_width",
    "memory",
    "untaught_forgetting",
    "form_spread",
    "form_persistence",
)


def simulated_log(known: Population, students: int, steps: int, seed: int = 0) -> pd.DataFrame:
    """Each student practises random topics in short runs, at random levels."""
    random = np.random.default_rng(seed)
    runs = (random.random((students, steps)) < 0.4).cumsum(axis=1)
    topics = np.take_along_axis(random.integers(len(TOPICS), size=(students, steps + 1)), runs, 1)
    levels = random.integers(3, size=topics.shape)
    population = known.model_copy(update={"curriculum": Curriculum(subjects={"course": TOPICS})})
    correct = simulate_answers(population, encode(topics, ACTIVITY, levels, STRATEGY), seed)
    student, step = np.indices(topics.shape)
    columns = {
        "student": student,
        "skill": np.array(TOPICS)[topics],
        "item": 3 * topics + levels,
        "correct": correct,
        "timestamp": STEP_SECONDS * step,
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def _shown(value: float | None) -> str:
    return "none" if value is None else f"{value:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1_000)
    parser.add_argument("--steps", type=int, default=80)
    options = parser.parse_args()
    table = {}
    with tempfile.TemporaryDirectory() as folder:
        path, test = Path(folder, "log.csv"), Path(folder, "test.csv")
        for name, known in KNOWN.items():
            simulated_log(known, options.students, options.steps).to_csv(path, index=False)
            simulated_log(known, 1, options.steps, seed=1).to_csv(test, index=False)
            result = fit(path, test=test)  # a test log spares the second fit
            table[name] = {
                field: f"{_shown(getattr(known, field))} -> "
                + _shown(getattr(result.population, field))
                + " (assumed)" * (field in result.unidentified)
                for field in SHOWN
            } | {
                "difficulties": " ".join(f"{b:.2f}" for b in result.population.difficulties),
                "gap between curves": f"{result.learning_curves['mean_gap']:.3f}",
            }
    print(pd.DataFrame(table).to_string())


if __name__ == "__main__":
    main()
