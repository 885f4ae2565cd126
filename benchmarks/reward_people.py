"""The grader against people's judgments, on seeded samples of three public data sets.

python -m benchmarks.reward_people DATA [--only bump summeval] [--articles N] [--skip N]
"""

import random
from pathlib import Path
from statistics import fmean

from scipy.stats import mannwhitneyu, sem, spearmanr

from benchmarks.grading import grade_all, grader_for, met, parser_for, report_share, rows_of
from tutorium.explanation import Grader, GradeRequest


def auc(higher: list[float], lower: list[float]) -> float:
    return mannwhitneyu(higher, lower).statistic / len(higher) / len(lower)


def bump(grader: Grader, articles: list[dict]) -> None:
    pairs = [(row["source"], pair) for row in articles for pair in row["pairs"]]
    scores = {}
    for side in ("faithful", "unfaithful"):
        requests = [GradeRequest(source, pair[side]) for source, pair in pairs]
        scores[side] = [grade.contradiction for grade in grade_all(grader, requests, side)]
    ranked = [right > wrong for right, wrong in zip(*scores.values(), strict=True)]
    report_share("BUMP pair accuracy, ties lost", ranked, 0.85)
    area = auc(*scores.values())
    print(f"BUMP AUC: {area:.3f} (target 0.76: {met(area >= 0.76)})")


def summeval(grader: Grader, articles: list[dict]) -> None:
    targets = {("contradiction", "consistency"): 0.4, ("entailment_chain", "coherence"): 0.3}
    correlations = {pair: [] for pair in targets}
    for row in articles:
        requests = [GradeRequest(row["source"], output["text"]) for output in row["outputs"]]
        grades = grade_all(grader, requests, "SummEval")
        for (metric, quality), found in correlations.items():
            ratings = [output[quality] for output in row["outputs"]]
            if len(set(ratings)) > 1:  # An article whose summaries all tie has no ranking.
                found.append(spearmanr([grade[metric] for grade in grades], ratings).statistic)
    for (metric, quality), found in correlations.items():
        mean, target = fmean(found), targets[metric, quality]
        print(
            f"SummEval Spearman, {metric} with {quality}: {mean:.3f}, standard error "
            f"{sem(found):.3f}, {len(found)} articles (target {target}: {met(mean >= target)})"
        )


def qa_feedback(grader: Grader, questions: list[dict]) -> None:
    agreed = {"reward": [], "contradiction": [], "length": []}
    for row in questions:
        requests = [GradeRequest(row["source"], answer) for answer in row["answers"]]
        grades = grade_all(grader, requests, "qa_feedback")
        for name, outcomes in agreed.items():
            values = [*map(len, row["answers"])] if name == "length" else [g[name] for g in grades]
            for preference in row["preferences"]:
                if (winner := preference["winner"]) is not None:
                    loser = preference["a"] + preference["b"] - winner
                    outcomes.append(values[winner] > values[loser])
    for name, outcomes in agreed.items():
        report_share(f"qa_feedback preferences by {name}", outcomes)


# Each with the number of articles or questions in its default sample.
DATA_SETS = {
    "bump": (bump, 20),
    "summeval": (summeval, 12),
    "qa_feedback": (qa_feedback, 25),
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument("--articles", type=int, help="the size of each sample")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first N of the shuffle")
    options = parser.parse_args()
    grader = grader_for(options)
    for name in options.only:
        measure, usual = DATA_SETS[name]
        rows = rows_of(options.data / f"judgments/{name}.jsonl")
        random.Random(options.seed).shuffle(rows)
        sample = rows[options.skip :][: options.articles or usual]
        print(f"{name}: {len(sample)} of {len(rows)}, seed {options.seed}")
        measure(grader, sample)


if __name__ == "__main__":
    main()
