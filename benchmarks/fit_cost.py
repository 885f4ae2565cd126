"""Time and memory of `tutorium fit` as a log grows, against the best logistic regression.

python -m benchmarks.fit_cost [ROWS ...]

The log is the costliest kind: timed, with many items and answers of several skills. No test log is
given, so the command fits twice, and it also fits PFA, simulates the curves and writes the page.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.ingest import measure

FIT = "import sys; from tutorium.cli import main; sys.exit(main())"
WARM_UP_ROWS = 3_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[75_000, 150_000, 300_000])
    with tempfile.TemporaryDirectory() as folder:
        log, out = Path(folder, "log.csv"), Path(folder, "students.json")
        for rows in (WARM_UP_ROWS, *parser.parse_args().rows):
            measure("-m", "benchmarks.learner_logs", "cognitive tutor", rows, log)
            ours = measure("-c", FIT, "fit", log, "--out", out)
            peer = measure("-m", "benchmarks.best_regression", log)
            print(
                f"{rows:>7,} rows: {ours}; the regression {peer}; "
                f"{ours.cpu_seconds / peer.cpu_seconds:.1f} times its CPU time, "
                f"{ours.megabytes / peer.megabytes:.1f} times its memory",
                flush=True,
            )


if __name__ == "__main__":
    main()
