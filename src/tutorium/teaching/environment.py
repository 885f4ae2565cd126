"""teaching-env's specification."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from tutorium.core import (
    BaseObservation,
    Environment,
    Options,
    SplitReset,
    StepResult,
    TaskDescriptor,
)
from tutorium.core.options import File
from tutorium.core.seeds import Purpose
from tutorium.core.spec import GradeLater
from tutorium.core.wire import Json
from tutorium.course import Excerpt
from tutorium.explanation import PASS_MARK
from tutorium.teaching.episode import TASK_ID, Explanation, TeachingEpisode
from tutorium.teaching.passages import Passages, gradable
from tutorium.teaching.prompt import SYSTEM_PROMPT

if TYPE_CHECKING:
    from tutorium.explanation import Grader


class CourseOptions(Options):
    course: File = Field(None, description="from `tutorium ingest`; default: the bundled course")


class TeachingReset(SplitReset):
    subject: str | None = Field(None, description="only its passages", examples=["physics"])
    passage_id: str | None = Field(None, description="only this passage", examples=[None])


class TeachingObservation(BaseObservation):
    """A passage to explain."""

    instructions: str
    passage_id: str
    title: str
    subject: str | None
    passage: str
    grade: dict[str, Any] | None = Field(None, description="only in the last observation")


class TeachingEnvironment(Environment[TeachingReset, TeachingEpisode]):
    """Explain a passage to a reader who is new to its topic."""

    id = "teaching-env"
    version = "v1"
    tasks = (
        TaskDescriptor(id=TASK_ID, description=__doc__, max_steps=1, success_threshold=PASS_MARK),
    )
    actions: ClassVar = {"explain": Explanation}
    options = CourseOptions
    reset = TeachingReset
    observation = TeachingObservation
    graded = slow = True
    reward_name = "explanation_reward"
    evaluation_episodes = None
    unit, group = "passage", "subject"

    def __init__(self, options: CourseOptions) -> None:
        self._course = options.course
        self._passages = cache(Passages(options.course, "all").within)

    def start(self, reset: TeachingReset) -> TeachingEpisode:
        passages = self._passages("all" if reset.passage_id else reset.split)
        return TeachingEpisode(
            passages, reset.seed, subject=reset.subject, passage_id=reset.passage_id
        )

    async def step(self, episode: TeachingEpisode, action: Any, grade: GradeLater) -> StepResult:
        return episode.finish(await grade(episode.request(action)))

    def seeds(self, purpose: Purpose, reset: TeachingReset) -> range:
        """One a passage."""
        return range(len(self._excerpts(reset)))

    def resets(self, purpose: Purpose) -> list[Json]:
        return [{"passage_id": excerpt.id} for excerpt in self._passages(purpose)]

    def check(self, reset: TeachingReset) -> None:
        gradable(self._excerpts(reset))

    def settings(self, reset: TeachingReset) -> Json:
        given = {name: value for name, value in super().settings(reset).items() if value}
        return {"course": self._course or "bundled", **given}

    def rules(self, episode: TeachingEpisode) -> str:
        return SYSTEM_PROMPT

    def reply_format(self) -> str:
        return ""

    def describe(self, episode: TeachingEpisode) -> str:
        return episode.excerpt.text

    def _excerpts(self, reset: TeachingReset) -> Sequence[Excerpt]:
        if reset.passage_id:
            return [self._passages("all").find(reset.passage_id)]
        return self._passages(reset.split).about(reset.subject)


def versions(grader: "Grader") -> dict[str, Any]:
    """Everything that a result of this environment depends on."""
    return TeachingEnvironment.versions(grader)
