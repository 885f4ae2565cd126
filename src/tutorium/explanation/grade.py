"""What the grader is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from tutorium.explanation.truth.key import KeyLike

PASS_MARK = 0.75

Evidence = Literal["passage", "key", "judge"]


@dataclass(frozen=True, slots=True)
class GradeRequest:
    """The arguments of `Grader.grade`, as one item of a batch."""

    source: str
    response: str
    subject: str | None = None
    concepts: Sequence[str] | None = None
    prerequisites: Sequence[Sequence[str]] | None = None
    key: KeyLike = None


@dataclass(frozen=True, slots=True)
class Finding:
    """One reason for a grade.

    `sentence` is the response's sentence without formatting, and `span` is its start and end in
    the raw response. Both are None when the finding is about something that is not there.
    """

    kind: str
    message: str
    sentence: str | None = None
    span: tuple[int, int] | None = None
    source_sentence: str | None = None


@dataclass(frozen=True, slots=True)
class Grade:
    """Every number is between 0 and 1. `reward` is `composite` times all the `guards`."""

    concept_coverage: float
    sentence_coverage: float
    contradiction: float
    entailment_chain: float
    order: float
    example_grounding: float
    information_density: float
    readability_curve: float
    originality: float
    copy_rate: float
    composite: float
    reward: float
    passed: bool
    findings: tuple[Finding, ...]
    guards: dict[str, float]
    evidence: Evidence = "passage"
    """What truth was judged by."""

    def __getitem__(self, name: str) -> Any:
        if name not in {field.name for field in fields(self)}:
            raise KeyError(name)
        return getattr(self, name)

    def to_dict(self) -> dict[str, Any]:
        """The grade in JSON's types."""
        findings = [
            asdict(finding) | {"span": finding.span and list(finding.span)}
            for finding in self.findings
        ]
        return asdict(self) | {"findings": findings}

    @classmethod
    def from_dict(cls, grade: Mapping[str, Any]) -> "Grade":
        """The reverse of `to_dict`. Further keys are ignored."""
        findings = tuple(
            Finding(**finding | {"span": finding["span"] and tuple(finding["span"])})
            for finding in grade["findings"]
        )
        values = {field.name: grade[field.name] for field in fields(cls) if field.name in grade}
        values["findings"] = findings
        return cls(**values)
