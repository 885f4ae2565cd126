"""One episode of teaching-env."""

import secrets
from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field

from tutorium.course import Excerpt
from tutorium.errors import EpisodeStateError
from tutorium.explanation.subjects import METRICS
from tutorium.support.checks import validated
from tutorium.teaching.passages import Passages
from tutorium.teaching.prompt import SYSTEM_PROMPT
from tutorium.tutoring import Observation, StepResult
from tutorium.tutoring.batch import checked_seed

if TYPE_CHECKING:
    from tutorium.explanation import Grade, Grader, GradeRequest

TASK_ID = "explain"

_CHOSEN_SEED_BITS = 32


class Explanation(BaseModel):
    """The tutor's explanation of the passage."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    explanation: str = Field(description="plain text or Markdown, with LaTeX if needed")


ExplanationLike = Explanation | Mapping[str, Any]


def grade_request(excerpt: Excerpt, explanation: str) -> "GradeRequest":
    """What the grader needs to score `explanation`, with the excerpt's own subject and graph."""
    from tutorium.explanation import GradeRequest

    return GradeRequest(
        excerpt.text, explanation, excerpt.subject, excerpt.concepts, excerpt.prerequisites
    )


def given_or_random(seed: int | None) -> int:
    return secrets.randbits(_CHOSEN_SEED_BITS) if seed is None else checked_seed(seed)


class TeachingEpisode:
    """`teaching-env`: the tutor explains one passage.

    Actions: an `Explanation`, or `{"explanation": "..."}`. An invalid one raises `InputError`
    and changes nothing. An empty explanation is valid, and earns 0.
    Observations: plain dictionaries, described in docs/teaching-env.md.
    Reward: the grader's `reward`, from 0 to 1. If the grader fails, the episode stays open.
    Start: the passage that `seed` picks from `passages`, or the one named by `passage_id`.
    End: after one step. A further step raises `EpisodeStateError`.
    Arguments: the `Passages`, by default the whole bundled course; a seed, which is chosen at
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
        passages = Passages() if passages is None else passages
        self._seed = given_or_random(seed)
        chosen = passages.choose(self._seed, subject)
        self.excerpt = chosen if passage_id is None else passages.find(passage_id)
        self._grade: dict[str, Any] | None = None
        self.steps = 0
        self.done = False
        self.total_reward = 0.0

    def step(self, action: ExplanationLike, grader: "Grader") -> StepResult:
        """Grade the explanation here and now, and end the episode."""
        return self.finish(grader.grade_many([self.request(action)])[0])

    def request(self, action: ExplanationLike) -> "GradeRequest":
        """The first half of `step`, for a caller that grades in batches. It changes nothing."""
        self._require_open()
        return grade_request(self.excerpt, validated(Explanation, action, "action").explanation)

    def finish(self, grade: "Grade") -> StepResult:
        """The second half of `step`: end the episode with the grade of `request`'s result."""
        self._require_open()
        self._grade = grade.to_dict()
        self.steps, self.done, self.total_reward = 1, True, grade.reward
        return StepResult(
            self.observation(), grade.reward, True, {"score": grade.reward, **grade.to_dict()}
        )

    def observation(self) -> Observation:
        observation: Observation = {
            "task_id": TASK_ID,
            "step": self.steps,
            "max_steps": 1,
            "instructions": SYSTEM_PROMPT,
            "passage_id": self.excerpt.id,
            "title": self.excerpt.title,
            "subject": self.excerpt.subject,
            "passage": self.excerpt.text,
        }
        if self.done:
            observation |= {"score": self.total_reward, "grade": deepcopy(self._grade)}
        return observation

    def state(self) -> dict[str, Any]:
        return self.observation() | {
            "done": self.done,
            "total_reward": self.total_reward,
            "seed": self._seed,
        }

    def grade(self) -> dict[str, Any]:
        """The score, with the nine metrics as its components. Unexplained, a passage scores 0."""
        components = {name: self._grade[name] for name in METRICS} if self._grade else {}
        return {
            "task_id": TASK_ID,
            "score": self.total_reward,
            "components": components,
            "complete": self.done,
        }

    def _require_open(self) -> None:
        if self.done:
            raise EpisodeStateError("the passage has been explained; reset to get another")
