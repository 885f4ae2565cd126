"""Fit the grader's heads, and the probes of its other models, and write fitted.json.

    python -m scripts.fit_grader DATA --cache FILE [--tune]

It needs scikit-learn. The models' readings take about 130 CPU-minutes once, and the fit two. With
--tune, `scripts.tune_screen` runs first. Heads are fitted on passages that the screen was not tuned
on, to probes that had not seen the passage, so they trust neither more than it deserves.
"""

from pathlib import Path

from benchmarks.corpus import load_answers, tuned_and_held
from benchmarks.grading import parser_for, remembering
from scripts.fitted_file import save
from scripts.grader_fit import EVIDENCE, Fit, read_once
from scripts.grader_sense import fit_nonsense, fit_source, fit_whole_answers
from scripts.grader_truth import Truth, fit_truth
from tutorium.explanation.backends import load_models


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only bundled passages")
    parser.add_argument("--tune", action="store_true", help="tune the screen first")
    options = parser.parse_args()
    if options.tune:
        from scripts.tune_screen import tune_screen

        tune_screen(options)
    fit = Fit(remembering(load_models(), options.cache))
    tuned, held = tuned_and_held(load_answers("train", options.data))
    fit_source(fit, tuned + held)
    seen, unseen = read_once(fit, tuned), read_once(fit, held)
    fit_nonsense(fit, seen, unseen)
    fit_whole_answers(fit, unseen)
    fit_truth(fit, [Truth(fit, it, *fit.cases(held, it)) for it in EVIDENCE], seen)
    save(fit.shipped)


if __name__ == "__main__":
    main()
