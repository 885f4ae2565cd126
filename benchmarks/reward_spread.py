"""Whether a weak model's answers to one passage differ in reward, so that RL has a gradient.

python -m benchmarks.reward_spread GROUPS.jsonl      (from benchmarks.sample_groups)
"""

from pathlib import Path
from statistics import fmean, median, pstdev

from benchmarks.grading import grade_all, grader_for, parser_for, report_share, rows_of
from tutorium.explanation import GradeRequest


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("groups", type=Path)
    parser.add_argument("--first", type=int, help="grade only this many groups")
    options = parser.parse_args()
    grader = grader_for(options)
    groups = []
    for row in rows_of(options.groups)[: options.first]:
        requests = [GradeRequest(row["source"], text, row["subject"]) for text in row["answers"]]
        groups.append(grade_all(grader, requests, f"group {len(groups) + 1}"))
    deviations = [pstdev(grade.reward for grade in group) for group in groups]
    report_share("groups with a deviation above 0.01", [d > 0.01 for d in deviations], 0.9)
    print(f"deviation: median {median(deviations):.3f}, least {min(deviations):.3f}")
    grades = [grade for group in groups for grade in group]
    print(f"mean reward: {fmean(grade.reward for grade in grades):.2f}")
    report_share("answers that pass", [grade.passed for grade in grades])


if __name__ == "__main__":
    main()
