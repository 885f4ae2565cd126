"""The reward on our own good, partial and wrong answers to passages that have no case.

python -m benchmarks.reward_answers DATA [--show]
"""

import re
import tomllib
from pathlib import Path
from statistics import fmean

from benchmarks.grading import grade_all, grader_for, parser_for, report_share, rows_of
from tutorium.explanation import Grade, GradeRequest

ANSWERS = Path(__file__).with_name("answers.toml")
MARK = re.compile(r"\{\{(?P<quantity>#?)(?P<right>[^|]+)\|(?P<wrong>.+?)\}\}(?!\})")


def variants(marked: str) -> list[tuple[str, str]]:
    """The good answer and then one wrong answer for each mark, with their kinds."""

    def right(text: str) -> str:
        return MARK.sub(lambda mark: mark["right"], text)

    return [("good", right(marked))] + [
        (
            "wrong_quantity" if mark["quantity"] else "wrong_claim",
            right(marked[: mark.start()]) + mark["wrong"] + right(marked[mark.end() :]),
        )
        for mark in MARK.finditer(marked)
    ]


def is_caught(wrong: Grade, good: Grade) -> bool:
    return not wrong.passed and wrong.reward <= good.reward - 0.1


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--answers", type=Path, default=ANSWERS)
    parser.add_argument("--show", action="store_true", help="print every reward")
    options = parser.parse_args()
    grader = grader_for(options)
    passages = {row["id"]: row for row in rows_of(options.data / "explanations/passages.jsonl")}
    goods, below, caught = [], [], {"wrong_claim": [], "wrong_quantity": []}
    for name, written in tomllib.loads(options.answers.read_text("utf-8")).items():
        source, subject = passages[name]["text"], passages[name]["subject"]
        kinds, texts = zip(("partial", written["partial"]), *variants(written["good"]), strict=True)
        grades = grade_all(grader, [GradeRequest(source, text, subject) for text in texts], name)
        partial, good, *wrongs = grades
        goods.append(good)
        below.append(partial.reward < good.reward)
        for kind, wrong in zip(kinds[2:], wrongs, strict=True):
            caught[kind].append(is_caught(wrong, good))
        if options.show:
            print(name, *(f"{k} {g.reward:.2f}" for k, g in zip(kinds, grades, strict=True)))
    report_share("good answers pass", [good.passed for good in goods], 0.85)
    print(f"  their mean reward: {fmean(good.reward for good in goods):.2f}")
    report_share("partial is below the good answer", below, 0.85)
    for kind, outcomes in caught.items():
        report_share(f"{kind} fails and loses 0.10", outcomes, 0.8)


if __name__ == "__main__":
    main()
