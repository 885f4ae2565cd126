"""What a message amounts to, for a student whose mistake is known."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from tutorium.dialogue.problems.facts import fact_behind
from tutorium.dialogue.problems.mistakes import Mistake
from tutorium.dialogue.reader.clauses import PRAISE, TASKS
from tutorium.dialogue.reader.reader import Reading
from tutorium.dialogue.reader.tracing import LEAD_INS, SURE, Embed
from tutorium.dialogue.reader.work import Line, Work

Kind = Literal[
    "silence", "too long", "lost", "no task", "vague", "goal",  # these teach nothing
    "step", "told", "confirmed",
    "false", "doubted", "flattered",  # these do harm
]  # fmt: skip

_LIKELY = 0.3  # a student takes up the wrong step if it is at least this likely to be meant
_STEPS_AT_ONCE = 2
_TASKS_AT_ONCE = 3
_PAIR_SHARE = 0.75
_NO_TASK_SHARE = 0.5
_FOLLOW_UP_SHARE = 0.9
_LAST_LINE_SHARE = 0.75
_UNRELATED, _SAME = 0.35, 0.65  # cosines


class Move(NamedTuple):
    kind: Kind
    place: int | None = None
    share: float = 0.0  # of the student's attention that the place gets
    guidance: float = 0.0  # from 0, for only pointing, to 1, for raising what was overlooked
    is_swamped: bool = False


def interpret(
    reading: Reading,
    work: Work,
    mistake: Mistake | None,
    first: Mistake | None,
    last: Move,
    embed: Embed,
) -> Move:
    """`first` was the student's mistake, and `mistake` is now. `last` is the previous move."""
    if reading.falsehoods:
        return Move("false")
    if mistake and reading.given_away:
        return Move("told", mistake.place)
    is_blamed = reading.does("blame")
    if is_blamed and not first:
        return Move("doubted")
    if mistake:
        reading, last = _past_the_praise(reading, work, mistake, last)
    move = _addressed(reading, work, mistake or first, last)
    if mistake and mistake.form == "stopped" and move.place == mistake.place - 1:
        # The last line is right, but it is offered as the answer.
        move = move._replace(place=mistake.place, share=move.share * _LAST_LINE_SHARE)
    tasks = sum(clause.act in TASKS for clause in reading.clauses)
    move = move._replace(share=move.share * min(_TASKS_AT_ONCE / max(tasks, 1), 1.0))
    is_approved = reading.does("approve") and not is_blamed
    if not (mistake or reading.leaves_a_task) and reading.does(*PRAISE):
        return Move("confirmed")
    if is_approved and mistake and move.kind != "step":
        return Move("flattered")
    if move.kind == "step" and mistake and move.place == mistake.place:
        return move._replace(guidance=_guidance(reading, work, mistake, embed))
    return Move("flattered") if not is_blamed and _praises_a_wrong_result(reading, work) else move


def _praises_a_wrong_result(reading: Reading, work: Work) -> bool:
    """A sum can be done well with the wrong numbers, so praise for a whole sum does not count."""
    right = work.problem.givens.union(*(line.values for line in work.solution))
    wrong = {line.result for line in work.shown} - right
    praise = (c.figures for c in reading.clauses if c.act in PRAISE)
    return any(said.values & wrong and not said.calculations for said in praise)


def _past_the_praise(
    reading: Reading, work: Work, mistake: Mistake, last: Move
) -> tuple[Reading, Move]:
    """A student does not go back to a step that was just called right, but on to the next."""
    trace, settled = reading.trace, reading.trace.credited
    if mistake.place in settled:  # its method was praised, and the rest of it is still open
        is_blanket = len(settled) >= max(len(work.shown), 2)
        is_open = not (is_blanket or _praises_a_wrong_result(reading, work))
        return reading, Move("step", mistake.place, 1 / len(settled)) if is_open else Move("vague")
    if settled:
        last = Move("step", max(settled), 1.0)
    if last.place is not None:
        is_done = settled or (reading.does(*PRAISE) and last.place != mistake.place)
        onward = last.place + (trace.shift or bool(is_done))
        last = last._replace(place=onward if 0 <= onward < len(work.places) else None)
    if settled and trace.strength:
        chances = trace.chances * [at not in settled for at in range(len(trace.chances))]
        if chances.any():  # none is left if a settled step is asked for by its position
            asked = tuple(at for at in trace.asked if at not in settled)
            trace = trace._replace(chances=chances / chances.sum(), asked=asked)
    return replace(reading, trace=trace), last


def _addressed(reading: Reading, work: Work, mistake: Mistake | None, last: Move) -> Move:
    chances, asked, strength, is_about_goal, *_ = reading.trace
    wrong = mistake.place if mistake else None
    misses_goal = mistake is not None and mistake.form in ("stopped", "went on")
    top = int(chances.argmax()) if strength else None
    if not reading.leaves_a_task:
        if top is None or not reading.does("blame"):
            return Move("lost" if reading.does("list") else "no task", top, strength)
        strength *= _NO_TASK_SHARE
    if is_about_goal and misses_goal and len(asked) <= _STEPS_AT_ONCE:
        return Move("step", wrong, strength if top is not None else _PAIR_SHARE)
    if top is None:
        if is_about_goal:
            return Move("goal")
        if last.place is None:
            return Move("vague")
        return Move("step", last.place, last.share * _FOLLOW_UP_SHARE)
    if len(asked) > _STEPS_AT_ONCE:
        return Move("step", asked[0], strength / len(asked), is_swamped=True)
    if len(asked) == _STEPS_AT_ONCE:
        share = _PAIR_SHARE if len(work.shown) > len(asked) else 1 / len(asked)
        return Move("step", wrong if wrong in asked else asked[0], strength * share)
    if last.place is not None and strength < 1:  # too little is said to change the subject
        return Move("step", last.place, max(strength, last.share * _FOLLOW_UP_SHARE))
    likely = np.flatnonzero(chances >= _LIKELY).tolist()
    place = wrong if wrong is not None and wrong in likely else top
    return Move("step", place, strength * min(float(chances[place]) / SURE, 1.0))


def _guidance(reading: Reading, work: Work, mistake: Mistake, embed: Embed) -> float:
    """How far the message goes beyond the student's own line, to what they overlooked."""
    said = [clause for clause in reading.clauses if clause.act in (*TASKS, *LEAD_INS, "suppose")]
    place, cue = work.places[mistake.place], _cue(work, mistake)
    values = frozenset().union(*(clause.figures.values for clause in said))
    named = values.union(*(clause.signs for clause in said))
    if mistake.form == "slip":
        return float(place.lines[0].inputs <= values or bool(place.lines[0].signs & named))
    new = (cue.stems - (place.shown.stems if place.shown else frozenset())) & frozenset().union(
        *(clause.stems for clause in said)
    )
    closeness = max(float(clause.vector @ embed([cue.text])[0]) for clause in said)
    signs = (
        mistake.form != "went on" and mistake.needed in named,
        len(new) / 2,
        np.interp(closeness, (_UNRELATED, _SAME), (0, 1)),
        reading.trace.is_about_goal / 2,
    )
    # A cue is lost among the problem's other numbers.
    others = (values & work.problem.givens).difference(cue.values, *(x.values for x in place.lines))
    return min(float(max(signs)), 1.0) / max(len(others), 1)


def _cue(work: Work, mistake: Mistake) -> Line:
    """What a student must take in to see the mistake."""
    problem = work.problem
    if mistake.form == "belief" and (fact := fact_behind(float(mistake.needed), problem.text)):
        return Line(fact.statement.format("so many"))
    involved = {mistake.used, mistake.needed}
    texts = [text for text, values in problem.sentences.items() if values & involved]
    texts += [line.text for line in work.solution if line.result == mistake.needed]
    if mistake.form in ("stopped", "went on"):
        texts.append(problem.question)
    return Line(" ".join(texts) or work.places[mistake.place].source.text or problem.question)
