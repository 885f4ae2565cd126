"""Grades in plain words, for a teacher at a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tutorium.explanation import METRICS, PASS_MARK, Finding, Grade
from tutorium.explanation.subjects import weights_for
from tutorium.support.checks import printable

if TYPE_CHECKING:
    from tutorium.evaluation.grading import BatchSummary

_WIDTH = 88
_BAR = 10
_LONGEST_QUOTE = 400
_MOST_FINDINGS = 25
_CHECKED = {
    "passage": "Truth was checked against the passage alone, so subtle errors may pass.",
    "key": "Truth was checked against the passage and its answer key, not common knowledge.",
    "judge": "Truth was checked by the judge.",
}
PLAIN_NAMES = {
    "concept_coverage": "Explains the key concepts",
    "sentence_coverage": "Covers the source's ideas",
    "contradiction": "Agrees with the source",
    "entailment_chain": "Each sentence follows on",
    "order": "Prerequisites come first",
    "example_grounding": "Gives a concrete example",
    "information_density": "Wastes few words",
    "readability_curve": "Starts simply and builds",
    "originality": "Uses its own words",
    "truth": "False statements",
    "on_topic": "Leaves out the topic",
    "own_words": "Copied or only reworded",
    "substance": "Muddled or hollow",
    "focus": "Padding",
    "english": "Not English",
}


def grade_report(grade: Grade, subject: str | None) -> str:
    verdict = "PASSED" if grade.passed else "NOT PASSED"
    # Rounding must not lift a reward that failed to the pass mark.
    reward = grade.reward if grade.passed else min(grade.reward, PASS_MARK - 0.01)
    parts = [
        [
            f"{verdict}: reward {reward:.2f} out of 1 (the pass mark is {PASS_MARK})",
            _CHECKED[grade.evidence],
        ],
        _scores(grade, subject),
        _findings(grade.findings),
    ]
    return "\n\n".join("\n".join(part) for part in parts)


def batch_report(summary: "BatchSummary", out: str) -> str:
    lines = [f"Rows in {out}: {summary.rows:,}"]
    if summary.resumed:
        lines.append(f"Kept from the interrupted run: {summary.resumed:,}")
    if summary.mean_reward is not None:
        lines.append(f"Passed: {summary.passed:,} of {summary.rows - summary.errors:,} graded")
        lines.append(f"Mean reward: {summary.mean_reward:.2f}")
    if summary.first_error:
        first = printable(summary.first_error)
        lines.append(f'Not graded: {summary.errors:,}, each with an "error". The first: {first}')
    return "\n".join(lines)


def _scores(grade: Grade, subject: str | None) -> Iterator[str]:
    weights = weights_for(subject)
    yield f"{'Scores':<30}{'':<{_BAR + 6}}weight ({(subject or 'any subject').replace('_', ' ')})"
    for name in METRICS:
        bar = ("#" * round(grade[name] * _BAR)).ljust(_BAR, ".")
        yield f"{_row(name, grade[name])} {bar} {weights[name]:4.0%}"
    total = sum(weights[name] * grade[name] for name in METRICS)
    yield _row("Weighted total", total)
    factors = {"Nearly all copied": grade.composite / total if total else 1.0, **grade.guards}
    if lowered := {name: factor for name, factor in factors.items() if factor < 0.995 and total}:
        yield "\nThe total is multiplied by"
        yield from (_row(name, factor) for name, factor in lowered.items())
    yield f"\nSentences that closely match the source: {grade.copy_rate:.0%}"


def _row(name: str, value: float) -> str:
    return f"  {PLAIN_NAMES.get(name, name):<28}{value:.2f}"


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    if not findings:
        yield "The grader found nothing to point out."
        return
    yield "What to look at, gravest first"
    by_message: dict[str, list[Finding]] = {}
    for finding in findings[:_MOST_FINDINGS]:
        by_message.setdefault(finding.message, []).append(finding)
    for number, (message, alike) in enumerate(by_message.items(), start=1):
        yield _wrapped(f"{number:>3}. ", message)
        for finding in alike:
            for label, quote in (("Answer", finding.sentence), ("Source", finding.source_sentence)):
                if quote and quote not in message:
                    cut = quote[:_LONGEST_QUOTE] + "..." * (len(quote) > _LONGEST_QUOTE)
                    yield _wrapped(f"     {label}: ", f'"{cut}"')
    if len(findings) > _MOST_FINDINGS:
        yield f"     ... and {len(findings) - _MOST_FINDINGS:,} more, which --json lists."


def _wrapped(lead: str, text: str) -> str:
    return textwrap.fill(
        printable(text), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead)
    )
