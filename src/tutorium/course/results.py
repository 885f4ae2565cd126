"""What came of ingesting: the excerpts, what was left out, and what failed."""

from collections import Counter
from dataclasses import dataclass, field

from tutorium.course.document import Omission, Reason
from tutorium.course.excerpt import Excerpt

_MOST_PAGES_NAMED = 12


@dataclass
class FileResult:
    """What became of one file. `error` says why it could not be read."""

    file: str
    excerpts: list[Excerpt] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None

    def words_left_out(self) -> dict[str, int]:
        """By reason, most first."""
        words: Counter[str] = Counter()
        for omission in self.omissions:
            words[omission.reason.value] += omission.words
        return dict(words.most_common())

    def describe_omissions(self) -> str:
        parts = [f"{reason} {words:,}" for reason, words in self.words_left_out().items() if words]
        pages = [str(o.page) for o in self.omissions if o.reason is Reason.NO_TEXT]
        if pages:
            shown = ", ".join(pages[:_MOST_PAGES_NAMED]) + ", …" * (len(pages) > _MOST_PAGES_NAMED)
            parts.append(f"pictures or scans with no text on page {shown}")
        return "; ".join(parts)


@dataclass
class Ingestion:
    """The result of `ingest`. `skipped` says why each file that was passed over was."""

    files: list[FileResult]
    skipped: dict[str, str]

    @property
    def excerpts(self) -> list[Excerpt]:
        return [excerpt for result in self.files for excerpt in result.excerpts]

    @property
    def failed(self) -> dict[str, str]:
        """The cause for each file that could not be read."""
        return {result.file: result.error for result in self.files if result.error}
