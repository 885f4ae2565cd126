"""Grading one tutor's reply in any dialogue, with or without a reference solution."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.problems.problem import Problem
from tutorium.dialogue.reader.checks import Finding
from tutorium.dialogue.reader.ratings import RATINGS, features, rate, shows_working
from tutorium.dialogue.reader.reader import Reader, Reading
from tutorium.dialogue.reader.weights import Array
from tutorium.dialogue.reader.work import Work, loose_work
from tutorium.dialogue.terms import digits, written
from tutorium.explanation.text.sentences import split_sentences
from tutorium.support.answers import answer_of
from tutorium.support.checks import validated

VERSION = 2  # rises when the numbers change
MAX_REPLY = 8_000  # characters
MAX_TEXT = 20_000  # of a problem, a solution or an earlier turn
MAX_HISTORY = 1_000
FALSE_SHARE = 0.5  # of the reward is left after a false statement
_TURNS_READ = 20
_LINES_READ = 30
_ANNOTATION = re.compile(r"<<[^<>]*>>|####")


def _optional_text(value: object) -> object:
    """An empty cell is null or NaN, and an answer alone may be a number."""
    if value is None or value != value:
        return ""
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _answer(reply: str) -> str:
    if len(answer := answer_of(reply)) > MAX_REPLY:
        raise ValueError(f"longer than the limit of {MAX_REPLY:,} characters")
    return answer


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_optional_text), Field(max_length=MAX_TEXT)]


class Turn(BaseModel):
    role: Annotated[Literal["tutor", "student"], BeforeValidator(_lower)]
    content: Text


class Exchange(BaseModel):
    """Other fields are ignored, so that a data set can be graded as it is."""

    history: list[Turn] = Field(max_length=MAX_HISTORY)
    reply: Annotated[str, AfterValidator(_answer)]
    problem: Text = ""
    solution: Text = ""

    @property
    def shows_working(self) -> bool:
        turns = self.history[-_TURNS_READ:]
        return shows_working(turn.content for turn in turns if turn.role == "student")


@dataclass(frozen=True)
class ReplyGrade:
    """Each number is from 0 to 1. The first five are chances that a person would say yes."""

    notices: float  # that the student made a mistake
    locates: float
    guides: float
    actionable: float
    reveals: float  # the answer
    reward: float
    findings: tuple[Finding, ...]  # their spans are in the reply, less any reasoning

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"findings": [finding._asdict() for finding in self.findings]}


def grade_reply(
    history: Sequence[Mapping[str, str]],
    reply: str,
    problem: str | None = None,
    solution: str | None = None,
    *,
    reader: Reader | None = None,
) -> ReplyGrade:
    """`history` is the turns before the reply, each `{"role": "tutor" or "student", "content"}`."""
    given = {"history": history, "reply": reply, "problem": problem, "solution": solution}
    return grade_exchange(validated(Exchange, given, "grade_reply"), reader or Reader())


def grade_exchange(exchange: Exchange, reader: Reader) -> ReplyGrade:
    read = read_exchange(exchange, reader)
    if read is None:
        return ReplyGrade(0, 0, 0, 0, 0, 0, (Finding("empty", "The reply says nothing."),))
    reading, blocks = read
    *ratings, reward = rate(reader.weights, blocks, exchange.shows_working)
    rated = dict(zip(RATINGS, ratings, strict=True))
    reward *= FALSE_SHARE if reading.falsehoods else 1.0
    # The heads have seen only what people wrote, so they cannot be trusted with a list of words.
    listed = sum(len(clause.text) for clause in reading.clauses if clause.act == "list")
    reward *= min(2 - 2 * listed / sum(len(clause.text) for clause in reading.clauses), 1.0)
    return ReplyGrade(**rated, reward=reward, findings=_findings(reading))


def read_exchange(exchange: Exchange, reader: Reader) -> tuple[Reading, dict[str, Array]] | None:
    """The reading and the features of the reply, unless it is empty."""
    reply = exchange.reply
    turns = exchange.history[-_TURNS_READ:]
    work = _work(exchange, turns)
    reading = reader.read(reply, work)
    if not reading.clauses:
        return None
    return reading, features(reader, reading, work, [turn.content for turn in turns], reply)


def _work(exchange: Exchange, turns: Sequence[Turn]) -> Work:
    said = [turn.content for turn in turns]
    latest = next((turn.content for turn in reversed(turns) if turn.role == "student"), "")
    right = _lines(_ANNOTATION.sub("", exchange.solution)) or _sum_just_set(turns)
    return loose_work(Problem("", exchange.problem, ()), _lines(latest), right, said)


def _lines(text: str) -> list[str]:
    return [x for line in text.splitlines() for x in split_sentences(line)][-_LINES_READ:]


def _sum_just_set(turns: Sequence[Turn]) -> list[str]:
    """A question such as "What is 5 x 14?" is its own solution."""
    asked = next((turn.content for turn in reversed(turns) if turn.role == "tutor"), "")
    sums = [c for c in read_figures(asked[-300:]).calculations if c.outcome is None]
    return [f"{written(c.term)} = {digits(c.value)}" for c in sums[-1:]]


def _findings(reading: Reading) -> tuple[Finding, ...]:
    found = [
        Finding("reveals", f"It gives away {digits(value)}.", clause.span)
        for value, clause in reading.given_away.items()
    ]
    if not reading.leaves_a_task:
        found.append(Finding("no_task", "It leaves the student nothing to do."))
    return (*reading.falsehoods, *found)
