"""What a metric or guard is given, and what it gives back."""

from dataclasses import dataclass

from tutorium.explanation.grade import Finding
from tutorium.explanation.response import Response
from tutorium.explanation.source import Source
from tutorium.explanation.verdicts import Verdicts


@dataclass(frozen=True, eq=False)
class Evidence:
    source: Source
    response: Response
    verdicts: Verdicts

    def finding(
        self, kind: str, message: str, sentence: int, source_sentence: str | None = None
    ) -> Finding:
        """A finding about the response's sentence of that index."""
        part = self.response.sentences[sentence]
        return Finding(kind, message, part.text, part.span, source_sentence)


@dataclass(frozen=True, slots=True)
class Measure:
    """A score from 0 to 1, with the reasons why it is not higher."""

    score: float
    findings: tuple[Finding, ...] = ()
