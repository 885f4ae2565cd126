"""One episode of lesson-env."""

from collections.abc import Mapping
from copy import deepcopy
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tutorium.core import BaseEpisode, Observation, StepResult
from tutorium.course import Excerpt
from tutorium.errors import EpisodeStateError
from tutorium.explanation import Grade, GradeRequest
from tutorium.lesson import remarks
from tutorium.lesson.effect import Effect, effect_of
from tutorium.lesson.lessons import TASK, Lessons
from tutorium.student import Topic
from tutorium.student.formulas import PREPARED_AT
from tutorium.support.checks import unknown
from tutorium.teaching import SYSTEM_PROMPT, Explanation, grade_request
from tutorium.teaching.episode import ExplanationLike, grade_now
from tutorium.tutoring import Action, Episode
from tutorium.tutoring.actions import ActionLike, as_action

if TYPE_CHECKING:
    from tutorium.explanation import Grader

STEPS_A_TURN = 2

StepKind = Literal["action", "explanation"]

_CHOOSE = "Choose one of the topics, and how to teach it: send " + ", ".join(Action.model_fields)
_STUDENT_FIELDS = (
    "masteries",
    "time_since_last_visit",
    "engagement",
    "fatigue",
    "last_action",
    "last_correct",
)


class _TopicChosen(NamedTuple):
    action: Action
    excerpt: Excerpt


class LessonEpisode(BaseEpisode):
    """`lesson-env`: in each turn the tutor chooses what to teach, and then explains a passage.

    Actions: an `Action` on one of the lesson's topics, then an `Explanation`, or mappings with
    their fields. An invalid one raises `InputError`, and one of the wrong kind its subclass
    `EpisodeStateError`. Neither changes anything, and nor does a failure of the grader.
    Observations: plain dictionaries, described in docs/lesson-env.md.
    Reward: 0 for a choice. For an explanation, the change in the score that the lesson would get
    if all its other turns passed untaught. So stopping early earns just what skipping does.
    Start: the topics and the student that `seed` draws from `lessons`.
    End: after the last turn, or once the topics' mean mastery, which is the score, reaches 0.92.
    Arguments: the `Lessons`, by default on the bundled train split, and a seed, which is chosen at
    random if left out.
    """

    def __init__(self, lessons: Lessons | None = None, seed: int | None = None) -> None:
        self._lessons = Lessons() if lessons is None else lessons
        super().__init__(TASK.id, STEPS_A_TURN * self._lessons.turns, seed)
        self.plan = self._lessons.plan(self._seed)
        self._tutoring = Episode(self.plan.scenario, self._seed)
        self._choice: _TopicChosen | None = None
        self._passages_heard: list[str] = []
        self._explained: list[tuple[float, Effect]] = []  # each with the grader's reward
        self._feedback: list[str] = []
        self._score = self.untaught_score = self._score_if_left()

    @property
    def turn(self) -> int:
        return self._tutoring.steps

    @property
    def expects(self) -> StepKind | None:
        if self.done:
            return None
        return "action" if self._choice is None else "explanation"

    def step(
        self, action: ActionLike | ExplanationLike, grader: "Grader | None" = None
    ) -> StepResult:
        """Take a step of either kind, grading an explanation here and now."""
        if self._choice is None:
            return self.choose(action)
        request = self.request(action)
        return self.finish(request, grade_now(request, grader))

    def choose(self, action: object) -> StepResult:
        """The first step of a turn. The observation then has the passage."""
        self._require("action", _kind_of(action))
        chosen = as_action(action)
        if (chosen.subject, chosen.topic) not in self.plan.topics:
            topics = (f"{topic} (subject {subject})" for subject, topic in self.plan.topics)
            raise unknown("topic in this lesson", f"{chosen.subject}.{chosen.topic}", topics)
        excerpt = self._lessons.passage(chosen, self._seed, self._passages_heard)
        self._choice = _TopicChosen(chosen, excerpt)
        return self.advance(self._score)

    def request(self, action: object) -> GradeRequest:
        """The first half of an explanation's step, for a caller that grades in batches."""
        self._require("explanation", _kind_of(action))
        assert self._choice is not None
        text = self.checked(Explanation, action).explanation
        return grade_request(self._choice.excerpt, text)

    def finish(self, request: GradeRequest, grade: Grade) -> StepResult:
        """The second half: the student hears the explanation, which earned `grade`."""
        self._require("explanation")
        assert self._choice is not None
        action, excerpt = self._choice
        if request.source != excerpt.text:
            raise EpisodeStateError("that explanation is of another turn's passage")
        before = self._tutoring.observation()["masteries"][action.subject][action.topic]
        heard = (earlier.wording for _, earlier in self._explained)
        effect = effect_of(request.response, grade, before, heard)
        seen = self._tutoring.step(action, quality=effect.quality, strain=effect.strain).observation
        self._explained.append((grade.reward, effect))
        self._passages_heard.append(excerpt.id)
        return self._end_turn(
            remarks.feedback(grade, effect),
            gain=seen["masteries"][action.subject][action.topic] - before,
            quality=effect.quality,
            freshness=effect.freshness,
            strain=effect.strain,
            grade=grade.to_dict(),
        )

    def skip(self) -> StepResult:
        """Let the turn pass untaught, whichever of its steps is due."""
        self._tutoring.skip()
        return self._end_turn([remarks.UNTAUGHT])

    def abandon(self) -> float:
        """End the episode as if its remaining turns had passed untaught. Gives its score."""
        self._tutoring.abandon()
        self._choice, self.steps, self.done = None, STEPS_A_TURN * self.turn, True
        return self._score

    def observation(self) -> Observation:
        student = self._tutoring.observation()
        observation = super().observation() | {
            "turn": self.turn,
            "max_turns": self._lessons.turns,
            "expects": self.expects,
            "instructions": None if self.done else _CHOOSE,
            "topics": [topic._asdict() for topic in self.plan.topics],
            "prerequisites": [list(pair) for pair in self.plan.prerequisites],
            **{name: student[name] for name in _STUDENT_FIELDS},
            "feedback": list(self._feedback),
            **dict.fromkeys(("student", "passage_id", "title", "passage")),
        }
        if self._choice is not None:
            action, excerpt = self._choice
            observation |= {
                "instructions": SYSTEM_PROMPT,
                "last_action": action.model_dump(),
                "student": self._describe(Topic(action.subject, action.topic), student),
                "passage_id": excerpt.id,
                "title": excerpt.title,
                "passage": excerpt.text,
            }
        return observation

    def components(self) -> dict[str, float]:
        """The means are over all turns, with 0 for an untaught one."""
        turns = self.turn if self.done else self._lessons.turns
        untaught = [0.0] * (turns - len(self._explained))
        return {
            "untaught_score": self.untaught_score,
            "explanation_reward": fmean([reward for reward, _ in self._explained] + untaught),
            "quality": fmean([effect.quality for _, effect in self._explained] + untaught),
            "turns_taught": float(len(self._explained)),
        }

    def bounds(self) -> dict[str, tuple[float, float]]:
        return super().bounds() | {"quality": (-1, 1), "turns_taught": (0, self._lessons.turns)}

    def _end_turn(self, feedback: list[str], **info: Any) -> StepResult:
        self._choice, self._feedback = None, feedback
        self.steps = STEPS_A_TURN * self.turn - 1  # a skipped turn counts as both its steps
        return self.advance(self._score_if_left(), done=self._tutoring.done, **info)

    def _score_if_left(self) -> float:
        scenario = self.plan.scenario
        return deepcopy(self._tutoring, {id(scenario): scenario}).abandon()

    def _describe(self, topic: Topic, student: Observation) -> str:
        topics, place = self.plan.topics, self.plan.topics.index(topic)
        masteries = [student["masteries"][subject][name] for subject, name in topics]
        weak = [
            topics[earlier].topic
            for earlier, later in self.plan.prerequisites
            if later == place and masteries[earlier] < PREPARED_AT
        ]
        return remarks.describe_student(
            topic.topic, masteries[place], weak, student["engagement"], student["fatigue"]
        )

    def _require(self, handled: StepKind, sent: StepKind | None = None) -> None:
        self.require_open()
        if self.expects == handled and sent in (handled, None):
            return
        if self._choice is None:
            raise EpisodeStateError(
                "expected an action, since there is no passage to explain yet: send "
                + ", ".join(Action.model_fields)
            )
        raise EpisodeStateError(
            f"expected an explanation of the passage on {self._choice.action.topic}: "
            'send {"explanation": "..."}'
        )


def _kind_of(action: object) -> StepKind | None:
    """None for what has the fields of both kinds or of neither, which is left to validation."""
    if isinstance(action, Action | Explanation):
        action = action.model_dump()
    if not isinstance(action, Mapping):
        return None
    explains, chooses = "explanation" in action, not action.keys().isdisjoint(Action.model_fields)
    if explains == chooses:
        return None
    return "explanation" if explains else "action"
