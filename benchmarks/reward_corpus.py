"""The reward on the corpus's answers, by each kind of evidence. It prints totals only.

    python -m benchmarks.reward_corpus DATA [--evidence passage key judge] [--cache FILE]

The judge's figures replay saved replies from a local server, on the answers that have one, unless
--judge and --judge-url name a live judge.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import CORPUS, GOOD, Answer, load_answers
from benchmarks.grading import grade_all, parser_for, remembering, report_share
from tests.mocks.openai_server import OpenAIServer
from tutorium.explanation import Grade, Grader
from tutorium.explanation.backends import load_models
from tutorium.explanation.text.markup import read_page, read_source
from tutorium.explanation.truth.judge import messages_for
from tutorium.support.journal import digest

EVIDENCE = ("passage", "key", "judge")
REPLIES = CORPUS / "test/judge_replies.json"
CLEARLY_SOUNDER = 0.25  # of its text
# The kinds of answer in each row, and its targets in the order of EVIDENCE.
PASS = {
    "good answers pass": (("long", "short", "dense"), (0.9, 0.9, 0.95)),
    "  long": (("long",), None),
    "  short": (("short",), None),
    "  in a few dense sentences": (("dense",), None),
    "in another order": (("reordered",), None),
    "as notes in fragments": (("notes",), None),
    "in plain, loose prose": (("plain",), None),
    "with a true sentence that looks risky": (("true_twin",), None),
}
CAUGHT = {
    "one false claim is caught": (("false_claim",), (0.5, 0.7, 0.95)),
    "one beyond the passage is caught": (("false_beyond",), (None, None, 0.95)),
    "a wrong number or example is caught": (
        ("wrong_number", "misapplied_example"),
        (0.35, 0.5, 0.9),
    ),
    "one muddled sentence is caught": (("muddled_sentence",), None),
}
# Single remarks, which are too short to pass.
MARKED = {
    "a false aside on mistakes is marked": (("false_aside",), None),
    "a wrong correction of a mistake is marked": (("miscorrected",), None),
    "a truth that is called a mistake is marked": (("truth_denied",), None),
    "a sound remark on mistakes is marked": (("statements",), None),
}
FAIL = {
    "muddled answers fail": (("muddled",), (0.9, 0.95, 0.98)),
    "paraphrases fail": (("paraphrase",), (0.95, 0.95, 0.95)),
    "partial answers fail": (("partial",), None),
    "vacuous and stuffed answers fail": (("vacuous", "stuffing"), (1, 1, 1)),
}


def report(grades: dict[Answer, Grade], evidence: str) -> None:
    def is_caught(answer: Answer) -> bool:
        grade = grades[answer]
        return not grade.passed and grade.reward <= grades[answer.edited].reward - 0.1

    def is_marked(answer: Answer) -> bool:
        return any(x.kind in ("contradiction", "wrong_quantity") for x in grades[answer].findings)

    print(f"\nEvidence: {evidence}")
    tests = (lambda x: grades[x].passed), is_caught, is_marked, (lambda x: not grades[x].passed)
    for rows, test in zip((PASS, CAUGHT, MARKED, FAIL), tests, strict=True):
        for label, (kinds, targets) in rows.items():
            if outcomes := [test(answer) for answer in grades if answer.kind in kinds]:
                report_share(label, outcomes, targets and targets[EVIDENCE.index(evidence)])
    for kind in (*GOOD, "partial", "paraphrase", "muddled", "sample"):
        if rewards := [grade.reward for answer, grade in grades.items() if answer.kind == kind]:
            print(f"mean reward of {kind}: {fmean(rewards):.3f}")
    if samples := {answer: grade for answer, grade in grades.items() if answer.kind == "sample"}:
        report_share(
            "SmolLM2's faulty answers fail", [not samples[x].passed for x in samples if x.faulty]
        )
        report_share("of two, the clearly sounder earns more", sounder_earns_more(samples))


def sounder_earns_more(grades: dict[Answer, Grade]) -> list[bool]:
    """For pairs of answers to one passage. This is what GRPO learns from."""
    return [
        grades[better].reward > grades[worse].reward
        for better, worse in permutations(grades, 2)
        if better.passage is worse.passage and better.faulty + CLEARLY_SOUNDER <= worse.faulty
    ]


def request_of(answer: Answer) -> str:
    passage = " ".join(part.statement for part in read_source(answer.passage.text))
    sentences = [part.statement for part in read_page(answer.text).sentences]
    return digest(messages_for(passage, sentences))


@contextmanager
def replaying(answers: list[Answer]) -> Iterator[tuple[list[Answer], dict[str, str]]]:
    replies = json.loads(REPLIES.read_bytes())
    with OpenAIServer(lambda request: replies[digest(request["messages"])]) as server:
        asked = [answer for answer in answers if request_of(answer) in replies]
        yield asked, {"judge": "replay", "judge_url": server.url}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only bundled passages")
    parser.add_argument("--part", choices=("train", "test"), default="test")
    parser.add_argument("--evidence", nargs="+", choices=EVIDENCE, default=EVIDENCE)
    parser.add_argument("--passages", type=int, help="only the first N, which are in no order")
    parser.add_argument("--judge")
    parser.add_argument("--judge-url")
    options = parser.parse_args()
    models = remembering(load_models(nli=options.nli), options.cache)
    answers = load_answers(options.part, options.data)
    passages = list(dict.fromkeys(answer.passage for answer in answers))[: options.passages]
    answers = [answer for answer in answers if answer.passage in passages]

    def measure(evidence: str, chosen: list[Answer], **judge: str) -> None:
        requests = [answer.request(with_key=evidence == "key") for answer in chosen]
        grades = grade_all(Grader(models, **judge), requests, evidence)
        report(dict(zip(chosen, grades, strict=True)), evidence)

    for evidence in options.evidence:
        if evidence != "judge":
            measure(evidence, answers)
        elif options.judge:
            measure(evidence, answers, judge=options.judge, judge_url=options.judge_url)
        else:
            with replaying(answers) as (asked, judge):
                measure(evidence, asked, **judge)


if __name__ == "__main__":
    main()
