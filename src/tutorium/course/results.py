"""What came of ingesting: the excerpts, what was left out, and what failed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tutorium.course.document import Omission, Reason
from tutorium.course.shelf import Course

if TYPE_CHECKING:
    from tutorium.course.matching import SkillMatch

_MOST_PAGES_NAMED = 12


@dataclass
class FileResult:
    """What became of one file. `error` says why it could not be read."""

    file: str
    excerpts: Course = field(default_factory=Course)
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
class KeyReport:
    written: int = 0
    dropped: dict[str, list[str]] = field(default_factory=dict)
    """By excerpt, the statements that its passage spoke against."""
    failed: dict[str, str] = field(default_factory=dict)
    """By excerpt, why it has no key."""


@dataclass
class Ingestion:
    """The result of `ingest`. `skipped` says why each file that was passed over was."""

    files: list[FileResult]
    skipped: dict[str, str]
    older_course_kept: bool = False  # since this result is incomplete, nothing was written
    keys: KeyReport | None = None
    # Where a population or a curriculum was given: its skills, and each excerpt's.
    skills: list[str] = field(default_factory=list)
    matches: list["SkillMatch"] = field(default_factory=list)

    @property
    def skills_without_passage(self) -> list[str]:
        taught = {match.skill for match in self.matches}
        return [skill for skill in self.skills if skill not in taught]

    @property
    def excerpts(self) -> Course:
        return Course(entry for result in self.files for entry in result.excerpts.entries)

    @property
    def failed(self) -> dict[str, str]:
        """The cause for each file that could not be read."""
        return {result.file: result.error for result in self.files if result.error}
