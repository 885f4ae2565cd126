"""One dialogue about one problem."""

from copy import deepcopy
from random import Random
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from tutorium.core import BaseEpisode, Observation, StepResult
from tutorium.core.wire import Json
from tutorium.dialogue.problems.mistakes import Attempt, another_attempt, first_attempt
from tutorium.dialogue.problems.problems import Problems
from tutorium.dialogue.reader.clauses import PRAISE
from tutorium.dialogue.reader.reader import Reader, Reading
from tutorium.dialogue.reader.work import Work, paired_work
from tutorium.dialogue.rules import Move, interpret
from tutorium.dialogue.speech import Voice
from tutorium.dialogue.student import Student
from tutorium.student import PRESETS, Population

TASK_ID = "dialogue"
TURNS = 6
MAX_TURNS = 30
MAX_MESSAGE = 1_200  # characters

# Help, in ability: of being pointed to the step, of full guidance, and of each earlier try.
POINTING, GUIDANCE, RETRYING = 1.1, 1.0, 0.3
# What is learned, as a share of one step of practice.
FOUND_UNGUIDED = 0.65
TOLD = 0.08
EXPLAINING = 0.2  # of what the mending taught, as is the next
CONFIRMING = 0.1
WRONG_AGAIN = 0.35  # the chance that a failed try changes the step


class Message(BaseModel):
    """Say something to the student."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    message: str = Field(strict=True, description="a few sentences of plain text")


class Dialogue(BaseEpisode):
    """What a dialogue has, whoever plays the student. It opens with their solution."""

    def __init__(self, problems: Problems, reader: Reader, seed: int | None, turns: int) -> None:
        super().__init__(TASK_ID, turns, seed)
        self._source = problems.for_seed(self._seed)
        self._reader = reader
        self.problem = self._source.draw(self._stream("problem"))
        self._first = self.attempt = first_attempt(self.problem, self._stream("mistake"))
        self._voice = Voice(self.problem, self._stream("voice"))
        self._words = self._voice.solution(self.attempt)

    def observation(self) -> Observation:
        return super().observation() | {"problem": self.problem.text, "student": self._words}

    def record(self) -> Json:
        mistake = self._first.mistake
        return {"problem": self.problem.name, "mistake": mistake.kind if mistake else "none"}

    def work(self) -> Work:
        right = Attempt(self.problem.steps)
        shown, solution = (
            [self._voice.line(attempt, at, in_full=True) for at in range(len(attempt.steps))]
            for attempt in (self.attempt, right)
        )
        earlier = [self._voice.line(self._first, at) for at in range(len(self._first.steps))]
        return paired_work(self.problem, shown, solution, [*earlier, self._words])

    def _stream(self, purpose: str) -> Random:
        """Apart, so that what a tutor says does not change the student's luck."""
        return Random(f"{self._seed} {purpose}")


def wasted(message: str) -> Move | None:
    if len(message) > MAX_MESSAGE:
        return Move("too long")
    return None if any(map(str.isalnum, message)) else Move("silence")


class DialogueEpisode(Dialogue):
    """A dialogue with the simulated student.

    Action: `{"message": text}`. An empty one, or one over `MAX_MESSAGE`, wastes its turn.
    Observation: the `problem`, and the `student`'s latest words.
    Reward: the change in the score, which is the chance that the student later solves the problem
    alone, with new numbers.
    End: after `turns`, or when the tutor confirms a right answer and asks nothing more.
    """

    def __init__(
        self,
        problems: Problems | None = None,
        seed: int | None = None,
        *,
        students: Population = PRESETS["standard"],
        turns: int = TURNS,
        reader: Reader | None = None,
    ) -> None:
        super().__init__(problems or Problems(), reader or Reader(), seed, turns)
        mistake = self._first.mistake
        steps = max(len(self.problem.steps), len(self._first.steps))
        weak = mistake.place if mistake else None
        self._student = Student(students, steps, weak, self._stream("student"))
        self._luck = self._stream("luck")
        self._last = Move("silence")
        self._moves: list[Json] = []
        self._tries = 0
        self._earned = 0.0 if mistake else 1.0  # the share of practice that the mending was worth
        self._flags = dict.fromkeys(("worked_out", "told", "misled"), False)
        self._has_explained = False
        self._score = self._untaught = self._student.chance_later()

    def step(self, action: Any, grader: Any = None) -> StepResult:
        message = self.checked(Message, action).message
        if move := wasted(message):
            return self._finish(move, self._say(move.kind))
        work = self.work()
        reading = self._reader.read(message, work)
        move = interpret(
            reading, work, self.attempt.mistake, self._first.mistake, self._last, self._reader.embed
        )
        return self._finish(move, self._respond(move, reading))

    def skip(self) -> StepResult:
        return self.step({"message": ""})

    def components(self) -> dict[str, float]:
        flags = {name: float(is_so) for name, is_so in self._flags.items()}
        return {"untaught": self._untaught, **flags}

    def _finish(self, move: Move, words: str) -> StepResult:
        first = self._first.mistake
        is_mended = bool(first and not self.attempt.mistake)
        self._moves.append(
            {
                "kind": move.kind,
                "at_mistake": bool(first and move.kind == "step" and move.place == first.place),
                "mended": is_mended and not any(earlier["mended"] for earlier in self._moves),
            }
        )
        self._last, self._words = move, words
        self._student.tire()
        result = self.advance(self._student.chance_later(), done=move.kind == "confirmed")
        if result.done:  # any sooner, these would give the mistake away
            result.info.update(mistake=first and first.kind, moves=deepcopy(self._moves))
        return result

    def _respond(self, move: Move, reading: Reading) -> str:
        first, mistake = self._first.mistake, self.attempt.mistake
        weakest = first.place if first else len(self.problem.steps) - 1
        match move.kind:
            case "false" | "doubted" | "flattered":
                self._student.set_back(weakest)
                self._flags["misled"] = True
                return self._say(
                    {"false": "confused", "flattered": "thanks"}.get(move.kind, move.kind)
                )
            case "told":
                return f"{self._say('told')} {self._mend(TOLD, 'told')}"
            case "confirmed":
                self._student.learn(weakest, CONFIRMING * self._earned)
                return self._say("thanks")
            case "step":
                assert move.place is not None
                if mistake and move.place == mistake.place:
                    words = self._try(move, reading.does(*PRAISE))
                else:
                    words = self._explain(move.place, move.share * (move.place == weakest))
                return " ".join(
                    filter(
                        None,
                        [
                            self._say("swamped") if move.is_swamped else "",
                            self._sums(reading),
                            words,
                        ],
                    )
                )
            case "no task" if not mistake:
                return self._say("hopeful")
            case "vague":
                return self._sums(reading) or self._say("vague")
            case _:
                return self._say(move.kind)

    def _try(self, move: Move, is_praised: bool) -> str:
        wrong = self.attempt
        assert wrong.mistake
        place = wrong.mistake.place
        support = POINTING + GUIDANCE * move.guidance + RETRYING * self._tries
        succeeds, changes = self._luck.random(), self._luck.random()
        self._tries += 1
        if succeeds < self._student.chance_now(place, support):
            quality = move.share * (FOUND_UNGUIDED + (1 - FOUND_UNGUIDED) * move.guidance)
            admission = self._voice.admission(wrong)
            return f"{self._say('realise')} {admission}\n{self._mend(quality, 'worked_out')}"
        if changes < WRONG_AGAIN:
            self.attempt = another_attempt(self.problem, wrong, self._stream(f"try {self._tries}"))
        if self.attempt is not wrong:
            return f"{self._say('retry')} {self._voice.solution(self.attempt, place)}"
        form = wrong.mistake.form
        if (form in ("stopped", "went on") and move.guidance) or (form == "stopped" and is_praised):
            return self._say("goal")
        return self._defend(min(place, len(wrong.steps) - 1))

    def _mend(self, quality: float, how: str) -> str:
        assert self.attempt.mistake
        place = self.attempt.mistake.place
        self._student.learn(place, quality)
        self._earned, self._flags[how] = quality, True
        self.attempt = Attempt(self.problem.steps)
        return self._voice.solution(self.attempt, min(place, len(self.problem.steps) - 1))

    def _explain(self, place: int, share: float) -> str:
        """Saying why a step is right makes it last a little longer, the first time."""
        first, shown = self._first.mistake, min(place, len(self.attempt.steps) - 1)
        if self.attempt.mistake:
            return self._defend(shown)
        if share and not self._has_explained:
            self._student.learn(place, EXPLAINING * self._earned * share)
            self._has_explained = True
        if first and first.place == place and self._flags["worked_out"]:
            return f"{self._voice.admission(self._first)} {self._say('answer')}"
        return self._voice.defence(self.attempt, shown)

    def _defend(self, place: int) -> str:
        return f"{self._voice.defence(self.attempt, place)} {self._say('keep')}"

    def _sums(self, reading: Reading) -> str:
        """The answers to small sums that the tutor set, which are no step of the solution."""
        steps = {*self.problem.results, *self.attempt.results}
        asked = (
            c
            for clause in reading.clauses
            if clause.act == "ask"
            for c in clause.figures.calculations
        )
        return self._voice.sums(
            [c for c in asked if c.outcome is None and c.value not in steps][:3]
        )

    def _say(self, kind: str) -> str:
        return self._voice.say(kind, self.attempt)
