"""lesson-env's specification."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from tutorium.core import BaseObservation, Environment, SplitReset, StepResult, TaskDescriptor
from tutorium.core.options import Flag, Split
from tutorium.core.spec import GradeLater
from tutorium.core.wire import Answer, Json, Share
from tutorium.errors import InputError
from tutorium.lesson import prompt
from tutorium.lesson.episode import STEPS_A_TURN, LessonEpisode
from tutorium.lesson.lessons import MAX_TURNS, TASK, TURNS, Lessons
from tutorium.teaching import Explanation
from tutorium.teaching.environment import CourseOptions
from tutorium.teaching.passages import gradable
from tutorium.tutoring import Action
from tutorium.tutoring.environment import CountsByTopic, StudentOptions, StudentReset, preset

_VARIANTS_KEPT = 32


class LessonOptions(CourseOptions, StudentOptions):
    pass


class LessonReset(SplitReset, StudentReset):
    turns: Annotated[int, Flag("N", name="max_steps")] = Field(
        TURNS, ge=1, le=MAX_TURNS, strict=True, description="the budget, in turns"
    )


class LessonTopic(Answer):
    subject: str
    topic: str


class LessonObservation(BaseObservation):
    """`student`, `passage_id`, `title` and `passage` are null unless an explanation is expected."""

    turn: int = Field(ge=0, description="turns finished so far; a turn has two steps")
    max_turns: int = Field(ge=1)
    expects: Literal["action", "explanation"] | None = Field(description="null after the end")
    instructions: str | None
    topics: list[LessonTopic]
    prerequisites: list[tuple[int, int]] = Field(description="[earlier, later] places in `topics`")
    masteries: dict[str, dict[str, Share]]
    time_since_last_visit: CountsByTopic = Field(description="in turns")
    engagement: Share
    fatigue: Share
    last_action: Action | None
    last_correct: bool | None
    feedback: list[str] = Field(description="on the last finished turn")
    student: str | None
    passage_id: str | None
    title: str | None
    passage: str | None


class LessonEnvironment(Environment[LessonReset, LessonEpisode]):
    """Choose what a simulated student studies next, then explain it."""

    id = "lesson-env"
    version = "v1"
    tasks = (TaskDescriptor.model_validate(vars(TASK) | {"max_steps": STEPS_A_TURN * TURNS}),)
    actions: ClassVar = {"choose": Action, "explain": Explanation}
    options = LessonOptions
    reset = LessonReset
    observation = LessonObservation
    graded = slow = True
    reward_name = "lesson_score"

    def __init__(self, options: LessonOptions) -> None:
        self._course = options.course
        self._varied = lru_cache(_VARIANTS_KEPT)(self._vary)
        # A course that does not fit the curriculum still serves the other environments, so the
        # reason is kept for whoever asks for a lesson.
        self._whole: Lessons | str
        try:
            self._whole = Lessons(split="all", **options.model_dump())
        except InputError as error:
            self._whole = str(error)

    def start(self, reset: LessonReset) -> LessonEpisode:
        return LessonEpisode(self._lessons(reset), reset.seed)

    async def step(self, episode: LessonEpisode, action: Any, grade: GradeLater) -> StepResult:
        if episode.expects != "explanation":
            return episode.choose(action)
        request = episode.request(action)
        return episode.finish(request, await grade(request))

    def evaluation_split(self) -> Split:
        """A small course has too few test passages for a lesson, so it holds out only seeds."""
        return "test" if isinstance(self._whole, str) or self._whole.can_hold_out() else "all"

    def check(self, reset: LessonReset) -> None:
        gradable(self._lessons(reset).excerpts)

    def settings(self, reset: LessonReset) -> Json:
        lessons = self._lessons(reset)
        names = {"students": lessons.students.name, "curriculum": lessons.curriculum.name}
        return {"course": self._course or "bundled"} | super().settings(reset) | names

    def rules(self, episode: LessonEpisode) -> str:
        return prompt.RULES

    def reply_format(self) -> str:
        return prompt.REPLY_FORMAT

    def describe(self, episode: LessonEpisode) -> str:
        return prompt.describe(episode)

    def read(self, episode: LessonEpisode, answer: str) -> Json:
        return prompt.read(episode, answer)

    def _lessons(self, reset: LessonReset) -> Lessons:
        return self._varied(reset.split, reset.students, reset.turns)

    def _vary(self, split: str, students: str | None, turns: int) -> Lessons:
        if isinstance(self._whole, str):
            raise InputError(self._whole)
        return self._whole.varied(split, preset(students), turns)
