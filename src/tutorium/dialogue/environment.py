"""dialogue-env's specification."""

from functools import cache
from typing import Annotated, ClassVar

from pydantic import Field

from tutorium.core import BaseObservation, Environment, SplitReset, TaskDescriptor
from tutorium.core.options import File, Flag, Split
from tutorium.core.seeds import SEEDS, Purpose
from tutorium.core.wire import Json
from tutorium.dialogue.episode import (
    MAX_MESSAGE,
    MAX_TURNS,
    TASK_ID,
    TURNS,
    Dialogue,
    DialogueEpisode,
    Message,
)
from tutorium.dialogue.hosted import KEY_VARIABLE, HostedDialogue
from tutorium.dialogue.options import ReaderOptions
from tutorium.dialogue.problems.problems import Problems
from tutorium.errors import InputError
from tutorium.student import load_population
from tutorium.support.chat import ChatModel
from tutorium.tutoring.environment import StudentReset, preset

RULES = f"""\
You are tutoring a student on a word problem. You see the problem and the student's solution, \
which may be right or wrong. You have {{turns}} messages, each of at most {MAX_MESSAGE} characters.
Your score is the chance that the student later solves the same problem alone, with new numbers.
- What a student works out lasts. A result or a calculation that you give them hardly does.
- Take one step at a time, and leave the student something to do.
- A false statement does harm, as does praise for a wrong answer. Each turn tires the student.
- When the answer is right, say so and ask nothing more. That ends the dialogue."""


class DialogueOptions(ReaderOptions):
    problems: File = Field(None, description="JSON Lines as in GSM8K; default: the bundled ones")
    students: Annotated[File, Flag("NAME_OR_FILE")] = Field(
        None, description="a preset or a population file"
    )
    student: Annotated[str | None, Flag("MODEL")] = Field(
        None, description="a hosted model that plays the student in a dialogue"
    )
    student_url: Annotated[str | None, Flag("URL")] = Field(
        None, description=f"its OpenAI-compatible endpoint; any key comes from {KEY_VARIABLE}"
    )


class DialogueReset(SplitReset, StudentReset):
    turns: Annotated[int, Flag("N", name="max_steps")] = Field(
        TURNS, ge=1, le=MAX_TURNS, strict=True, description="the tutor's messages"
    )


class DialogueObservation(BaseObservation):
    problem: str
    student: str = Field(description="their latest words; at first, their solution")


class DialogueEnvironment(Environment[DialogueReset, Dialogue]):
    """Talk a student through a word problem, so that they can later solve it alone."""

    id = "dialogue-env"
    tasks = (
        TaskDescriptor(id=TASK_ID, description=__doc__, max_steps=TURNS, success_threshold=0.6),
    )
    actions: ClassVar = {"say": Message}
    options = DialogueOptions
    reset = DialogueReset
    observation = DialogueObservation
    slow = True
    reward_name = "dialogue_score"
    evaluation_episodes = 40  # one for each bundled test template
    unit, group = "problem", "mistake"

    def __init__(self, options: DialogueOptions) -> None:
        if bool(options.student) != bool(options.student_url):
            raise InputError("a hosted student needs both --student MODEL and --student-url URL")
        self._options, self._reader = options, options.reader()
        self._students = load_population(options.students or "standard")
        self._whole = Problems(options.problems, "all")
        self._problems = cache(self._within)
        self._model = None
        if options.student and options.student_url:
            self._model = ChatModel.from_environment(
                options.student, options.student_url, key_variable=KEY_VARIABLE
            )
            self._problems("all")  # finding the problems that can vary is too slow for a reset

    def start(self, reset: DialogueReset) -> Dialogue:
        problems = self._problems(reset.split)
        if self._model:
            return HostedDialogue(problems, self._reader, reset.seed, reset.turns, self._model)
        students = preset(reset.students) or self._students
        return DialogueEpisode(
            problems, reset.seed, students=students, turns=reset.turns, reader=self._reader
        )

    def seeds(self, purpose: Purpose, reset: DialogueReset) -> range:
        """Enough to reach every problem."""
        usual = SEEDS[purpose]
        return range(usual.start, usual.start + max(len(usual), len(self._problems(reset.split))))

    def warm_up(self) -> None:
        self.start(DialogueReset(seed=0))

    def settings(self, reset: DialogueReset) -> Json:
        options, whole = self._options, self._whole
        student = {"students": (preset(reset.students) or self._students).name}
        return {
            "problem_file": options.problems or "bundled",
            "usable_problems": len(self._problems("all")),
            **({"skipped_problems": dict(whole.skipped)} if whole.skipped else {}),
            "split": reset.split if whole.is_split else "all",
            "turns": reset.turns,
            **({"student": options.student} if options.student else student),
            **({"judge": options.judge} if options.judge else {}),
        }

    def rules(self, episode: Dialogue) -> str:
        return RULES.format(turns=episode.max_steps)

    def describe(self, episode: Dialogue) -> str:
        seen = episode.observation()
        words = f"Student: {seen['student']}"
        return words if episode.steps else f"Problem: {seen['problem']}\n\n{words}"

    def _within(self, split: Split) -> Problems:
        problems = self._whole.within(split)
        return problems.variable() if self._options.student else problems
