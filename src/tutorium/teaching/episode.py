"""One episode of teaching-env."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field

from tutorium.core import BaseEpisode, Observation, StepResult
from tutorium.course import Excerpt
from tutorium.errors import InputError
from tutorium.explanation import METRICS, Grade, GradeRequest
from tutorium.teaching.figures import figure_names, figures
from tutorium.teaching.passages import Passages
from tutorium.teaching.prompt import SYSTEM_PROMPT

if TYPE_CHECKING:
    from tutorium.explanation import Grader

TASK_ID = "explain"
# What a passage tells the grader besides its text. An `Excerpt` has fields of the same names.
PASSAGE_FIELDS = tuple(
    field.name for field in fields(GradeRequest) if field.name not in ("source", "response")
)


class Explanation(BaseModel):
    """Explain the passage to the student."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    explanation: str = Field(description="plain text or Markdown, with LaTeX if needed")


ExplanationLike = Explanation | Mapping[str, Any]


def grade_request(excerpt: Excerpt, explanation: str) -> GradeRequest:
    """What the grader needs to score `explanation`, with all that the excerpt knows."""
    known = {name: getattr(excerpt, name) for name in PASSAGE_FIELDS}
    return GradeRequest(excerpt.text, explanation, **known)


def passage_columns(excerpt: Excerpt) -> dict[str, Any]:
    """The same as a row, which with a `response` is one of `tutorium grade --batch`."""
    return {"source": excerpt.text} | excerpt.model_dump(mode="json", include={*PASSAGE_FIELDS})


def grade_now(request: GradeRequest, grader: "Grader | None") -> Grade:
    if grader is None:
        raise InputError("an explanation needs a grader: step(action, Grader())")
    return grader.grade_many([request])[0]


class TeachingEpisode(BaseEpisode):
    """`teaching-env`: the tutor explains one passage.

    Actions: an `Explanation`, or `{"explanation": "..."}`. An invalid one raises `InputError`
    and changes nothing. An empty explanation is valid, and earns 0.
    Observations: plain dictionaries, described in docs/teaching-env.md.
    Reward: the grader's `reward`, from 0 to 1. If the grader fails, the episode stays open.
    Start: the passage that `seed` picks from `passages`, or the one named by `passage_id`.
    End: after one step. A further step raises `EpisodeStateError`.
    Arguments: the `Passages`, by default the bundled train split; a seed, which is chosen at
    random if left out; a `subject` to choose within.
    """

    def __init__(
        self,
        passages: Passages | None = None,
        seed: int | None = None,
        *,
        subject: str | None = None,
        passage_id: str | None = None,
    ) -> None:
        super().__init__(TASK_ID, 1, seed)
        passages = Passages() if passages is None else passages
        chosen = passages.choose(self._seed, subject)
        self.excerpt = chosen if passage_id is None else passages.find(passage_id)
        self._explanation: str | None = None
        self._grade: dict[str, Any] | None = None

    def step(self, action: ExplanationLike, grader: "Grader | None" = None) -> StepResult:
        """Grade the explanation here and now, and end the episode."""
        return self.finish(grade_now(self.request(action), grader))

    def request(self, action: ExplanationLike) -> GradeRequest:
        """The first half of `step`, for a caller that grades in batches."""
        self._explanation = self.checked(Explanation, action).explanation
        return grade_request(self.excerpt, self._explanation)

    def finish(self, grade: Grade) -> StepResult:
        """The second half of `step`: end the episode with the grade of `request`'s result."""
        self.require_open()
        self._grade = grade.to_dict()
        return self.advance(grade.reward, **grade.to_dict())

    def observation(self) -> Observation:
        observation = super().observation() | {
            "instructions": SYSTEM_PROMPT,
            "passage_id": self.excerpt.id,
            "title": self.excerpt.title,
            "subject": self.excerpt.subject,
            "passage": self.excerpt.text,
        }
        return observation | {"grade": deepcopy(self._grade)} if self.done else observation

    def components(self) -> dict[str, float]:
        return {name: self._grade[name] for name in METRICS} if self._grade else {}

    def metrics(self) -> dict[str, float]:
        return figures(self._grade) if self._grade else dict.fromkeys(figure_names(), 0.0)

    def bounds(self) -> dict[str, tuple[float, float]]:
        return {}

    def record(self) -> dict[str, Any]:
        graded = {"response": self._explanation, "grade": deepcopy(self._grade)}
        return {"passage": self.excerpt.id, **passage_columns(self.excerpt), **graded}
